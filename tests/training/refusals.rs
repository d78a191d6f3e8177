use std::fs;

use serde_json::json;

use crate::common::{Scratch, fails, project};

const TREE: &str = r#""derivation": "(1 s 0 0 2 (2 a 0 0 1 (\"a\")) (3 b 0 1 2 (\"b\")))""#;

#[test]
fn data_that_teaches_nothing_is_named_and_the_old_model_stays() {
    let scratch = Scratch::new();
    let model = scratch.write("model", "old");
    let item =
        |first: &str, second: &str| format!("{{\"candidates\": [{{{first}}}, {{{second}}}]}}\n");
    let (gold, plain, gold_tree) =
        (r#""string": "a", "gold": true"#, r#""string": "b""#, format!("{TREE}, \"gold\": true"));
    for (items, cause) in [
        (String::new(), "no items"),
        (format!("{{\"candidates\": [{{{gold}}}]}}"), "realrank treebank generate GOLD"),
        (item(plain, plain), "has a gold candidate"),
        (item(gold, gold), "both a gold and another"),
        (item(gold, r#""string": "A""#), "no feature tells"),
        (item(&gold_tree, TREE), "--lexicon"),
        (
            item(&gold_tree, &TREE.replace(" s ", &format!(" {} ", "s".repeat(1025)))),
            "limit of 1024 bytes",
        ),
        (
            item(gold, plain) + &item(&gold_tree, TREE),
            "line 2, item 2: it differs from the first item",
        ),
    ] {
        fails(&["train", &scratch.write("items.jsonl", items), "-o", &model], &[cause]);
        assert_eq!(fs::read(&model).unwrap(), b"old");
    }
}

#[test]
fn impossible_options_and_outputs_are_named() {
    let (scratch, items) = (Scratch::new(), project("examples/hiking.jsonl"));
    let model = scratch.path("model");
    fails(&["train", &items, "-o", &model, "--variance", "0"], &["variance must be positive"]);
    fails(&["train", &items, "-o", &model, "--l1", "strong"], &["expected numbers", "check --l1"]);
    fails(&["train", &items, "-o", &model, "--ngram", "11"], &["limit of 10"]);
    let own = scratch.write("own.jsonl", "");
    fails(&["train", &own, "-o", &own], &["also an input"]);
    fails(&["train", &items, "-o", &scratch.path("no/such/model")], &["no/such/model"]);
}

#[test]
fn training_says_when_ties_keep_any_model_from_doing_well() {
    let scratch = Scratch::new();
    let notes = |tied: usize| {
        let item = |number| {
            let candidate = |word: &str, value: u8, gold: bool| {
                let string = format!("{word} {number}");
                json!({"string": string, "features": {"f": value}, "gold": gold})
            };
            let rival = candidate("b", u8::from(number < tied), false);
            let candidates = [candidate("a", 1, true), rival, candidate("c", 0, false)];
            format!("{}\n", json!({"candidates": candidates}))
        };
        let items = scratch.write("items.jsonl", String::from_iter((0..10).map(item)));
        crate::train(&scratch, "model", &[&items, "--without", "strings", "--variance", "1"]).1
    };
    let tied = notes(6);
    assert!(tied.contains("in 6 of 10 items") && tied.contains("above 70.0"), "{tied}");
    assert!(!notes(1).contains("no weights"));
}
