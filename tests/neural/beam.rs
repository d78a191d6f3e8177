//! Beam search through forests that have more strings than are rescored.

use std::collections::BTreeSet;
use std::time::Instant;

use realrank::{ErrorKind, Exactness, Forest, Ranker, RankerBuilder, Ranking};

use crate::common::{Scratch, assert_close, json_lines, run_on};
use crate::lists::of_strings;
use crate::tiny::{Tiny, borrowed};

const CHOICES: &str = "{he|we|it} {ran|s{at|ew}} {in|on|at} {my|no} {car|bed|box}.";

fn neural() -> RankerBuilder {
    Ranker::builder().neural(Tiny::llama().open())
}

fn template(text: &str) -> Forest {
    Forest::from_template(text, &[]).unwrap()
}

/// Every string of the forest, ranked with no shortcut.
fn in_full(ranker: RankerBuilder, forest: &Forest, context: &str) -> (Vec<String>, Ranking) {
    let strings = BTreeSet::from_iter(forest.unpack().unwrap().map(|tree| tree.string));
    let ranker = ranker.neural_best(strings.len()).neural_margin(f64::INFINITY).build().unwrap();
    let strings = Vec::from_iter(strings);
    let ranking = ranker.in_context(context).rank(&of_strings(&borrowed(&strings))).unwrap();
    (strings, ranking)
}

#[test]
fn it_finds_the_best_of_all_strings_where_the_first_stage_s_best_lack_it() {
    let (forest, cascade) = (template(CHOICES), || neural().starter().neural_weight(30.0));
    let mut winners = BTreeSet::new();
    for context in ["", "Who?"] {
        let (strings, all) = in_full(cascade(), &forest, context);
        let ranker = cascade().neural_margin(f64::INFINITY).build().unwrap().in_context(context);
        let listed = ranker.rank(&of_strings(&borrowed(&strings))).unwrap();
        assert_ne!(listed.order[0], all.order[0]);
        let found = ranker.best(&forest, 3).unwrap();
        assert_eq!(found.trees[0].string, strings[all.order[0]]);
        assert_eq!(found.exactness(0), Exactness::Beam);
        for (tree, &score) in found.trees.iter().zip(&found.scores) {
            assert_close(score, all.scores[strings.binary_search(&tree.string).unwrap()], 1e-9);
        }
        winners.insert(found.scores[0].to_bits());
    }
    assert_eq!(winners.len(), 2);
}

#[test]
fn alone_it_searches_any_language_and_the_winner_is_the_same_for_every_top() {
    let (ranker, forest) = (neural().build().unwrap(), template(&"{雨|雪}{だ|か}".repeat(6)));
    let (one, many) = (ranker.best(&forest, 1).unwrap(), ranker.best(&forest, 20).unwrap());
    assert_eq!((&one.trees[0].string, one.scores[0]), (&many.trees[0].string, many.scores[0]));
    assert_eq!(BTreeSet::from_iter(many.trees.iter().map(|tree| &tree.string)).len(), 20);
    assert_eq!([0, 19].map(|it| many.exactness(it)), [Exactness::Beam, Exactness::BelowCut]);
    let chance = forest.unpack().unwrap().step_by(100).map(|tree| tree.string);
    let chance = ranker.rank(&of_strings(&borrowed(&Vec::from_iter(chance)))).unwrap();
    assert!(one.scores[0] >= chance.scores[chance.order[0]]);
}

#[test]
fn the_limit_and_the_deadline_bound_it() {
    let forest = template(&"{aaaaaaaaaaaaaaaa|bbbbbbbbbbbbbbbb}".repeat(11));
    let limited = || neural().search_limit(40_000).build().unwrap();
    assert!(limited().best(&template(&"{a|b}".repeat(11)), 1).is_ok());
    assert_eq!(limited().best(&forest, 1).unwrap_err().kind(), ErrorKind::Limit);
    let late = neural().build().unwrap().with_deadline(Instant::now());
    assert_eq!(late.best(&forest, 1).unwrap_err().kind(), ErrorKind::TimedOut);
}

#[test]
fn a_text_beyond_the_window_is_refused_before_it_starts() {
    let forest = template(&"{aaaaaaaaaaaaaaaa|bbbbbbbbbbbbbbbb}".repeat(100));
    // A beam would reach this limit long before the window's end.
    let error = neural().search_limit(40_000).build().unwrap().best(&forest, 1).unwrap_err();
    assert!(error.to_string().contains("the neural model's window has room"), "{error}");
}

#[test]
fn the_command_says_so_and_explains_the_winner() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let run = |command: &[&str]| {
        run_on(
            &[command, &["--format", "template", "--neural", &tiny]].concat(),
            "{a|b}".repeat(11),
        )
        .out
    };
    assert!(run(&["rank"]).contains("that a beam search found"));
    let ranked = json_lines(&run(&["rank", "--json"])).remove(0);
    assert_eq!(ranked["exactness"][0], "beam");
    assert_eq!(json_lines(&run(&["explain", "--json"]))[0]["winner"]["score"], ranked["scores"][0]);
}
