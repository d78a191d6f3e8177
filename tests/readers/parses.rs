//! Parse treebanks: gold among parses, and the forests of the table `edge`.

use std::collections::BTreeSet;

use realrank::data::Item;
use realrank::formats::profile::read_items;
use serde_json::{Value, json};

use crate::common::{Scratch, fails, json_lines, run, run_on, shared};
use crate::profile::{RELATIONS, profile};
use crate::{column, convert, read};

const EDGE_RELATION: &str = "
edge:
  e-id :integer :key
  parse-id :integer :key
  e-label :string
  e-type :integer
  e-status :integer
  e-start :integer
  e-end :integer
  e-score :string
  e-daughters :string
  e-parents :string
  e-alternates :string
";

/// What ACE records with the grammar in `tests/ace`.
const EDGES: &str = r#"28@1@root@4@1@0@4@@(27)@@
27@1@subject-verb@3@1@0@4@@(5 26)@@
5@1@dogs_n@1@1@0@1@@(1)@@
26@1@verb-adverb@3@1@1@4@@(21 8)@@(23)
23@1@adverb-verb@3@5@1@4@@(6 22)@@
6@1@often_a@1@1@1@2@@(2)@@
22@1@verb-adverb@3@1@2@4@@(7 8)@@
7@1@bark_v@1@1@2@3@@(3)@@
8@1@loudly_a@1@1@3@4@@(4)@@
21@1@adverb-verb@3@1@1@3@@(6 7)@@
1@1@token [ +FROM "0" +TO "4" +FORM "dogs" ]@0@0@0@1@@@@
2@1@token [ +FROM "5" +TO "10" +FORM "often" ]@0@0@1@2@@@@
3@1@token [ +FROM "11" +TO "15" +FORM "bark" ]@0@0@2@3@@@@
4@1@token [ +FROM "16" +TO "22" +FORM "loudly" ]@0@0@3@4@@@@
"#;
const SENTENCE: &str = "Dogs often bark loudly.";

/// The two parses of [`SENTENCE`].
fn parses() -> [String; 2] {
    let [dogs, often, bark, loudly] = ["dogs_n", "often_a", "bark_v", "loudly_a"]
        .map(|entry| format!("(0 {entry} 0 0 1 (\"{}\"))", entry.split('_').next().unwrap()));
    let verbs = [
        format!("(0 verb-adverb 0 1 4 (0 adverb-verb 0 1 3 {often} {bark}) {loudly})"),
        format!("(0 adverb-verb 0 1 4 {often} (0 verb-adverb 0 2 4 {bark} {loudly}))"),
    ];
    verbs.map(|verb| format!("(0 subject-verb 0 0 4 {dogs} {verb})"))
}

/// A profile of one sentence, whose `result` has only the `gold` tree, as FFTB leaves it.
fn full_forest(scratch: &Scratch, edges: &str, gold: Option<&str>) -> String {
    let result = gold.map_or(String::new(), |tree| format!("1@0@{tree}@@\n"));
    let tables = [
        ("relations", &*format!("{RELATIONS}{EDGE_RELATION}")),
        ("item", &format!("{SENTENCE}@10\n")),
        ("parse", "1@10\n"),
        ("edge", edges),
        ("result", &result),
        ("preference", if gold.is_some() { "1@1@0\n" } else { "" }),
    ];
    profile(scratch, "forest", &tables)
}

/// A derivation without its numbers.
fn labels(derivation: &Value) -> String {
    derivation.as_str().unwrap().replace(|it: char| it.is_ascii_digit() || " -".contains(it), "")
}

fn exact_match(arguments: &[&str]) -> Value {
    let results = run(&[&["eval", "--json"], arguments].concat()).out;
    serde_json::from_str::<Value>(&results).unwrap()["exact_match"].take()
}

