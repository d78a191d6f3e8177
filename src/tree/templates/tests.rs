use std::collections::BTreeMap;
use std::path::PathBuf;

use super::DerivationTemplates;
use crate::base::files;
use crate::features::{Tally, TemplateSet};
use crate::model::StoredLexicon;
use crate::{Candidate, Lexicon};

type Counts = BTreeMap<String, i32>;

fn every_redwoods_template() -> DerivationTemplates {
    DerivationTemplates {
        grandparenting: 4,
        local_trees: true,
        active_edges: true,
        constituent_weight: 2,
        type_ngrams: 4,
        ..Default::default()
    }
}

/// The features of each tree, extracted as one item. `lexicon` has `entry type` lines.
fn counts(templates: DerivationTemplates, lexicon: &str, trees: &[&str]) -> Vec<Counts> {
    let pairs = lexicon.lines().filter_map(|line| line.split_once(['\t', ' ']));
    let lexicon: Lexicon = pairs.map(|(entry, name)| (entry.into(), name.into())).collect();
    let lexicon = StoredLexicon::new(&lexicon, Some(&templates), &Default::default()).unwrap();
    let list: Vec<_> = trees.iter().map(|tree| Candidate::with_derivation("", tree)).collect();
    let (mut walker, mut tally) = (templates.walker().unwrap(), Tally::<true>::default());
    let counts_of = |index| {
        walker.count(&list, index, lexicon.types(), (&mut tally).into()).unwrap();
        tally.end_candidate();
        let mut counts = Counts::new();
        for place in tally.ranges(index).flatten() {
            let ((key, value), mut name) = (tally.counts()[place], String::new());
            tally.spell(place, &mut name);
            let parsed = templates.parse_feature(&name).unwrap();
            assert_eq!(parsed.key, key, "{name}");
            assert_eq!(parsed.kind, crate::features::FeatureKind::Count(tally.template(place)));
            *counts.entry(name).or_default() += value;
        }
        counts
    };
    (0..list.len()).map(counts_of).collect()
}

fn listed(counts: &Counts, start: &str) -> Vec<String> {
    let chosen = counts.iter().filter(|(name, _)| name.starts_with(start));
    chosen
        .map(|(name, &count)| if count == 1 { name.clone() } else { format!("{name} x{count}") })
        .collect()
}

const LEXICON: &str = "a_few det\nhut_n1 noun\nburn_v1 verb";
const TREE: &str = r#"(9 S 0.0 -1 0 (7 NP 0.0 -1 0 (1 A_FEW 0.0 -1 -1 ("a few" -1 -1))
    (2 HUT_N1 0.0 -1 -1 ("huts" -1 -1))) (8 PAST 0.0 -1 0 (3 BURN_V1 0.0 -1 -1 ("BURNT." -1 -1))))"#;

#[test]
fn each_template_yields_the_features_of_its_definition() {
    let found = &counts(every_redwoods_template(), LEXICON, &[TREE])[0];
    assert_eq!(
        listed(found, "1 (2)"),
        [
            "1 (2) ^ s np det noun",
            "1 (2) ^ s past verb",
            "1 (2) s np det \"a few\"",
            "1 (2) s np noun \"huts\"",
            "1 (2) s past verb \"BURNT.\""
        ]
    );
    assert_eq!(listed(found, "1 (4)"), [""; 0]);
    assert_eq!(
        listed(found, "2 (0)"),
        ["2 (0) np det", "2 (0) np noun", "2 (0) s np", "2 (0) s past"]
    );
    // Without spans the daughters of `s` are 3 words and 1 word long.
    assert_eq!(listed(found, "5 (1 0)"), ["5 (1 0) np det noun 1", "5 (1 0) s np past 1"]);
    assert_eq!(
        listed(found, "5 (2 0)"),
        ["5 (2 0) np det noun 2 1", "5 (2 0) past verb 1", "5 (2 0) s np past 2 1"]
    );
    assert_eq!(
        listed(found, "10 (4 1)"),
        ["10 (4 1) \"BURNT.\" ^ det noun verb", "10 (4 1) $ det noun verb $"]
    );
    assert_eq!(listed(found, "11 (1 1)"), ["11 (1 1) det", "11 (1 1) noun", "11 (1 1) verb"]);
}

