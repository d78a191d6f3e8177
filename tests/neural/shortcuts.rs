//! What the second stage leaves out: strings beyond the margin, and the rest of those that have lost.

use std::io::{BufRead, BufReader, Write};

use realrank::Exactness::{BelowCut, Estimated, Exact};
use realrank::{Input, Ranker};
use serde_json::json;

use crate::common::{Scratch, assert_close, command, fails, hiking_items, json_lines, run, run_on};
use crate::lists::{ESTIMATED, List, by_feature, explained, of_strings};
use crate::tiny::{CONTEXT, Tiny, borrowed};

/// Every choice of one word for each place, in no language, before an ending that all share.
fn combinations(places: usize) -> Vec<String> {
    let mut strings = vec![String::new()];
    for _ in 0..places {
        let longer =
            |start: &String| ["zq ", "xvk ", "qqjw ", "kxzvj "].map(|it| start.clone() + it);
        strings = strings.iter().flat_map(longer).collect();
    }
    strings.into_iter().map(|start| start + "vvz wwq jjx.").collect()
}

#[test]
fn only_strings_within_the_margin_pass_and_the_others_come_no_nearer() {
    let neural = Tiny::llama().open();
    let ranker = by_feature().neural(neural.clone()).neural_weight(0.01).neural_margin(3.0);
    let list = List::new(&["One.", "Two.", "Six."], &[0.0, -3.0, -30.0]);
    let (ranking, names) = explained(&ranker.build().unwrap(), &list.candidates());
    assert_eq!(ranking.scores[1], -3.0 + 0.01 * neural.ln_probs(&["Two."]).unwrap()[0]);
    assert_close(ranking.scores[0] - ranking.scores[2], 30.0, 1e-9);
    assert_eq!(names[2], ["feature x", "below the cut"]);
}

#[test]
fn a_string_without_a_rival_needs_no_neural_model_unless_it_is_scored_alone() {
    let neural = Tiny::llama().open();
    let ranker = by_feature().neural(neural.clone()).build().unwrap();
    // The neural model would refuse it.
    let too_long = "a".repeat(CONTEXT);
    let list = List::new(&[&too_long, "Two.", &too_long], &[9.0, 2.0, 8.0]);
    let (ranking, names) = explained(&ranker, &list.candidates());
    assert_eq!(ranking.scores, [9.0, 2.0, 8.0]);
    assert_eq!([0, 1, 2].map(|it| ranking.exactness(it)), [Exact, BelowCut, Exact]);
    assert!(names.iter().all(|names| names == &["feature x"]));

    let lone = list.candidates()[1];
    let in_full = 2.0 + neural.ln_probs(&["Two."]).unwrap()[0];
    assert_eq!(ranker.rank(&[lone]).unwrap().scores, [2.0]);
    assert_eq!(ranker.score(&lone).unwrap(), in_full);
    let without_shortcuts = by_feature().neural(neural).neural_margin(f64::INFINITY);
    assert_eq!(without_shortcuts.build().unwrap().rank(&[lone]).unwrap().scores, [in_full]);
}

#[test]
fn the_default_margin_follows_the_weight() {
    let (neural, list) = (Tiny::llama().open(), List::new(&["One.", "Two."], &[9.0, 1.0]));
    let is_rescored = |weight| {
        let ranker = by_feature().neural(neural.clone()).neural_weight(weight).build().unwrap();
        ranker.rank(&list.candidates()).unwrap().scores != [9.0, 1.0]
    };
    assert!(!is_rescored(1.0) && is_rescored(2.0));
}

#[test]
fn a_margin_is_a_number_from_zero_and_needs_a_neural_model() {
    let scratch = Scratch::new();
    let [tiny, items] = [scratch.path("tiny"), scratch.write("items", hiking_items(1))];
    Tiny::llama().write(&tiny);
    for wrong in ["-1", "nan", "wide"] {
        fails(&["rank", &items, "--neural", &tiny, "--neural-margin", wrong], &["--neural-margin"]);
    }
    fails(&["rank", &items, "--neural-margin", "3"], &["there is none", "--neural"]);
}

#[test]
fn a_long_list_is_pruned_and_only_losers_are_estimated() {
    let neural = Tiny::llama().open();
    let strings = combinations(4);
    let (mut list, exact) =
        (of_strings(&borrowed(&strings)), neural.ln_probs(&borrowed(&strings)).unwrap());
    let ranker = Ranker::builder().neural(neural).build().unwrap();
    let (ranking, names) = explained(&ranker, &list);
    let is_estimated = |index: usize| names[index].iter().any(|name| name == ESTIMATED);
    assert_eq!(ranking.scores[ranking.order[0]], exact.iter().copied().fold(f64::MIN, f64::max));
    assert!((0..list.len()).filter(|&index| is_estimated(index)).count() > list.len() * 3 / 4);
    for (index, &exact) in exact.iter().enumerate() {
        assert_eq!(ranking.scores[index] != exact, is_estimated(index));
        assert_eq!(ranking.exactness(index) == Estimated, is_estimated(index));
    }

    list.reverse();
    assert!(ranker.rank(&list).unwrap().scores.iter().rev().eq(&ranking.scores));
}

#[test]
fn alone_it_estimates_nothing_in_a_short_list() {
    let neural = Tiny::llama().open();
    let strings = Vec::from_iter(combinations(3).into_iter().step_by(6));
    let exact = neural.ln_probs(&borrowed(&strings)).unwrap();
    let ranker = Ranker::builder().neural(neural).build().unwrap();
    assert_eq!(ranker.rank(&of_strings(&borrowed(&strings))).unwrap().scores, exact);
}