#[test]
fn among_parses_only_the_treebanks_tree_is_gold() {
    let [first, second] = parses();
    let reference =
        format!("(root {})", second.replace("dogs_n", "dogs_n@noun").replace("\"d", "\"D"));
    let candidates = [first, second].map(|tree| json!({"string": SENTENCE, "derivation": tree}));
    let item =
        json!({"reference": SENTENCE, "reference_derivation": reference, "candidates": candidates});
    for command in [&["treebank", "label", "-", "-o", "-"][..], &["convert", "-"]] {
        let items = json_lines(&run_on(command, item.to_string()).out);
        assert_eq!(column(&items, "gold"), json!([[false, true]]), "{command:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_parses_are_labelled_as_their_treebank_marks_them() {
    let marked = convert(&[&shared("languages/mandarin-parses.jsonl.xz")]);
    let unmarked = String::from_iter(marked.iter().map(|item| format!("{item}\n")))
        .replace("\"gold\":true", "\"gold\":null")
        .replace("\"gold\":false", "\"gold\":null");
    let labelled = run_on(&["treebank", "label", "-", "-o", "-", "--keep-all"], unmarked);
    assert_eq!(column(&json_lines(&labelled.out), "gold"), column(&marked, "gold"));
}

#[test]
fn edges_are_a_forest_in_which_the_recorded_tree_is_gold() {
    let (scratch, parses) = (Scratch::new(), parses());
    for gold in &parses {
        let path = full_forest(&scratch, EDGES, Some(gold));
        let items = convert(&[&path]);
        let found = items[0]["candidates"].as_array().unwrap().iter();
        let found = found.map(|it| (labels(&it["derivation"]), it["gold"] == true));
        let expected = parses.iter().map(|tree| (labels(&json!(tree)), tree == gold));
        assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected));
        assert_eq!(column(&items, "string"), json!([[SENTENCE, SENTENCE]]));

        let model = scratch.path("model");
        run(&["train", &path, "--by-entry", "--variance", "1", "-o", &model]);
        assert_eq!(exact_match(&[&path, "--model", &model]), 100.0);
    }
    let unjudged = convert(&[&full_forest(&scratch, EDGES, None)]);
    assert_eq!(column(&unjudged, "gold"), json!([[false, false]]));
}

#[test]
#[ignore = "needs ../shared"]
fn each_gold_tree_of_a_real_treebank_is_once_in_its_forest() {
    let path = shared("delphin/indra/profiles/mrs-fftb");
    let results = read_items(path.as_ref(), Default::default(), Default::default()).unwrap();
    let (results, forests) = (Vec::from_iter(results.map(Result::unwrap)), read(&path).unwrap());
    let gold = |item: &Item| item.candidates.iter().filter(|candidate| candidate.gold).count();
    assert!(forests.iter().map(gold).eq(results.iter().map(gold)));
    assert!(forests.iter().any(|item| item.has_gold() && item.candidates.len() > 10));
}

#[test]
fn a_treebanks_forest_of_billions_of_trees_is_trained_on_and_searched() {
    let (mut edges, mut gold) = (String::new(), String::new());
    for word in 0..40 {
        let [token, good, bad, phrase] = [1, 2, 3, 4].map(|offset| 10 * word + offset);
        let before = if word == 0 { String::new() } else { format!("{} ", phrase - 10) };
        edges += &format!(
            "{token}@1@w@0@0@{word}@0@@@@\n{bad}@1@bad@1@1@{word}@0@@({token})@@({good})\n\
             {good}@1@good@1@5@{word}@0@@({token})@@\n{phrase}@1@rule@3@1@0@0@@({before}{bad})@@\n"
        );
        gold = format!("(0 rule 0 0 1 {gold} (0 good 0 0 1 (\"w\")))");
    }
    let scratch = Scratch::new();
    let path = full_forest(&scratch, &(edges + "999@1@root@4@1@0@40@@(394)@@\n"), Some(&gold));
    let model = scratch.path("model");
    let notes = run(&["train", &path, "--by-entry", "--variance", "1", "-o", &model]).notes;
    assert!(notes.contains("1 forests stand as their gold tree and 1000 random ones"), "{notes}");
    assert_eq!(exact_match(&[&path, "--model", &model]), 100.0);
    let wrong = scratch.write("wrong", "1 1 (0) rule bad\n");
    let lexicon = scratch.write("lexicon", "good good\nbad bad\n");
    assert_eq!(exact_match(&[&path, "--model", &wrong, "--lexicon", &lexicon]), 0.0);
}

#[test]
fn broken_edges_are_named() {
    for (whole, broken, cause) in [
        ("(5 26)", "(5 99)", "item 10: edge 99 is not in the table"),
        ("(5 26)", "(5 x)", "expected a list of edges"),
        ("5@1@dogs_n", "5@2@dogs_n", "parse-id 2 is not in the table"),
    ] {
        let scratch = Scratch::new();
        fails(&["convert", &full_forest(&scratch, &EDGES.replace(whole, broken), None)], &[cause]);
    }
}

#[test]
fn a_forest_in_aces_output_is_refused_by_name() {
    let scratch = Scratch::new();
    for (output, option) in [
        ("root 28 0 4 27 root\n(27 subject-verb 0 4 1 3 [] (5,26))\n\n\n", "ACE's -O"),
        ("(:ntokens . 4) (:chart . ( ((:e-id . 28)))) (:readings . 1)\n\n\n", "--itsdb-forest"),
    ] {
        fails(&["convert", &scratch.write("forest.ace", output)], &[option, "--full-forest"]);
    }
}
