//! The built-in English models.

use realrank::{Candidate, Ranker, WarningKind, WarningLog};
use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, project, run, run_on, shared};

const STRINGS: [&str; 2] = ["Lake the is deep.", "The lake is deep."];

/// The exact match, and what `eval` said.
fn exact_match(arguments: &[&str]) -> (f64, String) {
    let printed = run(&[&["eval", "--json"], arguments].concat());
    let results: Value = serde_json::from_str(&printed.out).unwrap();
    (results["exact_match"].as_f64().unwrap(), printed.notes)
}

/// The items in `text`, with `change` made to each candidate.
fn changed(text: &str, change: impl Fn(&mut Value)) -> String {
    let change_item = |mut item: Value| {
        item["candidates"].as_array_mut().unwrap().iter_mut().for_each(&change);
        format!("{item}\n")
    };
    json_lines(text).into_iter().map(change_item).collect()
}

fn example(name: &str) -> String {
    std::fs::read_to_string(project(&format!("examples/{name}.jsonl"))).unwrap()
}

fn without_tree(candidate: &mut Value) {
    candidate.as_object_mut().unwrap().remove("derivation");
}

/// As ACE prints a derivation without `--udx`.
fn without_types(candidate: &mut Value) {
    let tokens = candidate["derivation"].as_str().unwrap().split(' ');
    let entries: Vec<&str> = tokens.map(|token| token.split('@').next().unwrap()).collect();
    candidate["derivation"] = entries.join(" ").into();
}

fn foreign_derivation() -> String {
    let word = r#"(0 word 0 0 1 ("x"))"#.to_owned();
    ["hcomp", "new1", "new2"].iter().fold(word, |below, rule| format!("(0 {rule} 0 0 1 {below})"))
}

#[test]
fn it_ranks_both_grammars_with_or_without_types_and_says_how() {
    let scratch = Scratch::new();
    for (name, grammar) in [("erg", "Grammar of 2025"), ("hiking", "Grammar of 2007")] {
        for (items, said) in [
            (example(name), grammar),
            (changed(&example(name), without_types), grammar),
            (changed(&example(name), without_tree), "by their strings"),
        ] {
            let (exact_match, notes) = exact_match(&[&scratch.write("items.jsonl", items)]);
            assert!(exact_match > 55.0, "{name}, {said}: {exact_match}");
            assert_eq!(notes.matches(said).count(), 1, "{notes}");
        }
    }
}

#[test]
fn its_files_and_its_name_rank_as_it_does() {
    let scratch = Scratch::new();
    run(&["model", "starter", &scratch.path("new")]);
    let lm = scratch.path("new/starter.lm");
    for (items, model) in [
        (example("erg"), "new/starter.model"),
        (example("hiking"), "new/starter.model"),
        (changed(&example("erg"), without_tree), "new/starter-strings.model"),
    ] {
        let rank = |options: &[&str]| run_on(&[&["rank", "--json"], options].concat(), &items).out;
        assert_eq!(rank(&["--model", &scratch.path(model), "--lm", &lm]), rank(&[]));
        assert_eq!(rank(&["--model", "starter"]), rank(&[]));
    }
    let (items, mem) = (project("examples/erg.jsonl"), scratch.path("new/starter-ace.mem"));
    assert!(exact_match(&[&items, "--model", &mem]).0 > 55.0);
}

#[test]
fn strings_rank_the_candidates_of_any_other_generator() {
    let item = |key: &str, structure: Option<&str>| {
        let candidates = STRINGS.map(|string| json!({"string": string, key: structure}));
        format!("{}\n", json!({"candidates": candidates}))
    };
    let items = [
        item("derivation", Some(&foreign_derivation())),
        item("derivation", None),
        item("tree", Some("(hcomp (a x) (b y))")),
    ];
    let ranked = run_on(&["rank", "-", "--best"], items.concat());
    assert_eq!(ranked.out, "The lake is deep.\n".repeat(3));
    for once in ["ranks these by their strings", "does not know the grammar"] {
        assert_eq!(ranked.notes.matches(once).count(), 1, "{}", ranked.notes);
    }

    let mixed = run_on(&["rank", "--best"], items[1].clone() + &example("erg"));
    assert_eq!(
        mixed.out,
        "The lake is deep.\n".to_owned() + &run_on(&["rank", "--best"], example("erg")).out
    );
    assert!(mixed.notes.contains("ranks others as trees"), "{}", mixed.notes);
}

#[test]
fn it_says_that_it_cannot_help_with_another_language() {
    let notes = |text| run_on(&["rank", "--format", "lines"], text).notes;
    let german = notes("Die Hunde bellen heute sehr laut.\nHeute bellen die Hunde sehr laut.\n");
    assert!(german.contains("cannot help") && german.contains("`realrank lm build`"), "{german}");
    assert!(!notes("Abrams barked loudly.\nLoudly Abrams barked.\n").contains("cannot help"));
}

#[test]
fn in_a_host_it_chooses_for_each_list() {
    let ranker = Ranker::builder().starter().build().unwrap();
    let mut log = WarningLog::new(&ranker);
    let foreign = foreign_derivation();
    let list = STRINGS.map(|string| Candidate::with_derivation(string, &foreign));
    let ranking = ranker.rank(&list).unwrap();
    assert_eq!(ranking.scores, ranker.rank(&STRINGS.map(Candidate::from_string)).unwrap().scores);
    assert_eq!(log.add(&ranking)[0].kind, WarningKind::UnknownStructures);
    assert!(
        ranker.explain(&list, &[0]).unwrap()[0].features.iter().any(|it| it.name.contains("lake"))
    );

    let item = &json_lines(&example("erg"))[0];
    let [string, derivation] = ["string", "derivation"].map(|key| &item["candidates"][0][key]);
    let candidate =
        Candidate::with_derivation(string.as_str().unwrap(), derivation.as_str().unwrap());
    let by_command = json_lines(&run_on(&["rank", "--json"], item.to_string()).out);
    assert_eq!(ranker.score(&candidate).unwrap(), by_command[0]["scores"][0]);
}

#[test]
fn it_refuses_a_derivation_beyond_the_limit_whatever_its_grammar() {
    let long = foreign_derivation() + &" ".repeat(realrank::limits::MAX_STRUCTURE_BYTES);
    let ranker = Ranker::builder().starter().build().unwrap();
    let error = ranker.rank(&[Candidate::with_derivation("a", &long)]).unwrap_err();
    assert_eq!(error.kind(), realrank::ErrorKind::Limit);
}

#[test]
fn it_is_under_eight_megabytes() {
    let files = std::fs::read_dir(project("src/rank/starter")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 8_000_000);
}

#[test]
#[ignore = "needs ../shared"]
fn aces_own_output_ranks_as_its_json_lines_do() {
    let (output, references) = (shared("erg-2025/test.ace.xz"), shared("erg-2025/test.ref"));
    let (from_ace, _) = exact_match(&[&output, "--references", &references]);
    let (from_json, _) = exact_match(&[&shared("erg-2025/test.jsonl.xz")]);
    assert!((from_ace - from_json).abs() < 1.0, "{from_ace} and {from_json}");
}
