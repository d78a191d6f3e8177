use serde_json::json;

use crate::common::{Scratch, fails, json_lines, run};
use crate::profile::profile;
use crate::{column, convert};

const ITEMS: &str = r#"
{"id": 10, "candidates": [{"string": "a b"}, {"string": "A  b."}, {"string": "B a."}]}
{"id": "20", "candidates": [{"string": "c d ."}, {"string": "d c ."}]}
{"id": 30, "candidates": [{"string": "E.", "gold": false}]}
{"id": 40, "reference": "Own.", "candidates": [{"string": "F."}]}
"#;

#[test]
fn sentences_mark_gold_where_there_are_no_marks() {
    let scratch = Scratch::new();
    let references = scratch.write("refs", "\u{feff}A b.\r\nC, d.\r\nE.\r\n\r\n\r\n");
    let items = convert(&[&scratch.write("items", ITEMS), "--references", &references]);
    assert_eq!(
        column(&items, "gold"),
        json!([[false, true, false], [true, false], [false], [false]])
    );
    assert_eq!([&items[0]["reference"], &items[3]["reference"]], ["A b.", "Own."]);
}

#[test]
fn a_thinned_profile_is_joined_on_its_ids() {
    let scratch = Scratch::new();
    let tables = [
        ("item", "D c.@20\nB a.@10\nUnused.@50\n"),
        ("parse", "1@20\n2@10\n"),
        ("result", "1@5@(gold)@@\n2@0@(unjudged)@@\n"),
        ("preference", "1@1@5\n"),
    ];
    let treebank = profile(&scratch, "p", &tables);
    let items = convert(&[&scratch.write("items", ITEMS), "--references", &treebank]);
    assert_eq!(column(&items[..2], "gold"), json!([[false, false, true], [false, true]]));
    let derivations = items.iter().map(|item| item["reference_derivation"].as_str());
    assert_eq!(derivations.collect::<Vec<_>>(), [None, Some("(gold)"), None, None]);
}

#[test]
fn references_of_other_items_are_refused() {
    let scratch = Scratch::new();
    let items = scratch.write("items", ITEMS);
    let refused = |items: &str, references: &str, expected| {
        fails(&["convert", items, "--references", references], &[expected]);
    };
    refused(
        &items,
        &scratch.write("few", "a\nb\n"),
        "few: it has 2 lines, but there are more items",
    );
    refused(&items, &scratch.write("many", "a\n".repeat(5)), "5 lines, but there are 4 items");
    let other = profile(&scratch, "p", &[("item", "a@1")]);
    refused(&items, &other, "none of its i-ids");
    refused(&scratch.write("out.ace", "A.\n\n"), &other, "no i-id");
    refused("-", "-", "only once");
}

#[test]
fn packed_strings_take_their_gold_from_references() {
    let scratch = Scratch::new();
    let packed = scratch.write("out.packed", "{der|ein} Hund bellt .\n");
    let items = convert(&[&packed, "--references", &scratch.write("refs", "Ein Hund bellt.")]);
    assert_eq!(column(&items, "gold"), json!([[false, true]]));
    fails(&["convert", &packed, "--correct", &packed], &["--correct is for XLE files"]);
}

#[test]
fn empty_lines_are_counted() {
    let scratch = Scratch::new();
    let references = scratch.write("refs", "A b.\n \nE.\n\n\n");
    let notes =
        run(&["convert", &scratch.write("items", ITEMS), "--references", &references]).notes;
    assert!(notes.contains("refs: 2 lines are empty (the first is line 2)"), "{notes}");
}

#[test]
fn only_items_from_gold_readings_are_kept() {
    let scratch = Scratch::new();
    let sentences = ("item", "A.@1\nB.@2\nC.@3\n");
    let readings =
        ("result", "1@0@(a0)@@\n1@1@(a1)@@\n1@2@(a2)@@\n2@0@(b0)@@\n3@0@(c0)@@\n3@1@(c1)@@\n");
    let judged =
        [sentences, ("parse", "1@1\n2@2\n3@3"), readings, ("preference", "1@1@1\n3@1@0\n3@1@1\n")];
    let treebank = profile(&scratch, "gold", &judged);
    let results: String = (1..=6).map(|parse| format!("{parse}@0@@from {parse}@\n")).collect();
    let tables = [sentences, ("parse", "1@1\n2@1\n3@1\n4@2\n5@3\n6@3"), ("result", &results)];
    let generated = profile(&scratch, "out", &tables);

    let printed = run(&["convert", &generated, "--references", &treebank]);
    let items = json_lines(&printed.out);
    assert_eq!(column(&items, "string"), json!([["from 2"], ["from 5"], ["from 6"]]));
    let derivations: Vec<_> = items.iter().map(|item| &item["reference_derivation"]).collect();
    assert_eq!(derivations, ["(a1)", "(c0)", "(c1)"]);
    assert!(printed.notes.contains("3 items were generated from readings that are not gold"));

    let unjudged = profile(&scratch, "unjudged", &judged[..3]);
    for references in [&["--references", &unjudged][..], &[]] {
        let label = ["treebank", "label", &generated, "-o", "-", "--keep-all"];
        let notes = run(&[&label, references].concat()).notes;
        assert!(notes.contains("5 items come from one of several readings"), "{notes}");
    }
}

#[test]
fn an_empty_line_among_packed_strings_keeps_its_place() {
    let scratch = Scratch::new();
    let packed = scratch.write("out.packed", "\nA.\n\n\nB.\n\n\n");
    let items = convert(&[&packed]);
    assert_eq!(column(&items, "string"), json!([[], ["A."], [], [], ["B."], [], []]));
    assert_eq!(items.iter().map(|item| &item["id"]).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7]);
    let references = scratch.write("refs", "a\n".repeat(6));
    assert_eq!(convert(&[&packed, "--references", &references]).len(), 6);
}

#[test]
fn an_item_s_own_reference_marks_gold_unless_it_has_marks() {
    let scratch = Scratch::new();
    let list = json!([{"string": "Sam let in us."}, {"string": "Sam let us in."}]);
    let reference = "sam let us in";
    let items = [
        json!({"reference": reference, "candidates": list}),
        json!({"reference": reference, "candidates": list, "nbest": true}),
        json!({"reference": reference, "candidates": [{"string": reference, "gold": false}]}),
    ];
    let lines = items.map(|item| format!("{item}\n"));
    let marks = column(&convert(&[&scratch.write("all.jsonl", lines.concat())]), "gold");
    assert_eq!(marks, json!([[false, true], [null, null], [false]]));

    let (first, model) = (scratch.write("first.jsonl", &lines[0]), scratch.path("model"));
    let other = scratch.write("other", "Sam let in us.\n");
    assert_eq!(column(&convert(&[&first, "--references", &other]), "gold"), json!([[true, false]]));
    run(&["train", &first, "--variance", "1", "-o", &model]);
    assert_eq!(run(&["rank", &first, "--model", &model, "--best"]).out, "Sam let us in.\n");
}