#[test]
fn each_extra_template_yields_the_features_of_its_definition() {
    let tree = r#"(1 adjunct 0 -1 0 (2 unary 0 -1 0 (3 complement 0 -1 0 (4 see@v_np 0 -1 -1 ("(Saw"))
        (5 a_few@n_pl 0 -1 -1 ("a few,")))) (6 then@av 0 -1 -1 ("then.")))"#;
    let found = &counts(DerivationTemplates::recommended(), "", &[tree])[0];
    let with_rule = |group: &str| {
        let of_top = listed(found, group).into_iter().filter(|name| name.contains("adjunct"));
        of_top
            .map(|name| name[group.len()..].replace("adjunct", "R"))
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert_eq!(
        with_rule("lengths "),
        "bins R 2 1; earlier-by-rules complement R 2; later-by-rules complement R 1shorter; left R 3; \
         left-class R v 2; log2-left R; log2-right R x0; right R 1; right-class R av 1"
    );
    assert_eq!((found["lengths short-before-long"], found["lengths words-on-the-left"]), (-1, 4));
    assert_eq!(
        with_rule("edge-words "),
        "classes-meet R n av; classes-start R v av; left-end R \"a few\"; left-end-tag R n_pl; \
         left-start-class R v; right-end R \"then\"; right-end-tag R av; right-start-class R av; tags-meet R n_pl av"
    );
    assert_eq!(
        with_rule("punctuation "),
        r#"left-length R "," 2; left-start R "," "saw"; left-start-tag R "," v_np; right-start-tag R "," av; rule R ",""#
    );
    let starting = |start: &str| listed(found, start).join("; ").replace(start, "");
    assert_eq!(starting("punctuation between "), r#"^ ^ v; av "." $; n "," av; v "" n"#);
    assert_eq!(
        starting("word-pairs words "),
        r#""a few" "then"; "saw" "a few"; "then" $; ^ "saw""#
    );
}

#[test]
fn templates_for_ace_give_just_the_features_that_it_applies() {
    let mut random = fastrand::Rng::with_seed(2);
    let all = DerivationTemplates { grandparenting: 4, local_trees: true, ..Default::default() };
    let for_ace = DerivationTemplates { only_what_ace_applies: true, ..all.clone() };
    let trees: Vec<String> = (0..20).map(|_| random_tree(&mut random, 6)).collect();
    let trees: Vec<&str> = trees.iter().map(String::as_str).collect();
    let mut expected = counts(all, LEXICON, &trees);
    for counts in &mut expected {
        counts.retain(|name, _| super::RedwoodsName::parse(name).unwrap().is_applied_by_ace());
    }
    assert!(expected.iter().flatten().any(|(name, _)| name.starts_with("1 (4) ^")));
    assert_eq!(counts(for_ace, LEXICON, &trees), expected);
}

#[test]
fn an_entry_finds_its_type_in_any_case_and_composition() {
    let lexicon = "ΛΟΓΟΣ_N1 noun\ncafe\u{301}_n1 noun";
    for entry in ["ΛΟΓΟΣ_N1", "λογος_n1", "café_n1", "CAFE\u{301}_N1"] {
        let tree = format!(r#"(1 np 0 0 1 (2 {entry} 0 0 1 ("x")))"#);
        let found = &counts(DerivationTemplates::published(), lexicon, &[&tree])[0];
        assert!(found.contains_key("1 (0) np noun"), "{entry}: {found:?}");
    }
}

#[test]
fn a_lone_word_has_no_features() {
    let word = r#"(1 hut_n1 0 0 1 ("hut"))"#;
    assert_eq!(counts(every_redwoods_template(), LEXICON, &[word]), [Counts::new()]);
}

/// A tree from few parts, so that subtrees recur, also with equal ids but other content.
fn random_tree(random: &mut fastrand::Rng, depth: usize) -> String {
    let id = random.u8(..2);
    if depth == 0 || random.u8(..4) == 0 {
        let (entry, form) =
            (["a_few", "hut_n1", "new"][random.usize(..3)], ["x", "X,", "x y"][random.usize(..3)]);
        return format!("({id} {entry} 0.0 -1 -1 (\"{form}\" -1 -1))");
    }
    let daughters: Vec<String> =
        (0..random.usize(1..4)).map(|_| random_tree(random, depth - 1)).collect();
    format!("({id} rule{} 0.0 -1 0 {})", random.u8(..2), daughters.join(" "))
}

#[test]
fn shared_work_changes_no_count() {
    let mut random = fastrand::Rng::with_seed(1);
    for grandparenting in 0..5 {
        let templates = DerivationTemplates {
            grandparenting,
            entry_ngrams: 2,
            ..DerivationTemplates::recommended()
        };
        let trees: Vec<String> = (0..40).map(|_| random_tree(&mut random, 4)).collect();
        let trees: Vec<&str> = trees.iter().map(String::as_str).collect();
        let together = counts(templates.clone(), LEXICON, &trees);
        for (tree, together) in trees.iter().zip(together) {
            assert_eq!(counts(templates.clone(), LEXICON, &[tree]), [together], "{tree}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn features_are_those_of_incr_tsdb() {
    for grammar in ["jacy", "norsource"] {
        let read = |name: &str| {
            let path: PathBuf =
                [env!("CARGO_MANIFEST_DIR"), "../shared/data/delphin", grammar, name]
                    .iter()
                    .collect();
            files::read_text(&path).unwrap()
        };
        let mut expected: BTreeMap<String, Counts> = BTreeMap::new();
        for line in read("features/features.tsv.gz").lines() {
            let [id, count, name] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            *expected
                .entry(id.into())
                .or_default()
                .entry(name[1..name.len() - 1].into())
                .or_default() += count.parse::<i32>().unwrap();
        }
        let trees = read("features/trees.tsv.gz");
        let (ids, trees): (Vec<&str>, Vec<&str>) =
            trees.lines().filter_map(|line| line.split_once('\t')).unzip();
        assert!(ids.len() > 20);
        for (id, found) in
            ids.iter().zip(counts(every_redwoods_template(), &read("types.tsv.gz"), &trees))
        {
            assert_eq!(found, expected.remove(*id).unwrap_or_default(), "{grammar} {id}");
        }
    }
}
