//! Forests in JSON Lines, and what each command does with them.

use serde_json::{Value, json};

use crate::common::{Scratch, assert_close, fails, json_lines, project, run, run_on, shared};
use crate::{column, convert};

const STRINGS: [&str; 3] =
    ["Dogs chase cats often.", "Dogs often chase cats.", "Often dogs chase cats."];

fn example() -> String {
    project("examples/forest.jsonl")
}

/// Runs a command on the example, with weights that give its trees 3, 2, 1 and 0.
fn on_example(command: &str, options: &[&str]) -> String {
    let scratch = Scratch::new();
    let weights = "3 1 (0) adjh_i av_-_i-vp-x_le hcomp\n2 1 (0) hcomp adjh_i bare_np\n\
                   1 1 (0) adjh_s av_-_i-vp-x_le subjh\n";
    let model = scratch.write("weights", weights);
    run(&[&[command, &example(), "--model", &model], options].concat()).out
}

#[test]
fn convert_unpacks_with_gold_from_the_reference() {
    let items = convert(&[&example()]);
    let (strings, marks) = (column(&items, "string"), column(&items, "gold"));
    let pairs = strings[0].as_array().unwrap().iter().zip(marks[0].as_array().unwrap());
    let mut found: Vec<_> = pairs.map(|(it, gold)| (it.as_str().unwrap(), gold == true)).collect();
    found.sort_unstable();
    let [last, middle, first] = STRINGS;
    assert_eq!(found, [(last, false), (middle, true), (middle, true), (first, false)]);

    let scratch = Scratch::new();
    let items = convert(&[&example(), "--references", &scratch.write("references", first)]);
    let candidates = items[0]["candidates"].as_array().unwrap();
    assert!(candidates.iter().all(|it| (it["gold"] == true) == (it["string"] == first)));
}

#[test]
fn null_is_absent_and_other_keys_are_kept() {
    let word = json!({"surface": "a", "rule": null, "daughters": null, "edge": 7});
    let lines = [
        json!({"candidates": null, "trees": 1, "forest": [[word], [{"daughters": [0.0]}]]}),
        json!({"candidates": [{"string": "b"}], "forest": null}),
        json!({"forest": []}),
    ];
    let items = json_lines(&run_on(&["convert"], lines.map(|it| it.to_string()).join("\n")).out);
    assert_eq!(column(&items, "string"), json!([["a"], ["b"], []]));
    assert_eq!(items[0]["trees"], 1);
}

