use realrank::ErrorKind;
use realrank::formats::jsonl::parse_item;
use realrank::limits::{MAX_CANDIDATES, MAX_STRUCTURE_BYTES};
use serde_json::json;

use crate::common::{Scratch, fails, json_lines, project, run, run_on};
use crate::convert;

#[test]
fn converting_loses_nothing() {
    let items = [
        json!({"id": "a-1", "group": "a", "reference": "Blåbær \"x\"\n.",
            "reference_derivation": "(1 a 0 0 1 (\"a\"))", "candidates": [
            {"name": "7", "string": "a", "derivation": "(1 a 0 0 1 (\"a\"))", "gold": true,
             "features": {"transfer": -1.5, "lm": 0.30000000000000004}, "base": -1e-300},
            {"xle": "fstructure().", "gold": false}]}),
        json!({"id": 2, "references": ["a", "b"], "tokenized": true, "references_tokenized": true, "nbest": true,
            "candidates": [{"string": ""}]}),
        json!({"id": "none", "context": "Who barks?\n", "candidates": []}),
    ];
    let text: String = items.iter().map(|item| format!("{item}\n")).collect();
    assert_eq!(json_lines(&run_on(&["convert", "-"], text).out), items);

    let example = project("examples/hiking.jsonl");
    assert_eq!(convert(&[&example]), json_lines(&std::fs::read_to_string(&example).unwrap()));
}

#[test]
fn a_context_may_be_a_list_of_sentences_and_a_blank_one_is_none() {
    let context = |value| parse_item(&json!({"context": value, "candidates": []}).to_string(), 1);
    assert_eq!(context(json!(["It rains.", "Why?"])).unwrap().context.unwrap(), "It rains. Why?");
    for blank in [json!(null), json!(" "), json!([])] {
        assert_eq!(context(blank).unwrap().context, None);
    }
    assert!(context(json!(7)).unwrap_err().to_string().contains("a sentence or a list"));
}

#[test]
fn files_read_as_people_save_them() {
    let line = r#"{"id": null, "group": 3, "reference": " ", "x": [{}], "candidates": [{"string": "a", "gold": 1, "features": null}]}"#;
    let scratch = Scratch::new();
    let file = scratch.write("é.txt", format!("\u{feff}{line}\r\n \r\n\n\u{feff} {line}"));
    let item = |id| json!({"id": id, "group": "3", "x": [{}], "candidates": [{"string": "a", "gold": true}]});
    assert_eq!(convert(&[&file, &file]), [1, 2, 3, 4].map(item));
    assert!(convert(&[&scratch.write("empty.jsonl.gz", "")]).is_empty());
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let scratch = Scratch::new();
    let second =
        |candidate| format!(r#"{{"id": "q", "candidates": [{{"string": "a"}}, {candidate}]}}"#);
    for (line, expected) in [
        (second(r#"{"string": 5}"#), &["item q, candidate 1", "expected a string"][..]),
        (second(r#"{"text": "a"}"#), &["candidate 1", "no \"string\""]),
        (second(r#""a""#), &["candidate 1", "an object such as"]),
        (second(r#"{"string": "a", "gold": "no"}"#), &["candidate 1", "true or false"]),
        (second(r#"{"string": "a", "features": {"f": NaN}}"#), &["candidate 1", "not finite"]),
        (second(r#"{"string": "a", "base": Infinity}"#), &["candidate 1", "not finite"]),
        (second(r#"{"derivation": "a", "xle": "b"}"#), &["candidate 1", "both"]),
        (second(r#"{"string": "a", "string": "b"}"#), &["candidate 1", "occurs twice"]),
        (second(r#"{"derivaton": "(a)"}"#), &["candidate 1", r#"is it "derivation"?"#]),
        (r#"{"id": "q"}"#.into(), &["item q", "no \"candidates\""]),
        ("{".into(), &["several lines"]),
        ("0 ||| a ||| 1".into(), &["--format"]),
    ] {
        let file = scratch.write("bad.jsonl", format!("{{\"candidates\": []}}\n{line}\n"));
        fails(&["convert", &file], &[&["bad.jsonl, line 2"], expected].concat());
    }
    let latin1 = scratch.write("old.jsonl", b"{\"id\": \"bl\xe5\", \"candidates\": []}");
    fails(&["convert", &latin1], &["line 1", "UTF-8"]);
    scratch.write("gold/hike/relations", "");
    fails(&["convert", &scratch.path("gold")], &["profiles inside it"]);
    fails(&["convert", &latin1, "absent.jsonl"], &["absent.jsonl"]);
}

#[test]
fn a_failure_leaves_the_earlier_output() {
    let scratch = Scratch::new();
    let example = project("examples/hiking.jsonl");
    let output = scratch.path("out.jsonl.gz");
    run(&["convert", &example, "-o", &output]);
    fails(&["convert", &example, &scratch.write("bad.jsonl", "{"), "-o", &output], &["bad.jsonl"]);
    assert_eq!(convert(&[&output]), convert(&[&example]));
}

#[test]
#[ignore = "slow without optimisation"]
fn limits_are_exact() {
    let list = |count| {
        let candidates = vec![r#"{"string":"a"}"#; count].join(",");
        parse_item(&format!(r#"{{"candidates":[{candidates}]}}"#), 1)
    };
    assert_eq!(list(MAX_CANDIDATES).unwrap().candidates.len(), MAX_CANDIDATES);
    assert_eq!(list(MAX_CANDIDATES + 1).unwrap_err().kind(), ErrorKind::Limit);

    let structure =
        |bytes| parse_item(&format!(r#"{{"candidates":[{{"xle":"{}"}}]}}"#, "x".repeat(bytes)), 1);
    assert!(structure(MAX_STRUCTURE_BYTES).is_ok());
    assert_eq!(structure(MAX_STRUCTURE_BYTES + 1).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_user_s_own_keys_are_kept_as_they_were_spelt() {
    let own = r#""big":123456789012345678901234567890,"a \"b\"":{"x": [1.50, null]}"#;
    let line = format!(
        r#"{{"id":1,"reference":"a",{own},"candidates":[{{"string":"a","gold":true,{own}}},{{"string":"b","gold":false}}]}}"#
    );
    for command in [&["convert", "-"][..], &["treebank", "label", "-", "-o", "-"]] {
        assert_eq!(run_on(command, &line).out.trim_end(), line);
    }
}

#[test]
fn a_misspelt_key_is_named_once() {
    let line = json!({"Reference": "a", "context": "b", "ids": 1, "candidates": [
        {"string": "a", "derivation": "(a)", "feature": {}, "Base": 1, "case": 1, "string2": "a"},
        {"string": "b", "derivaton": "(b)", "feature": {}, "score": 1, "mrs": "[ ]"}]});
    let notes = run_on(&["treebank", "stats", "-"], format!("{line}\n").repeat(3)).notes;
    let mut found: Vec<_> = notes
        .lines()
        .filter_map(|note| note.split_once("line 1, item 1: "))
        .map(|(_, message)| message)
        .collect();
    found.sort_unstable();
    let expected = [
        ("Base", "base"),
        ("Reference", "reference"),
        ("derivaton", "derivation"),
        ("feature", "features"),
    ];
    assert_eq!(
        found,
        expected.map(|(key, likely)| format!("the key {key:?} is ignored; is it {likely:?}?"))
    );
    assert_eq!(notes.lines().count(), expected.len());
}
