use serde_json::{Value, json};

use crate::column;
use crate::common::{Printed, Scratch, fails, json_lines, run, run_on, shared};
use crate::profile::profile;

fn tree(entries: [&str; 2]) -> String {
    let [first, second] = entries.map(|entry| format!("(1 {entry} 0 0 1 (\"x\"))"));
    format!("(3 rule 0 0 2 {first} {second})")
}

/// An item whose reference is "A b." with the entries `original`.
fn item(original: [&str; 2], candidates: &[(&str, [&str; 2])]) -> Value {
    let candidates =
        candidates.iter().map(|&(s, entries)| json!({"string": s, "derivation": tree(entries)}));
    json!({"reference": "A b.", "reference_derivation": format!("(root {})", tree(original)),
        "candidates": candidates.collect::<Vec<_>>()})
}

fn label(options: &[&str]) -> Printed {
    let (same, other, reversed) =
        (("A bee", ["a", "b"]), ("“a, B”", ["a", "b2"]), ("B a.", ["b", "a"]));
    let items = [
        item(["A@type", "B"], &[same, other, reversed]),
        item(["a", "generic"], &[same, other, reversed]),
        item(["a", "generic"], &[same, reversed]),
        item(["a", "b"], &[same, same]),
        item(["a", "b"], &[same]),
        item(["a", "b"], &[]),
    ];
    let input: String = items.iter().map(|item| format!("{item}\n")).collect();
    run_on(&[&["treebank", "label", "-", "-o", "-"], options].concat(), input)
}

fn gold(printed: &Printed) -> Value {
    column(&json_lines(&printed.out), "gold")
}

#[test]
fn entries_decide_and_the_string_is_the_fallback() {
    let printed = label(&[]);
    assert_eq!(gold(&printed), json!([[true, false, false], [false, true, false]]));
    for expected in [
        "matched 3 items by lexical entries and 1 by string",
        "blocked a match: generic (2)\n",
        "kept 2 items with 6 candidates, 2 of them gold",
        "dropped 4 items: 1 with no candidates, 1 with one candidate, 1 with no gold, 1 with nothing",
    ] {
        assert!(printed.notes.contains(expected), "{}", printed.notes);
    }
    assert_eq!(gold(&label(&["--by", "entries"])), json!([[true, false, false]]));
    assert_eq!(
        gold(&label(&["--by", "string"])),
        json!([[false, true, false], [false, true, false]])
    );
}

#[test]
fn stats_count_by_bin() {
    let table = run_on(&["treebank", "stats", "-"], label(&["--keep-all"]).out).out;
    let rows =
        table.lines().skip(1).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
    let expected = [
        "0-1 2 4 2.0 1 0.5 1 0.5 50.0",
        "2-4 4 8 2.0 10 2.5 4 1.0 41.7",
        "all 6 12 2.0 11 1.8 5 0.8 44.4",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn a_parse_treebank_keeps_its_marks() {
    let scratch = Scratch::new();
    let tables = [
        ("item", "A.@1"),
        ("parse", "1@1"),
        ("result", "1@0@(a)@@\n1@1@(b)@@"),
        ("preference", "1@1@1"),
    ];
    let printed = run(&["treebank", "label", &profile(&scratch, "p", &tables), "-o", "-"]);
    assert_eq!(gold(&printed), json!([[false, true]]));
}

#[test]
fn useless_input_is_explained_and_the_earlier_output_stays() {
    let scratch = Scratch::new();
    let output = scratch.write("out.jsonl", "earlier");
    let tables =
        [("item", "A.@1"), ("parse", "1@1"), ("result", "1@5@(a)@@"), ("preference", "1@1@5")];
    let unreferenced = r#"{"candidates": [{"string": "a"}, {"string": "b"}]}"#;
    let unmatched = item(["a", "b"], &[("c", ["c", "c"]), ("d", ["d", "d"])]).to_string();
    for (input, expected) in [
        (profile(&scratch, "thin", &tables), "To rank parses, parse again"),
        (scratch.write("a", unreferenced), "--references"),
        (scratch.write("b", &unmatched), "no item with a choice has a gold candidate"),
        (scratch.write("c", unmatched.replace("(1 d 0", "((1 d 0")), "line 1, item 1, candidate 1"),
        (scratch.write("d", ""), "there are no items"),
    ] {
        fails(&["treebank", "label", &input, "-o", &output], &[expected]);
        assert_eq!(std::fs::read_to_string(&output).unwrap(), "earlier");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_generator_output_is_labelled_alike_from_items_and_from_profiles() {
    let [items, generated, references] =
        ["unlabelled.jsonl.xz", "profile-generated", "profile-references"]
            .map(|name| shared(&format!("erg-generation/{name}")));
    let from_items = run(&["treebank", "label", &items, "-o", "-"]);
    let from_profiles =
        run(&["treebank", "label", &generated, "--references", &references, "-o", "-"]);
    assert_eq!(gold(&from_items), gold(&from_profiles));
    for expected in [
        "kept 134 items with 2777 candidates, 182 of them gold",
        "35 with one candidate, 36 with no gold, 10 with nothing but gold",
    ] {
        assert!(from_items.notes.contains(expected) && from_profiles.notes.contains(expected));
    }
}

#[test]
fn a_root_inside_the_reference_tree_is_looked_through() {
    let mut item = item(["a", "b"], &[("x", ["b", "a"]), ("y", ["a", "b"])]);
    item["reference_derivation"] =
        json!(r#"(3 hspec 0 0 2 (1 a 0 0 1 ("a")) (root_frag (2 b 0 1 2 ("b"))))"#);
    let printed = run_on(&["treebank", "label", "-", "-o", "-"], item.to_string());
    assert_eq!(gold(&printed), json!([[false, true]]));
}
