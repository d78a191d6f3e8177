//! However a file was saved, it gives the same result or a message that names the cause.

use std::path::MAIN_SEPARATOR;

use crate::common::{Scratch, fails, run};
use crate::seed;

const FOLDER: &str = "Été à Łódź, 東京";
const ITEMS: &str = "{\"candidates\": [{\"string\": \"a b\"}]}\n{\"candidates\": []}\n";
const TDL: &str = "; words\na := t &\n [ ORTH < \"a\" > ].\nbär := t.\n";
const TREE: &str =
    r#"{"candidates": [{"string": "a", "derivation": "(2 r 0 0 1 (1 BÄR 0 0 1 (\"a\")))"}]}"#;

type Change = fn(&str) -> String;

const HARMLESS: [Change; 5] = [
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r\r\n"),
    |text| format!("\u{feff}{text}"),
    |text| text.trim_end().to_owned(),
    |text| text.replace('\t', "  "),
];
const BLANK_LINES: Change = |text| format!("\n{}", text.replace('\n', "\n \n"));
const UPPER_CASE: Change = str::to_uppercase;

/// Saves `text` as `name` in each way, and runs `args` with that file for `FILE`, or its folder
/// for `FOLDER`. Other files are in `scratch`.
#[track_caller]
fn check(scratch: &Scratch, name: &str, text: &str, args: &[&str], also_harmless: &[Change]) {
    let (name, folder) = (format!("{FOLDER}{MAIN_SEPARATOR}{name}"), scratch.path(FOLDER));
    let file = scratch.path(&name);
    let fill = |&arg| match arg {
        "FILE" => file.as_str(),
        "FOLDER" => folder.as_str(),
        _ => arg,
    };
    let args: Vec<&str> = args.iter().map(fill).collect();

    scratch.write(&name, text.replace('\n', "\r"));
    fails(&args, &[&name, "carriage return alone"]);
    let utf16 = format!("\u{feff}{text}");
    scratch.write(&name, utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    fails(&args, &[&name, "UTF-8"]);

    let printed = |text: &str| {
        scratch.write(&name, text);
        run(&args).out
    };
    let changed: Vec<_> =
        HARMLESS.iter().chain(also_harmless).map(|it| printed(&it(text))).collect();
    let expected = printed(text);
    assert!(!expected.is_empty());
    assert_eq!(changed, vec![expected; changed.len()]);
}

#[test]
fn items() {
    let (scratch, convert) = (Scratch::new(), ["convert", "FILE"]);
    check(&scratch, "a.JSONL", ITEMS, &convert, &[BLANK_LINES]);
    check(&scratch, "a.nbest", &seed("nbest/moses"), &convert, &[BLANK_LINES]);
    check(&scratch, "a.packed", &seed("packed_strings/nested"), &convert, &[]);
    check(&scratch, "a.template", &seed("templates/choices"), &convert, &[]);
    for output in ["generator", "parser", "pairs"] {
        check(&scratch, "a.Ace", &seed(&format!("ace/{output}")), &convert, &[]);
    }
}

#[test]
fn every_table_of_a_profile() {
    let (scratch, profile) = (Scratch::new(), seed("profiles/treebank"));
    let names = ["relations", "item", "parse", "result", "preference", "tree"];
    let tables = || names.iter().zip(profile.split('\x0c'));
    for (name, text) in tables() {
        scratch.write(&format!("{FOLDER}/{name}"), text);
    }
    for (name, text) in tables() {
        let changes = [BLANK_LINES, if *name == "relations" { UPPER_CASE } else { str::to_owned }];
        check(&scratch, name, text, &["convert", "FOLDER"], &changes);
    }
}

#[test]
fn references() {
    let scratch = Scratch::new();
    let items = scratch.write("items.jsonl", ITEMS);
    let args = ["convert", &items, "--references", "FILE"];
    check(&scratch, "a.txt", "a b\nc\n", &args, &[|text| format!("{text}\n\n")]);
}

#[test]
fn a_stray_cr_does_not_shift_the_references() {
    let scratch = Scratch::new();
    let (items, references) = (scratch.write("a.jsonl", ITEMS), scratch.write("b", "b\rc\na\n"));
    assert!(run(&["convert", &items, "--references", &references]).out.contains(r#""b\rc""#));
}

#[test]
fn models() {
    let (scratch, export) = (Scratch::new(), ["model", "export", "FILE", "--format", "weights"]);
    let mem = ":begin :model 2.\n(0) [1 (0) r\tbär] 5e-1\n[1 r t] 2\n:end :model.\n";
    check(&scratch, "a.mem", mem, &export, &[BLANK_LINES]);
    let items = scratch.write("items.jsonl", TREE.replace("BÄR", "t"));
    check(&scratch, "b.mem", mem, &["rank", &items, "--model", "FILE"], &[UPPER_CASE]);
    check(&scratch, "a.weights", &seed("weights/derivation-list"), &export, &[BLANK_LINES]);
    check(&scratch, "b.weights", &seed("weights/lfg-list"), &export, &[BLANK_LINES]);
    check(&scratch, "a.arpa", &seed("arpa/trigrams"), &["lm", "export", "FILE"], &[BLANK_LINES]);
}

#[test]
fn lexicons() {
    let scratch = Scratch::new();
    let (items, model) = (scratch.write("a.jsonl", TREE), scratch.write("m", "7 1 (0) t \"a\""));
    let args = ["rank", &items, "--model", &model, "--lexicon", "FILE"];
    check(&scratch, "a.tdl", TDL, &args, &[BLANK_LINES, UPPER_CASE]);
    check(&scratch, "a.tsv", "a\tt\nbär\tt\n", &args, &[BLANK_LINES, UPPER_CASE]);

    let rank = |table| [&args[..5], &[table]].concat();
    let (plain, swapped) = (scratch.write("p", "a t\nbär t"), scratch.write("s", "t a\nt bär"));
    assert!(run(&rank(&plain)).out.contains("7.000"));
    fails(&rank(&swapped), &["put the entry first"]);
}
