//! Nothing that is tested on an item has learnt from its right sentences.

use std::fs;

use serde_json::{Value, json};

use crate::common::fails;
use crate::*;

/// Sentences of `length` random words out of 200.
fn sentences(count: usize, length: usize, seed: u64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sentence = || Vec::from_iter((0..length).map(|_| format!("w{}", random.u8(..200))));
    (0..count).map(|_| sentence().join(" ")).collect()
}

/// The sentence is gold, and the same words backwards are not.
fn item(sentence: &str) -> Value {
    let backwards = Vec::from_iter(sentence.split(' ').rev()).join(" ");
    json!({"candidates": [{"string": sentence, "gold": true}, {"string": backwards}]})
}

fn with(mut item: Value, key: &str, value: &str) -> Value {
    item[key] = json!(value);
    item
}

fn write(scratch: &Scratch, name: &str, items: impl IntoIterator<Item = Value>) -> String {
    scratch.write(name, items.into_iter().map(|item| format!("{item}\n")).collect::<String>())
}

fn items_of(scratch: &Scratch, name: &str, sentences: &[String]) -> String {
    write(scratch, name, sentences.iter().map(|sentence| item(sentence)))
}

/// A model of other text and of the `shared` sentences.
fn lm_with(scratch: &Scratch, name: &str, shared: &[String], options: &[&str]) -> String {
    let text = scratch.write("text", [&sentences(500, 8, 0), shared].concat().join("\n"));
    run(&[&["lm", "build", &text, "-o", &scratch.path(name)], options].concat());
    scratch.path(name)
}

#[test]
fn copies_that_differ_in_a_wrong_candidate_teach_nothing_about_each_other() {
    let scratch = Scratch::new();
    let copy = |number: usize| {
        let (original, clue) = (number % 30, format!("clue{}", number % 30));
        let gold = json!({"string": format!("a {original}"), "gold": true, "features": {clue: 1}});
        json!({"candidates": [gold, {"string": format!("b {number}")}]})
    };
    let items = write(&scratch, "items", (0..90).map(copy));
    let plain = [&*items, "--features", "none", "--json"];
    let curve = run(&[&["train", "--learning-curve=50"], &plain[..]].concat()).out;
    let curve: Value = serde_json::from_str(&curve).unwrap();
    assert_eq!(curve["exact_match"], 50.0);
    assert_eq!(curve["learning_curve"][0]["exact_match"], 50.0);
    let rows = json_lines(&run(&[&["tune", "--variance", "1"], &plain[..]].concat()).out);
    assert_eq!(rows[0]["exact_match"], 50.0);
    assert_eq!(figure(&train(&scratch, "model", &plain[..3]).1, "exact match"), 50.0);
}

#[test]
fn references_gold_strings_and_groups_chain_items_into_one_fold() {
    let scratch = Scratch::new();
    let chain = [
        with(item("one two"), "reference", "Three, four!"),
        with(item("five six"), "group", "g"),
        with(item("three four"), "group", "g"),
        with(item("seven eight"), "reference", "FIVE  SIX"),
    ];
    let others = [item("nine ten"), with(item("ten eleven"), "group", "ONETWO")];
    let items = write(&scratch, "items", chain.into_iter().chain(others));
    let results = json_lines(&run(&["train", &items, "--cross-validate", "--per-item", "-"]).out);
    let in_first_fold = Vec::from_iter(results.iter().map(|it| it["fold"] == results[0]["fold"]));
    assert_eq!(in_first_fold, [true, true, true, true, false, false]);
}

#[test]
fn held_out_items_that_training_gives_away_are_left_out() {
    let scratch = Scratch::new();
    let items = write(&scratch, "items", [item("a b"), with(item("c d"), "group", "trained")]);
    let fair = [with(item("e f"), "group", "held out"), item("g h")];
    let unfair = [
        with(item("i j"), "id", "chained"),
        with(with(item("A b"), "reference", "i j"), "group", "held out"),
        with(item("c d k"), "group", "trained"),
    ];
    let tune = |dev: &str| run(&["tune", &items, "--dev", dev, "--json"]);
    let mixed = tune(&write(&scratch, "mixed", unfair.iter().chain(&fair).cloned()));
    assert_eq!(mixed.out, tune(&write(&scratch, "fair", fair)).out);
    for part in ["3 of 5 held-out items are left out", "item chained"] {
        assert!(mixed.notes.contains(part), "{}", mixed.notes);
    }
    let unfair = write(&scratch, "unfair", unfair);
    fails(&["tune", &items, "--dev", &unfair], &["unfair", "line 1", "no held-out item is left"]);
}

