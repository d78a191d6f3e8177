use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::common::{self, Scratch, fails, json_lines, project, run, run_on};
use crate::fixtures::*;

fn ranked(arguments: &[&str], input: &str) -> common::Printed {
    let scratch = Scratch::new();
    let model = [
        "--model",
        &scratch.write("m.mem", MEM),
        "--lexicon",
        &scratch.write("l.tsv", LEXICON),
        "-",
    ];
    run_on(&[arguments, &model].concat(), input)
}

#[test]
fn rank_prints_a_list_json_or_the_best_sentence() {
    assert_eq!(
        ranked(&["rank", "--top", "1"], &items()).out,
        "one: 2 candidates\n   1   88.8%     1.825  Dogs bark  (gold)\n\n"
    );
    let with_empty = format!("{{\"id\": 7, \"candidates\": []}}\n{}", items());
    assert_eq!(ranked(&["rank", "--best"], &with_empty).out, "\nDogs bark\n");
    let lines = json_lines(&ranked(&["rank", "--json"], &with_empty).out);
    assert_eq!(lines[0], json!({"id": 7, "order": [], "scores": [], "probabilities": []}));
    assert_eq!((&lines[1]["order"], &lines[1]["scores"]), (&json!([1, 0]), &json!([-0.25, 1.825])));
}

#[test]
fn rank_counts_the_entries_that_the_lexicon_lacks() {
    let notes = ranked(&["rank"], &items().replace("dog_n1", "cat_n1").repeat(2)).notes;
    assert!(notes.contains("stood for themselves: 1 (cat_n1)"), "{notes}");
}

#[test]
fn explain_shows_only_what_differs() {
    let explained = &json_lines(&ranked(&["explain", "--json"], &items()).out)[0];
    assert_eq!(explained["winner"]["index"], 1);
    assert_eq!(
        explained["differences"][1],
        json!({"name": "1 (1) ^ s verb noun", "value": -1.0, "weight": -0.25, "contribution": 0.25})
    );
    assert!(ranked(&["explain"], &items()).out.contains("+2.075"));
    fails(
        &["explain", &project("examples/hiking.jsonl"), "--item", "none"],
        &["no item has the id"],
    );
}

#[test]
fn an_error_names_file_line_item_candidate_and_byte() {
    let scratch = Scratch::new();
    let path = scratch.write("items.jsonl", items() + &items().replace("(3 S 0 0", "(3 S 0 x"));
    let (model, lexicon) = (scratch.write("m.mem", MEM), scratch.write("l.tsv", LEXICON));
    fails(
        &["rank", &path, "--model", &model, "--lexicon", &lexicon],
        &["items.jsonl, line 2, item one, candidate 1, byte 7"],
    );
}

#[test]
fn threads_change_neither_order_nor_bits() {
    let scratch = Scratch::new();
    let (lm, hiking) = (
        scratch.write("lm.arpa", ARPA),
        std::fs::read_to_string(project("examples/hiking.jsonl")).unwrap(),
    );
    let path = scratch.write("items.jsonl", hiking.repeat(5));
    let with = |threads| run(&["rank", &path, "--json", "--lm", &lm, "--threads", threads]).out;
    assert_eq!(with("1").lines().count(), 160);
    assert_eq!(with("1"), with("7"));
}

#[test]
fn a_pipe_is_answered_item_by_item_and_may_close() {
    let scratch = Scratch::new();
    let mut child =
        common::command(&["rank", "-", "--best", "--lm", &scratch.write("lm.arpa", ARPA)])
            .spawn()
            .unwrap();
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    input.write_all(items().as_bytes()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "Dogs bark\n");
    input.write_all(items().as_bytes()).unwrap();
    drop(input);
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn a_sentence_cannot_command_the_terminal() {
    assert!(
        !ranked(&["rank"], &items().replace("Dogs bark", "a\\u001b[2J\\nb")).out.contains('\u{1b}')
    );
}

#[test]
fn each_answer_of_ace_is_ranked_before_the_next_arrives() {
    let scratch = Scratch::new();
    let (model, lexicon) = (scratch.write("m.mem", MEM), scratch.write("l.tsv", LEXICON));
    let arguments = ["rank", "--format", "ace", "--best", "--model", &model, "--lexicon", &lexicon];
    let mut child = common::command(&arguments).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let two = format!("Bark dogs.\nDTREE =  {BARK_DOGS}\nDogs bark.\nDTREE =  {DOGS_BARK}\n\n");
    for (printed, best) in [(two.as_str(), "Dogs bark."), ("\n", ""), (&two, "Dogs bark.")] {
        child.stdin.as_mut().unwrap().write_all(printed.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), best);
    }
    assert!(child.wait().unwrap().success());
}
