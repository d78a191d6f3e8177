//! What cannot be right is an error, and what may be right is said once.

use realrank::{Candidate, NamedValue, Ranker, WarningKind, WarningLog};

use crate::common::{Scratch, fails, project, run, run_on};
use crate::fixtures::*;

/// The kinds of warning that each of two rankings of `list` brings.
fn warnings_of_two_rankings(ranker: &Ranker, list: &[Candidate<'_>]) -> [Vec<WarningKind>; 2] {
    let mut log = WarningLog::new(ranker);
    [(); 2].map(|()| log.add(&ranker.rank(list).unwrap()).iter().map(|it| it.kind).collect())
}

fn lm_ranker() -> Ranker {
    Ranker::builder().lm(lm(ARPA)).build().unwrap()
}

#[test]
fn a_model_of_another_grammar_is_refused_however_few_rules_it_names() {
    let (scratch, items) = (Scratch::new(), project("examples/hiking.jsonl"));
    let model = |features: usize| {
        let weight = |word| format!("0.5 1 (0) only_rule word{word}\n");
        scratch.write("other.weights", (0..features).map(weight).collect::<String>())
    };
    fails(&["rank", &items, "--model", &model(600)], &["line 1", "another grammar", "knows 0 of"]);
    // Of one item a small model may well know nothing.
    for command in ["rank", "eval", "explain"] {
        fails(&[command, &items, "--model", &model(60)], &["hiking.jsonl", "knows no feature"]);
    }
}

#[test]
fn a_small_model_that_knows_nothing_of_a_list_warns() {
    let list = [Candidate::with_derivation("", DOGS_BARK)];
    let warnings = warnings_of_two_rankings(&ranker("0.5 1 (0) other rule"), &list);
    assert_eq!(warnings, [vec![WarningKind::UnknownStructures], vec![]]);
    assert_eq!(warnings_of_two_rankings(&ranker(MEM), &list), [vec![], vec![]]);
}

#[test]
fn a_language_model_of_another_language_warns_but_one_unknown_word_does_not() {
    let german = [Candidate::from_string("Die Hunde bellen heute wieder sehr laut")];
    let warnings = warnings_of_two_rankings(&lm_ranker(), &german);
    assert_eq!(warnings, [vec![WarningKind::UnknownWords], vec![]]);
    let english = [Candidate::from_string("Dogs bark dogs bark loudly")];
    assert_eq!(warnings_of_two_rankings(&lm_ranker(), &english), [vec![], vec![]]);
}

#[test]
fn unknown_features_and_entries_are_named_once() {
    let features = [NamedValue { name: "lenght".into(), value: 1.0 }];
    let tree = DOGS_BARK.replace("dog_n1", "cat_n1");
    let list = [Candidate::with_derivation("", &tree).features(&features)];
    let expected = vec![WarningKind::UnknownFeatures, WarningKind::UnknownEntries];
    assert_eq!(warnings_of_two_rankings(&ranker(MEM), &list), [expected, vec![]]);
}

#[test]
fn an_empty_string_is_ranked_last() {
    let list = ["", " ", "bark bark bark bark dogs dogs"].map(Candidate::from_string);
    assert_eq!(lm_ranker().rank(&list).unwrap().order[0], 2);
    assert_eq!(warnings_of_two_rankings(&lm_ranker(), &list)[0], [WarningKind::EmptyStrings]);
}

#[test]
fn the_starter_prefers_a_rare_word_to_a_non_word() {
    for pair in [["The mouses hided.", "The mice hid."], ["The xqzt swam.", "The otter swam."]] {
        let item =
            serde_json::json!({"candidates": pair.map(|it| serde_json::json!({"string": it}))});
        assert_eq!(run_on(&["rank", "-", "--best"], item.to_string()).out.trim(), pair[1]);
    }
}

#[test]
fn control_characters_of_the_input_do_not_reach_the_terminal() {
    let scratch = Scratch::new();
    let model = scratch.write("m.weights", "1 feature x");
    let item = r#"{"id": "\u001b[2J", "candidates": [{"string": "a\u0007", "features": {"\u001b[H": 1}}]}"#;
    let printed = run(&["rank", &scratch.write("items.jsonl", item), "--model", &model]);
    let all = printed.out + &printed.notes;
    assert!(all.contains("[2J") && all.contains("[H"), "{all}");
    assert!(!all.contains(['\u{1b}', '\u{7}']), "{all:?}");
}