#[test]
fn an_lm_that_has_seen_the_right_sentences_is_refused_wherever_it_would_be_measured() {
    let (scratch, right) = (Scratch::new(), sentences(40, 12, 1));
    let (items, model) = (items_of(&scratch, "items", &right), scratch.path("model"));
    let others = items_of(&scratch, "others", &sentences(400, 8, 2));
    let lm = lm_with(&scratch, "leaky.lm", &right, &[]);
    for command in [
        &["train", &items, "-o", &model][..],
        &["train", &others, "--dev", &items, "-o", &model],
        &["train", &items, "--cross-validate"],
        &["tune", &items],
        &["eval", &items],
        &["eval", &items, "--model", "starter", "--lm-weight", "1"],
        &["compare", &items, "-s", "decoder", "-s", "mine"],
    ] {
        let expected = ["items, line", "(40 of 40 tried)", "--leave-out"];
        fails(&[command, &["--lm", &lm]].concat(), &expected);
    }
    assert_eq!(run(&["rank", &items, "--lm", &lm, "--best"]).out, right.join("\n") + "\n");
}

#[test]
fn the_leak_is_found_at_any_order_and_in_a_part_of_the_items() {
    let (scratch, right) = (Scratch::new(), sentences(60, 20, 1));
    let items = items_of(&scratch, "items", &right);
    for options in [
        &["--order", "2"][..],
        &["--order", "6"],
        &["--order", "3", "--prune", "0,0,1"],
        &["--smoothing", "witten-bell"],
        &["--smoothing", "witten-bell-backoff"],
    ] {
        let lm = lm_with(&scratch, "lm", &right[..30], options);
        fails(&["eval", &items, "--lm", &lm], &["has seen", "of 60 tried"]);
        let lm = lm_with(&scratch, "lm", &[], options);
        assert_eq!(evaluate(&[&items, "--lm", &lm])["items"], 60);
    }
}

#[test]
fn few_short_or_repeated_sentences_and_parses_are_no_leak() {
    let (scratch, long, short) = (Scratch::new(), sentences(300, 12, 1), sentences(60, 4, 2));
    let repeated = [vec![long[0].clone(); 30], long[1..30].to_vec()].concat();
    for (right, shared) in [
        (&long[..], &long[..29]),
        (&long[..12], &long[..9]),
        (&short, &short),
        (&repeated, &long[..1]),
    ] {
        let (items, lm) =
            (items_of(&scratch, "items", right), lm_with(&scratch, "lm", shared, &[]));
        assert_eq!(evaluate(&[&items, "--lm", &lm])["items"], right.len());
    }
    let parses = |it| json!({"candidates": [{"string": it, "gold": true}, {"string": it}]});
    let items = write(&scratch, "items", long.iter().map(parses));
    assert_eq!(exact_match(&[&items, "--lm", &lm_with(&scratch, "lm", &long, &[])]), 50.0);
}

#[test]
fn new_sentences_of_a_familiar_template_are_no_leak() {
    let scratch = Scratch::new();
    let mut all = Vec::from_iter((0..1000).map(|number| {
        let (city, sky, day) = (number / 100, number / 10 % 10, number % 10);
        format!("in city{city} it will be sky{sky} on day{day}")
    }));
    fastrand::Rng::with_seed(1).shuffle(&mut all);
    let items = items_of(&scratch, "items", &all[..100]);
    let (text, lm) = (scratch.write("text", all[100..].join("\n")), scratch.path("lm"));
    for smoothing in ["kneser-ney", "witten-bell", "witten-bell-backoff"] {
        run(&["lm", "build", &text, "-o", &lm, "--order", "3", "--smoothing", smoothing]);
        assert_eq!(exact_match(&[&items, "--lm", &lm]), 100.0);
    }
}

#[test]
fn leaving_items_out_gives_the_lm_of_the_other_text() {
    let scratch = Scratch::new();
    let forest = json!({"reference": "Birds sing.", "forest": [[{"surface": "Birds sing."}]]});
    let items = [with(item("the dog barks"), "reference", "A café's open."), forest];
    let items = write(&scratch, "items", items);
    let nbest = scratch.write("list.nbest", "0 ||| rain ||| lm: -1 ||| -1\n");
    let references = scratch.write("references", "it rains\n");
    let shared = ["The  DOG barks.", "a cafe\u{301} 's open", "<s> birds sing </s>", "It rains."];
    let shared = shared.map(String::from);
    let built = |shared: &[String], options: &[&str]| {
        fs::read(lm_with(&scratch, "lm", shared, options)).unwrap()
    };
    assert!(built(&shared, &["--leave-out", &items]) == built(&shared[3..], &[]));
    let of_list = ["--leave-out", &nbest, "--references", &references];
    assert!(built(&shared, &of_list) == built(&shared[..3], &[]));

    let (text, lm) = (scratch.write("own", "It rains.\n"), scratch.path("lm"));
    let build = ["lm", "build", &text, "-o", &lm];
    fails(&[&build[..], &of_list].concat(), &["every sentence"]);
    fails(&[&build[..], &of_list[..2]].concat(), &["list.nbest", "no references", "--references"]);
}
