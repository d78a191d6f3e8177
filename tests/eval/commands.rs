//! `realrank eval` and `compare` as a user runs them.

use std::fs;

use serde_json::json;

use crate::common::{Scratch, assert_close, fails, project, run};
use crate::fixtures::{Contest, number, run_json, write_lm};

const A_OR_B: &str = r#"{"candidates": [{"string": "a", "gold": true}, {"string": "b"}]}"#;

#[test]
fn eval_prints_the_same_figures_as_text_and_as_json() {
    let args = ["eval", &project("examples/hiking.jsonl")];
    let found = run_json(&args);
    assert_eq!(found["items"], 32);
    assert_close(number(&found["random"]["exact_match"]), 25.3, 0.05);
    let figure = number(&found["exact_match"]);
    assert!(figure > 50.0);
    let text = run(&args).out;
    let row = text.lines().find(|line| line.starts_with("exact match  ")).unwrap();
    assert!(row.contains(&format!("{figure:.2}")), "{text}");
    assert!(text.contains("\n5-9 "), "{text}");
}

#[test]
fn compare_gives_each_system_and_each_pair() {
    let picks = [[0, 0], [1, 0], [1, 0], [2, 0], [3, 0], [1, 0], [0, 1], [2, 3]];
    let contest = Contest::new(&picks, "item");
    let found = run_json(&contest.args(&["compare"], &[]));
    assert_eq!(found["measure"], "exact_match");
    assert_eq!([0, 1].map(|at| number(&found["systems"][at]["exact_match"])), [25.0, 75.0]);
    let pair = &found["pairs"][0];
    let counts =
        ["first", "second", "first_better", "second_better", "difference"].map(|it| &pair[it]);
    assert_eq!(json!(counts), json!(["a", "b", 1, 5, 50.0]));
    assert_close(number(&pair["sign_test"]), 14.0 / 64.0, 1e-12);
    let text = run(&contest.args(&["compare"], &[])).out;
    assert!(text.contains("+50.00") && text.contains("0.22"), "{text}");
    fails(&contest.args(&["compare"], &["--measure", "f-score"]), &["F-score needs", "XLE"]);
}

#[test]
fn options_belong_to_the_system_before_them() {
    let scratch = Scratch::new();
    let (a, b) = (write_lm(&scratch, "a", "b"), write_lm(&scratch, "b", "a"));
    let items = scratch.write("items.jsonl", A_OR_B);
    let ranked = scratch.write("ranked.jsonl", run(&["rank", "--json", "--lm", &a, &items]).out);
    let systems =
        ["-s", "x", "--lm", &b, "-s", &ranked, "--ties", "tsdb", "--system", "y", "--lm", &a];
    let found = run_json(&[&["compare"][..], &systems, &[&items]].concat());
    assert_eq!(
        [0, 1, 2].map(|at| number(&found["systems"][at]["exact_match"])),
        [0.0, 100.0, 100.0]
    );
    assert_eq!(found["pairs"][2]["sign_test"], 1.0);

    fails(&["compare", &items, "--lm", &a, "-s", "x", "-s", "y"], &["--lm must come after"]);
    fails(&["compare", &items, "-s", "x", "--lm", &a], &["two or more systems"]);
    fails(&["compare", &items, "-s", &ranked, "-s", &ranked], &["two systems are called"]);
    fails(&["compare", &items, "-s", &ranked, "-s", "typo"], &["typo", "needs ranker options"]);
    fails(
        &["compare", &items, "-s", &ranked, "-s", "x", "--ranked", &ranked, "--lm", &a],
        &["--ranked"],
    );
}

#[test]
fn rankings_of_other_items_are_refused() {
    let contest = Contest::new(&[[0, 1], [1, 0]], "item");
    let path = contest.scratch.path("ranked-1.jsonl");
    let whole = fs::read_to_string(&path).unwrap();
    let first = whole.lines().next().unwrap();
    let cases = [
        (first.to_owned(), "end before item item1"),
        (format!("{whole}{first}"), "3 rankings for 2 items"),
        (whole.replace("item1", "other"), "line 2: found item other"),
        (whole.replace("0.0,0.0]", "0.0]"), "with 3 scores in place of item item0 with 4"),
        (A_OR_B.to_owned(), "line 1: this is not a line of"),
    ];
    for (content, cause) in cases {
        fs::write(&path, content).unwrap();
        fails(&contest.args(&["compare"], &[]), &["ranked-1.jsonl", cause]);
    }
    fs::write(&path, format!("\u{feff}{}", whole.replace('\n', "\r\n\r\n"))).unwrap();
    assert_eq!(run_json(&contest.args(&["compare"], &[]))["systems"][1]["exact_match"], 50.0);
}

#[test]
fn missing_gold_is_named() {
    let scratch = Scratch::new();
    let lm = write_lm(&scratch, "a", "b");
    let unlabelled = A_OR_B.replace("true", "false");
    let none = scratch.write("none.jsonl", &unlabelled);
    fails(&["eval", "--lm", &lm, &none], &["no item has a gold candidate", "treebank label"]);
    fails(&["eval", "--lm", &lm, &scratch.write("empty.jsonl", "")], &["no items"]);
    let some = scratch.write("some.jsonl", format!("{A_OR_B}\n{unlabelled}"));
    assert!(run(&["eval", "--lm", &lm, &some]).notes.contains("1 of 2 items have no gold"));
}

#[test]
fn n_best_lists_show_the_first_choice_and_the_oracle() {
    let scratch = Scratch::new();
    let lists = "0 ||| b b b b ||| lm= -1 ||| -1\n0 ||| a a a a ||| lm= -2 ||| -2\n";
    let (lists, references) = (scratch.write("lists", lists), scratch.write("ref", "a a a a\n"));
    let lm = write_lm(&scratch, "a", "b");
    let args = ["eval", "--lm", &lm, "--format", "moses", "--references", &references, &lists];
    let found = run_json(&args);
    let bleu =
        [&found["first_choice"], &found, &found["upper_bound"]].map(|it| number(&it["bleu"]));
    assert_eq!(bleu, [0.0, 100.0, 100.0]);
    let text = run(&args).out;
    assert!(text.contains("first choice") && text.contains("oracle"), "{text}");

    let worse = write_lm(&scratch, "b", "a");
    let html = run(&[&["eval", "--lm", &worse, "--html", "-"], &args[3..]].concat()).out;
    assert!(html.contains("oracle is number 2") && html.contains("<mark>b b b b</mark>"));
}