#[test]
fn a_misspelt_key_of_a_word_gets_a_warning() {
    let notes = run_on(&["convert"], r#"{"forest": [[{"form": "A", "surfce": "a"}]]}"#).notes;
    assert!(notes.contains(r#""surfce" is ignored; is it "surface"?"#), "{notes}");
}

#[test]
fn an_error_names_the_node_and_the_alternative() {
    let scratch = Scratch::new();
    for (second_node, expected) in [
        ("[]", "node 1"),
        (r#"{"daughters": [0]}"#, "node 1: bad JSON"),
        (r#"[{"daughters": [0]}, {"daughters": [1]}]"#, "node 1, alternative 1"),
        (r#"[{"daughters": [0]}, {"daughters": [7]}]"#, "node 1, alternative 1"),
        (r#"[{"daughters": [0]}, {"daughters": [-1]}]"#, "node 1, alternative 1: bad JSON"),
        (r#"[{"daughters": [0], "form": "a"}]"#, "node 1, alternative 0: bad JSON"),
        (r#"[{"rule": "r"}]"#, "node 1, alternative 0"),
        (r#"[{"dauhgters": [0]}]"#, r#"is it "daughters"?"#),
    ] {
        let line = format!(r#"{{"id": "q", "forest": [[{{"form": "a"}}], {second_node}]}}"#);
        let file = scratch.write("bad.jsonl", format!("\n{line}\n"));
        fails(&["convert", &file], &["bad.jsonl, line 2, item q", expected]);
    }
    let both = r#"{"candidates": [{"string": "a"}], "forest": [[{"form": "a"}]]}"#;
    fails(&["convert", &scratch.write("both.jsonl", both)], &["both"]);
}

#[test]
fn rank_says_what_its_probabilities_are_among() {
    let expected = "dogs: 4 trees; the best 2, and probabilities among these\n   \
                    1   73.1%     3.000  Dogs often chase cats.\n   \
                    2   26.9%     2.000  Dogs often chase cats.\n\n";
    assert_eq!(on_example("rank", &["--top", "2"]), expected);
    assert!(on_example("rank", &[]).starts_with("dogs: 4 trees\n   1   64.4%"));
    assert_eq!(on_example("rank", &["--best"]), "Dogs often chase cats.\n");
}

#[test]
fn json_has_each_tree_with_its_alternatives() {
    let ranked = json_lines(&on_example("rank", &["--json", "--distinct", "--top", "2"])).remove(0);
    assert_eq!((&ranked["order"], &ranked["scores"]), (&json!([0, 1]), &json!([3.0, 1.0])));
    assert_eq!(
        (&ranked["trees"], &ranked["probabilities_among"]),
        (&json!(4), &json!("candidates"))
    );
    assert_close(ranked["probabilities"][0].as_f64().unwrap(), 0.8808, 1e-4);
    let second = &ranked["candidates"][1];
    assert_eq!(second["string"], STRINGS[2]);
    let root = second["subtrees"].as_array().unwrap().last().unwrap();
    assert_eq!((&root["node"], &root["alternative"]), (&json!(20), &json!(1)));
    let start = format!("({} adjh_s ", root["id"]);
    assert!(second["derivation"].as_str().unwrap().starts_with(&start), "{second}");
}

#[test]
fn a_list_too_can_show_each_string_once() {
    let scratch = Scratch::new();
    let weights = scratch.write("weights", "1 word-ngrams \"b\"\n");
    let args = ["rank", "--format", "lines", "--model", &weights, "--distinct", "--json"];
    assert_eq!(json_lines(&run_on(&args, "a\nb\nb\na\n").out)[0]["order"], json!([1, 0]));
}

#[test]
fn explain_compares_the_best_two() {
    for (options, runner_up) in [(&["--json"][..], 2.0), (&["--json", "--distinct"], 1.0)] {
        let explained = json_lines(&on_example("explain", options)).remove(0);
        assert_eq!(explained["winner"]["score"], 3.0);
        assert_eq!(explained["runner_up"]["score"], runner_up);
    }
}

#[test]
fn other_commands_see_the_unpacked_trees() {
    let scratch = Scratch::new();
    let unpacked = scratch.write("unpacked.jsonl", run(&["convert", &example()]).out);
    let results = |items: &str| {
        let model = scratch.path("model");
        run(&["train", items, "--variance", "1", "-o", &model]);
        let weights = run(&["model", "export", &model]).out;
        let measures = run(&["eval", items, "--model", &model]).out;
        (weights, measures, run(&["treebank", "stats", items]).out)
    };
    assert_eq!(results(&example()), results(&unpacked));
}

#[test]
fn the_best_trees_are_not_taken_for_a_ranking_of_the_unpacked_ones() {
    let scratch = Scratch::new();
    let ranked = scratch.write("ranked.jsonl", on_example("rank", &["--json"]));
    fails(
        &["eval", &example(), "--ranked", &ranked],
        &["ranked.jsonl, line 1", "realrank convert"],
    );
}

#[test]
fn a_forest_beyond_the_limit_is_searched_and_never_unpacked() {
    let scratch = Scratch::new();
    let forest = json!([[{"form": "a"}, {"form": "b"}], [{"daughters": vec![0; 70]}]]);
    let items = scratch.write("large.jsonl", json!({"forest": forest}).to_string());
    let model = scratch.write("weights", "1 word-ngrams \"b\"\n");
    let printed = run(&["rank", &items, "--model", &model]).out;
    assert!(printed.starts_with("1: 1.18e21 trees; the best 10,"), "{printed}");
    assert!(run(&["explain", &items, "--model", &model]).out.contains("69.000"));
    for args in [&["convert", &items][..], &["compare", &items, "-s", "decoder", "-s", "starter"]] {
        fails(args, &["large.jsonl, line 1, item 1", "1000000"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_charts_hold_their_valid_sentences_and_rank_as_their_trees_do() {
    let file = shared("forests/generation.jsonl.xz");
    let unpacked = run(&["convert", &file]).out;
    let as_lists = json_lines(&run_on(&["rank", "--json"], &unpacked).out);
    let as_forests = json_lines(&run(&["rank", &file, "--json", "--top", "50"]).out);
    assert_eq!((as_lists.len(), as_forests.len()), (122, 122));
    for ((item, list), forest) in json_lines(&unpacked).iter().zip(as_lists).zip(as_forests) {
        let strings = |key: &str| item[key].as_array().unwrap().iter().map(|it| &it["string"]);
        assert!(strings("valid").all(|valid| strings("candidates").any(|it| it == valid)));
        assert_eq!(forest["trees"], item["trees"]);
        let order = list["order"].as_array().unwrap().iter().take(50);
        let scores = order.map(|index| list["scores"][index.as_u64().unwrap() as usize].clone());
        assert_eq!(forest["scores"], scores.collect::<Value>());
    }
}

#[test]
fn nodes_that_are_in_no_tree_are_named_once() {
    let word = |surface| json!([{"surface": surface}]);
    let item = json!({"forest": [word("owls"), word("hoot"), [{"daughters": [0, 1]}], word("!")]});
    for command in ["rank", "convert"] {
        let notes = run_on(&[command], format!("{item}\n{item}\n")).notes;
        let expected = "node 2 and 2 more are in no tree: the forest's root is its last node, 3";
        assert_eq!(notes.matches(expected).count(), 1, "{notes}");
    }
    assert_eq!(run(&["convert", &example()]).notes, "");
}

#[test]
fn an_alternative_cannot_have_a_candidate_s_numbers() {
    let scratch = Scratch::new();
    for (key, value) in [("base", json!(-2)), ("features", json!({"x": 1})), ("gold", json!(true))]
    {
        let item = json!({"forest": [[{"surface": "a", key: null}, {"surface": "b", key: value}]]});
        let file = scratch.write("forest.jsonl", item.to_string());
        fails(&["rank", &file], &["node 0, alternative 1", &format!("can have {key:?}")]);
    }
}
