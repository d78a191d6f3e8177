//! The HTML report.

use std::fs;

use crate::common::{Scratch, fails, project, run};
use crate::fixtures::Contest;

pub const MARKUP: &str = "</script><img src=x onerror='alert(1)'>{{7*7}}";

fn report(contest: &Contest) -> String {
    let path = contest.scratch.path("report.html");
    run(&contest.args(&["compare"], &["--html", &path]));
    fs::read_to_string(path).unwrap()
}

#[test]
fn the_report_holds_features_errors_and_trees_and_needs_no_other_file() {
    let scratch = Scratch::new();
    let path = scratch.path("report.html");
    run(&["eval", &project("examples/hiking.jsonl"), "--html", &path]);
    let html = fs::read_to_string(path).unwrap();
    for part in ["Evaluation on hiking.jsonl", "Rewarded", "deciding feature", "<mark>", "[0,\""] {
        assert!(html.contains(part), "{part} is missing");
    }
    assert_eq!(html.matches("class=\"tree\"").count(), 2 * html.matches("error card").count());
    assert!(!html.contains("src=") && !html.contains("href=") && !html.contains("url("));
}

#[test]
fn each_error_marks_the_words_that_differ() {
    let html = report(&Contest::new(&[[0, 2], [0, 0]], "Ål"));
    assert_eq!(html.matches("error card").count(), 1);
    for part in ["Ål0 says <mark>0</mark>", "Ål0 says <mark>2</mark>", "right in a"] {
        assert!(html.contains(part), "{part} is missing");
    }
}

#[test]
fn a_long_list_of_errors_is_cut_and_says_so() {
    let html = report(&Contest::new(&[[0, 1]; 510], "item"));
    assert_eq!(html.matches("error card").count(), 500);
    assert!(html.contains("510 errors, the first 500"));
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
