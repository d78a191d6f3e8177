//! Templates, as lines and in JSON Lines.

use proptest::prelude::*;
use realrank::{ErrorKind, Forest};
use serde_json::json;

use crate::common::{Scratch, fails, json_lines, run, run_on};
use crate::{column, convert};

fn strings(template: &str, slots: &[(&str, &str)]) -> Vec<String> {
    let forest = Forest::from_template(template, slots).unwrap();
    forest.unpack().unwrap().map(|tree| tree.string).collect()
}

#[test]
fn all_but_choices_and_slots_is_literal() {
    let slots = [("name", "{K|m} \\{n}"), ("n", "")];
    for (template, expected) in [
        ("Il dit {oui|non} : merci !", &["Il dit oui : merci !", "Il dit non : merci !"][..]),
        (" {un|}sure  a_ ^b ", &[" unsure  a_ ^b ", " sure  a_ ^b "]),
        ("{a{b|c}|{|}|d}", &["ab", "ac", "", "", "d"]),
        (r"{tea\|coffee|\{\\}\}", &["tea|coffee}", r"{\}"]),
        (r"a|b C:\new {} \", &[r"a|b C:\new {} \"]),
        ("{other} {{ name }} {x {a|b}}", &["{other} {{ name }} {x a}", "{other} {{ name }} {x b}"]),
        (r"{{name}|a{n}} \{n\}", &[r"{K|m} \{n} {n}", "a {n}"]),
        ("{name|n}", &["name", "n"]),
        ("", &[""]),
    ] {
        assert_eq!(strings(template, &slots), expected, "{template}");
    }
}

/// A template, and its strings in the order of unpacking.
fn templates() -> impl Strategy<Value = (String, Vec<String>)> {
    let text = r"[aé {|}\\]{0,3}".prop_map(|text| {
        let escape = |it| if "{|}\\".contains(it) { format!("\\{it}") } else { String::from(it) };
        (text.chars().map(escape).collect::<String>(), vec![text])
    });
    text.prop_recursive(3, 10, 3, |inner| {
        let sequence =
            (inner.clone(), inner.clone()).prop_map(|((left, starts), (right, ends))| {
                let joined = |start| ends.iter().map(move |end| format!("{start}{end}"));
                (left + &right, starts.iter().flat_map(joined).collect())
            });
        let choice = prop::collection::vec(inner, 2..4).prop_map(|alternatives| {
            let (texts, strings): (Vec<_>, Vec<_>) = alternatives.into_iter().unzip();
            (format!("{{{}}}", texts.join("|")), strings.concat())
        });
        prop_oneof![sequence, choice]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_template_has_the_strings_that_it_was_made_of((template, expected) in templates()) {
        prop_assert_eq!(strings(&template, &[]), expected);
    }
}

#[test]
fn an_item_s_slots_are_text_as_they_were_spelt() {
    let scratch = Scratch::new();
    let items = r#"{"template": "{a} {b} {c} {x|y}", "slots": {"a": 1.50, "b": "\u00e9|", "c": null}, "reference": "1.50 é| {c} y"}
{"template": ["mine"], "slots": 1, "candidates": [{"string": "z"}]}"#;
    let items = convert(&[&scratch.write("a.jsonl", items)]);
    assert_eq!(column(&items, "string"), json!([["1.50 é| {c} x", "1.50 é| {c} y"], ["z"]]));
    assert_eq!(items[0]["candidates"][1]["gold"], true);
    assert_eq!(items[1]["template"], json!(["mine"]));
}

#[test]
fn a_file_has_one_a_line_and_training_takes_them() {
    let scratch = Scratch::new();
    let file = scratch.write("a.template", "{Hi|Yo} {x}.\r\n\r\n{Yo|Hi} you.\r\n{Hi|Yo}!\r\n");
    let references = scratch.write("a.ref", "Yo {x}.\n\nYo you.\nYo!\n");
    let model = scratch.path("model");
    run(&["train", &file, "--references", &references, "--variance", "1", "-o", &model]);
    assert_eq!(run(&["rank", &file, "--model", &model, "--best"]).out, "Yo {x}.\n\nYo you.\nYo!\n");
    let many =
        run_on(&["rank", "--format", "template", "--json"], "It {is|are} {a|an} egg. ".repeat(40));
    assert_eq!(json_lines(&many.out)[0]["candidates"][0]["string"], "It is an egg. ".repeat(40));
}

#[test]
fn faults_are_named_with_their_place() {
    let scratch = Scratch::new();
    for (name, content, expected) in [
        ("a.template", "a\nb {c|{d}", &["line 2", "byte 2", "never closed", "backslash"][..]),
        ("b.template", r"\{a}", &["line 1", "byte 3", "no `{` before it"]),
        ("a.packed", "{Hello|Hi} {name}", &["byte 11", "no choice", "`template`"]),
        ("a.jsonl", r#"{"template": 1}"#, &["line 1", "not a string"]),
        ("b.jsonl", r#"{"template": "", "slots": ["a"]}"#, &["not an object"]),
        ("c.jsonl", r#"{"template": "", "slots": {"n": [1]}}"#, &["slot `n`"]),
        ("d.jsonl", r#"{"templat": ""}"#, &[r#"is it "template""#]),
    ] {
        fails(&["rank", &scratch.write(name, content)], &[&[name], expected].concat());
    }
    let kind = |template: &str, slots| Forest::from_template(template, slots).unwrap_err().kind();
    let long = "a".repeat(1 << 20);
    let large = [("a", long.as_str())];
    assert_eq!(kind(&"{a}".repeat(17), &large), ErrorKind::Limit);
    assert_eq!(kind("", &[("a", "1"), ("a", "2")]), ErrorKind::Argument);
}