#[test]
fn a_feature_for_a_decoder_takes_no_shortcut_unless_asked_to() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let list = "0 ||| He gave it to her . ||| x= 1 ||| -1\n0 ||| it her He to . ||| x= 1 ||| -90\n";
    let list = scratch.write("list.nbest", list);
    let added = |options: &[&str]| {
        let rank = ["rank", &list, "--add-feature", "--model", "starter", "--neural", &tiny];
        run(&[&rank[..], options].concat()).out
    };
    assert_eq!(added(&[]), added(&["--neural-margin", "inf"]));
    assert_ne!(added(&[]), added(&["--neural-margin", "1"]));
}

#[test]
fn a_list_beyond_the_store_gets_the_same_bits() {
    let ranker = Ranker::builder().neural(Tiny::llama().open()).neural_margin(f64::INFINITY);
    let ranker = ranker.build().unwrap().in_context("Say:");
    let strings = combinations(4);
    let list = of_strings(&borrowed(&strings));
    let scores = ranker.rank(&list).unwrap().scores;
    for index in (0..list.len()).step_by(15) {
        assert_eq!(ranker.score(&list[index]).unwrap(), scores[index]);
    }
}

#[test]
fn the_best_that_are_asked_for_are_those_of_the_full_computation() {
    let builder = Ranker::builder().neural(Tiny::llama().open());
    let strings = combinations(4);
    let list = of_strings(&borrowed(&strings));
    let full = builder.clone().neural_margin(f64::INFINITY).build().unwrap().rank(&list).unwrap();
    let ranker = builder.build().unwrap();
    for top in [1, 3, 20, 1000] {
        let ranking = ranker.rank_many(&[Input::list(&list).top(top)]).remove(0).unwrap();
        for (&index, &expected) in ranking.order.iter().zip(&full.order).take(top) {
            assert_eq!((index, ranking.scores[index]), (expected, full.scores[expected]));
            assert_eq!(ranking.exactness(index), Exact);
        }
        let is_estimated = |index: &usize| ranking.exactness(*index) == Estimated;
        assert_eq!(ranking.order.iter().any(is_estimated), top < list.len());
    }
}

#[test]
fn the_command_marks_what_is_not_exact() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let lines = scratch.write("list.lines", combinations(3).join("\n"));
    let rank =
        |options: &[&str]| run(&[&["rank", &lines, "--neural", &tiny], options].concat()).out;
    let marks = json_lines(&rank(&["--json"]))[0]["exactness"].clone();
    let estimated = marks.as_array().unwrap().iter().filter(|&it| it == "estimated").count();
    assert!(estimated > 0 && rank(&[]).matches("(estimated)").count() == estimated);
    assert!(!rank(&["--top", "30"]).contains("(estimated)"));
    let after_starter = ["rank", "--json", "--model", "starter", "--neural", &tiny];
    assert!(run_on(&after_starter, hiking_items(8)).out.contains("below_cut"));
    assert!(!run(&["rank", &lines, "--json"]).out.contains("exactness"));
}

#[test]
fn alone_it_ranks_a_long_list_in_english_by_its_own_score() {
    let ranker = Ranker::builder().neural(Tiny::llama().open()).build().unwrap();
    let strings = Vec::from_iter((0..20).map(|count| format!("He gave her {count} books.")));
    let list = of_strings(&borrowed(&strings));
    let ranking = ranker.rank(&list).unwrap();
    let best = list.iter().map(|it| ranker.score(it).unwrap()).fold(f64::MIN, f64::max);
    assert_eq!(ranking.scores[ranking.order[0]], best);
}

#[test]
fn items_that_share_passes_get_the_scores_that_a_pipe_gets_one_by_one() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let item = |number: usize| {
        let strings = combinations(1 + number % 2).into_iter().take(number % 11);
        let candidates = Vec::from_iter(strings.map(|string| json!({"string": string})));
        format!("{}\n", json!({"context": "Hm.".repeat(number % 3), "candidates": candidates}))
    };
    let items = Vec::from_iter((0..70).map(item));
    let file = scratch.write("items.jsonl", items.concat());
    let together = run(&["rank", &file, "--json", "--neural", &tiny]).out;
    assert_eq!(together.lines().count(), items.len());

    let mut piped = command(&["rank", "-", "--json", "--neural", &tiny]).spawn().unwrap();
    let mut answers = BufReader::new(piped.stdout.take().unwrap()).lines();
    for (item, expected) in items.iter().zip(together.lines()) {
        piped.stdin.as_ref().unwrap().write_all(item.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    assert!(piped.wait().unwrap().success());
}

#[test]
fn a_bad_item_in_a_batch_is_named_after_those_before_it_are_printed() {
    let scratch = Scratch::new();
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let good = format!("{}\n", json!({"candidates": [{"string": "zq"}, {"string": "qz"}]}));
    let too_long = json!({"candidates": [{"string": "zq"}, {"string": "z".repeat(CONTEXT)}]});
    let without_base = json!({"candidates": [{"string": "zq", "base": 1}, {"string": "qz"}]});
    let before = run_on(&["rank", "-", "--neural", &tiny], good.repeat(2)).out;
    for bad in [too_long.to_string(), without_base.to_string(), "{".to_owned()] {
        let file = scratch.write("items.jsonl", format!("{good}{good}{bad}\n{good}"));
        let failed = command(&["rank", &file, "--neural", &tiny]).output().unwrap();
        let message = String::from_utf8(failed.stderr).unwrap();
        assert!(!failed.status.success() && message.contains("items.jsonl, line 3"), "{message}");
        assert_eq!(String::from_utf8(failed.stdout).unwrap(), before);
    }
}
