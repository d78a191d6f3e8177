//! A neural model over the search of a forest.

use realrank::lfg::packed_string;
use realrank::{Ranker, WarningLog};
use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, run_on};
use crate::lists::of_strings;
use crate::tiny::{Tiny, borrowed};

#[test]
fn a_forest_gives_the_best_strings_of_its_list_each_once() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let words = |words: &[&str]| Value::from_iter(words.iter().map(|it| json!({"surface": it})));
    let nodes = [words(&["the", "a", "the"]), words(&["dog", "cat", "dog"])];
    let forest = json!({"forest": [nodes[0], nodes[1], [{"daughters": [0, 1]}]]}).to_string();
    let rank = |item: &str, options: &[&str]| {
        let ranker = ["--model", "starter", "--neural", &tiny, "--top", "3"];
        run_on(&[&["rank"][..], &ranker, options].concat(), item).out
    };
    assert!(rank(&forest, &[]).contains("9 trees; the best 3 with different strings"));

    let list = run_on(&["convert"], &forest).out;
    let listed = json_lines(&rank(&list, &["--json", "--distinct"])).remove(0);
    let best = listed["order"].as_array().unwrap().iter();
    let scores = best.map(|index| listed["scores"][index.as_u64().unwrap() as usize].clone());
    assert_eq!(json_lines(&rank(&forest, &["--json"]))[0]["scores"], Value::from_iter(scores));
}

fn alone() -> Ranker {
    Ranker::builder().neural(Tiny::llama().open()).build().unwrap()
}

#[test]
fn alone_it_ranks_a_small_forest_in_any_language_as_a_list() {
    let (ranker, packed) = (alone(), "{ heute schneit | schneit heute } ".repeat(6) + ".");
    let strings = packed_string::expand(&packed).unwrap();
    let listed = ranker.rank(&of_strings(&borrowed(&strings))).unwrap();
    let best = ranker.best(&packed_string::forest(&packed).unwrap(), 1).unwrap();
    assert_eq!(best.trees[0].string, strings[listed.order[0]]);
    assert_eq!(WarningLog::new(&ranker).add(&best), []);
}

#[test]
fn alone_it_offers_no_trees_one_by_one() {
    let forest = packed_string::forest("{ it is | is it }").unwrap();
    let message = alone().search(&forest, false).unwrap_err().to_string();
    assert!(message.contains("ask for the best") && message.contains("`lm`"), "{message}");
}
