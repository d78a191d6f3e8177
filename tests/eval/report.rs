//! The HTML report.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, fails, project, run};
use crate::fixtures::{Contest, run_json, write_lines, write_lm};

pub const MARKUP: &str = "</script><img src=x onerror='alert(1)'>{{7*7}}";

fn report(contest: &Contest) -> String {
    let path = contest.scratch.path("report.html");
    run(&contest.args(&["compare"], &["--html", &path]));
    fs::read_to_string(path).unwrap()
}

/// The report of a language model that knows only `a` and `b`, with white space collapsed.
fn report_on(items: &[Value]) -> String {
    let scratch = Scratch::new();
    let items = write_lines(&scratch, "items.jsonl", items.iter().cloned());
    let html = run(&["eval", &items, "--lm", &write_lm(&scratch, "a", "b"), "--html", "-"]).out;
    html.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn gold_and_other(gold: &str, other: &str) -> Value {
    json!({"candidates": [{"string": gold, "gold": true}, {"string": other}]})
}

#[track_caller]
fn assert_holds(html: &str, parts: &[&str]) {
    for part in parts {
        assert!(html.contains(part), "{part} is missing");
    }
}

#[test]
fn the_result_is_said_in_words() {
    let cases = [
        (vec![[1, 0]; 8], "better", "b is significantly better than a."),
        (vec![[0, 1]; 8], "worse", "b is significantly worse than a."),
        (vec![[0, 1], [1, 0], [1, 0]], "not_significant", "b does not differ significantly"),
        (vec![[0, 0], [1, 2]], "level", "b and a are level on every item."),
        ([vec![[1, 0]; 5], vec![[0, 0]; 20]].concat(), "unclear", "not every test is significant"),
    ];
    for (picks, verdict, sentence) in cases {
        let contest = Contest::new(&picks, "item");
        assert_eq!(run_json(&contest.args(&["compare"], &[]))["pairs"][0]["verdict"], verdict);
        assert_holds(&report(&contest), &[sentence]);
    }
    let html = report_on(&[gold_and_other("b", "a")]);
    assert_holds(&html, &["exact match is 0.0%", "50.0 points below a random choice"]);
}

#[test]
fn ties_and_items_without_gold_or_candidates_are_listed_with_their_cause() {
    let html = report_on(&[
        gold_and_other("a b", "b a"),
        json!({"reference": "b b", "candidates": [{"string": "a b", "gold": false}]}),
        json!({"id": "barren", "reference": "Nothing came.", "candidates": []}),
    ]);
    let tally = "has 3 errors: 1 with a tie for first place, 1 without a gold candidate, \
                 1 without candidates.";
    assert_holds(&html, &[tally, "2 tie for first place", "cannot tell them apart"]);
    assert_holds(&html, &["shared feature", ">barren<", "Nothing came."]);
}

#[test]
fn case_is_marked_unless_a_word_only_came_to_stand_first() {
    let wrong = |gold: &str, other: &str| {
        let mut item = gold_and_other(gold, other);
        item["candidates"][0]["base"] = json!(-99);
        item["candidates"][1]["base"] = json!(0);
        item
    };
    let html = report_on(&[
        wrong("See Mount Etna", "See mount Etna"),
        wrong("Now we go", "We go now"),
        wrong("«Yes»", "Yes"),
    ]);
    assert_holds(&html, &["See <mark>Mount</mark> Etna", ">We go <mark>now</mark>"]);
    assert_holds(&html, &["<mark>«</mark>Yes<mark>»</mark>"]);
}

#[test]
fn neither_the_case_in_a_derivation_nor_the_encoding_of_an_accent_is_marked() {
    let scratch = Scratch::new();
    let derivation = r#"(1 s 0 0 2 (2 dog 0 0 1 ("DOGS")) (3 howl 0 1 2 ("howl")))"#;
    let items = [
        json!({"candidates": [{"string": "Dogs bark", "gold": true}, {"derivation": derivation}]}),
        gold_and_other("café b", "cafe\u{301} a"),
    ];
    let items = write_lines(&scratch, "items.jsonl", items.into_iter());
    let scores = (1..=2).map(|id| json!({"id": id, "scores": [0, 1]}));
    let ranked = write_lines(&scratch, "ranked.jsonl", scores);
    let html = run(&["eval", &items, "--ranked", &ranked, "--html", "-"]).out;
    assert_holds(&html, &[">DOGS <mark>howl</mark>", ">café <mark>b</mark>"]);
}

#[test]
fn the_report_holds_features_errors_and_trees_and_needs_no_other_file() {
    let scratch = Scratch::new();
    let path = scratch.path("report.html");
    run(&["eval", &project("examples/hiking.jsonl"), "--html", &path]);
    let html = fs::read_to_string(path).unwrap();
    assert_holds(
        &html,
        &["Evaluation on hiking.jsonl", "Rewarded", "<th>deciding feature", "[0,\""],
    );
    assert_eq!(html.matches("class=\"tree\"").count(), 2 * html.matches("error card").count());
    assert!(!html.contains("src=") && !html.contains("href=") && !html.contains("url("));
}

#[test]
fn each_error_marks_the_words_that_differ() {
    let html = report(&Contest::new(&[[0, 2], [0, 0]], "Ål"));
    assert_eq!(html.matches("error card").count(), 1);
    assert_holds(&html, &["Ål0 says <mark>0</mark>", "Ål0 says <mark>2</mark>", "right in a"]);
}

#[test]
fn a_long_list_of_errors_is_cut_and_says_so() {
    let html = report(&Contest::new(&[[0, 1]; 510], "item"));
    assert_eq!(html.matches("error card").count(), 500);
    assert!(html.contains("b has 510 errors") && html.contains("Only the first 500"));
}

#[test]
fn sentences_ids_and_trees_stay_text() {
    let contest = Contest::new(&[[0, 1]], MARKUP);
    let tree = format!(r#""derivation": "(1 <img> 0 0 1 (\"{MARKUP}\"))", "gold""#);
    let items = fs::read_to_string(&contest.items).unwrap().replace("\"gold\"", &tree);
    fs::write(&contest.items, items).unwrap();
    let html = report(&contest);
    assert!(html.contains("&lt;img src=x") && html.contains("\\u003cimg src=x"));
    assert!(!html.contains("<img") && html.contains("{{7*7}}"));
}

#[test]
fn a_report_that_cannot_be_written_fails_before_the_work() {
    let scratch = Scratch::new();
    let path = scratch.path("absent/report.html");
    fails(&["eval", &scratch.path("absent.jsonl"), "--html", &path], &["report.html"]);
}
