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
fn it_prefers_the_well_formed_string() {
    let ranker = Ranker::builder().starter().build().unwrap();
    for pair in [
        ["You have 3 new message.", "You have 3 new messages."],
        ["The parcel have left.", "The parcel has left."],
        ["It was an 15 hour flight.", "It was a 15 hour flight."],
        ["It was a 18 hour flight.", "It was an 18 hour flight."],
        ["Rome, the capital of Italy is old.", "Rome, the capital of Italy, is old."],
        ["Yes , we can.", "Yes, we can."],
        ["Yes,we can.", "Yes, we can."],
        ["We  can.", "We can."],
        ["we can.", "We can."],
        ["We met in paris.", "We met in Paris."],
        ["Press <i>here</i>now.", "Press <i>here</i> now."],
        ["He said \"hello and left.", "He said \"hello\" and left."],
        ["Open the [File menu.", "Open the [File] menu."],
        ["We met in Rome) last year.", "We met (in Rome) last year."],
    ] {
        let scores = ranker.rank(&pair.map(Candidate::from_string)).unwrap().scores;
        assert!(scores[0] < scores[1], "{pair:?}");
    }
}

#[test]
fn it_takes_both_encodings_of_an_accent_alike() {
    let rank = |text: String| run_on(&["rank", "--format", "lines", "--json"], text).out;
    for list in ["The café is in Orléans.\nIn Orléans is the café.\n", "était né\nné était\n"]
    {
        assert_eq!(rank(list.replace('é', "e\u{301}")), rank(list.to_owned()));
    }
}

#[test]
fn another_language_keeps_its_order_item_by_item() {
    let german = "Laut bellen heute die Hunde sehr.\nDie Hunde bellen heute sehr laut.\n\n";
    let chinese = "雨 下 直\n直 下 雨\n\n";
    let with_names =
        "Oyelaran greeted Nkemelu and Zhumabek the.\nOyelaran greeted Nkemelu and Zhumabek.\n";
    for named in [&[][..], &["--model", "starter"]] {
        let arguments = [&["rank", "--format", "lines", "--json"], named].concat();
        let ranked = run_on(&arguments, [german, chinese, with_names].concat());
        let items = json_lines(&ranked.out);
        assert!(items[..2].iter().all(|item| item["scores"] == json!([0.0, 0.0])));
        assert_eq!(items[2]["order"], json!([1, 0]));
        assert_eq!(ranked.notes.matches("`realrank lm build`").count(), 1, "{}", ranked.notes);
    }
    assert!(!run_on(&["rank", "--format", "lines"], with_names).notes.contains("lm build"));
}

#[test]
fn a_forest_in_another_language_is_left_alone_as_its_list_is() {
    let ranker = Ranker::builder().starter().build().unwrap();
    for (packed, is_foreign) in [
        ("{ kucing | anjing } mengejar { the | itu }", true),
        ("{ Kucing | Anjing } chased { the | a } dog", false),
        ("the { mouses | mice } { hided | hid }", false),
    ] {
        let forest = realrank::lfg::packed_string::forest(packed).unwrap();
        let trees: Vec<_> = forest.unpack().unwrap().collect();
        let list: Vec<_> = trees.iter().map(|tree| tree.candidate()).collect();
        for ranking in [ranker.best(&forest, 4).unwrap(), ranker.rank(&list).unwrap()] {
            assert_eq!(ranking.scores == [0.0; 4], is_foreign, "{packed}");
            let warnings = WarningLog::new(&ranker).add(&ranking);
            assert_eq!(warnings.iter().any(|it| it.kind == WarningKind::UnknownWords), is_foreign);
        }
        // Or else such a string would beat any English one that is scored by another call.
        assert!(ranker.score(&list[0]).unwrap() < 0.0);
    }
}

#[test]
fn base_scores_keep_their_order_unless_it_is_asked_for() {
    let list =
        "0 ||| Lake the is not deep ||| f= -1 ||| -1\n0 ||| The lake is deep ||| f= -2 ||| -2\n";
    let rank = |options: &[&str]| run_on(&[&["rank", "--format", "moses"], options].concat(), list);
    let unasked = rank(&[]);
    assert_eq!(unasked.out, list);
    assert_eq!(unasked.notes.matches("`realrank train").count(), 1, "{}", unasked.notes);
    assert_eq!(rank(&["--model", "starter", "--best"]).out, "The lake is deep\n");
    assert_eq!(rank(&["--add-feature"]).out, rank(&["--add-feature", "--model", "starter"]).out);
}

#[test]
#[ignore = "needs ../shared"]
fn it_meets_its_floors_and_tells_english_from_other_languages() {
    for (file, floor) in [("templates/agreement.jsonl", 85.0), ("templates/short.jsonl", 84.0)] {
        assert!(exact_match(&[&shared(file)]).0 >= floor, "{file}");
    }
    for (file, percent_left_alone) in [
        ("languages/indonesian", 90.0..101.0),
        ("languages/mandarin", 90.0..101.0),
        ("templates/blimp", 0.0..1.0),
        ("erg-generation/other-domains", 0.0..1.0),
    ] {
        let items = run(&["convert", &shared(&format!("{file}.jsonl.xz"))]).out;
        let only_string = |it: &mut Value| *it = json!({"string": it["string"]});
        let ranked = json_lines(&run_on(&["rank", "--json"], changed(&items, only_string)).out);
        let left_alone = ranked.iter().filter(|item| item["scores"][0] == 0.0).count();
        let percent = 100.0 * left_alone as f64 / ranked.len() as f64;
        assert!(percent_left_alone.contains(&percent), "{file}: {percent}");
    }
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
