//! The measures, on cases worked out on paper and against brute force.

use realrank::ErrorKind;
use realrank::data::{Item, ItemCandidate, ItemStructure};
use realrank::eval::{Bin, MeasuredItem, Ties, exact_match, sign_test, wilcoxon};
use serde_json::Value;

use crate::common::assert_close;
use crate::fixtures::{item, number, summary};

#[track_caller]
fn assert_figures(summary: &Value, expected: &[(&str, f64)]) {
    for (pointer, figure) in expected {
        let found = number(summary.pointer(pointer).unwrap_or_else(|| panic!("no {pointer}")));
        assert!((found - figure).abs() < 1e-9, "{pointer} is {found}, not {figure}");
    }
}

#[test]
fn bins_meet_without_gaps() {
    let names = [0, 1, 2, 4, 5, 9, 10, 49, 50, 99].map(|count| Bin::of(count).to_string());
    assert_eq!(names.join(" "), "0-1 0-1 2-4 2-4 5-9 5-9 10-49 10-49 50-99 50-99");
    assert_eq!(Bin::of(100).to_string(), "100 and more");
    assert_eq!(Bin::of(usize::MAX), Bin::of(100));
}

#[test]
fn ties_share_the_credit() {
    assert_eq!(exact_match(&[1.0, 1.0, 1.0, 0.0], &[true, true, false, true]), 2.0 / 3.0);
    assert_eq!(exact_match(&[0.0, -0.0], &[true, false]), 0.5);
    assert_eq!(exact_match(&[], &[]), 0.0);
}

#[test]
fn chrf_averages_the_orders_that_both_sentences_have() {
    // Of "aab" against "ab": precisions 2/3 and 1/2, and full recall.
    let (precision, items) = (7.0 / 12.0, [(item(&["a ab", "*ab", "x"]), vec![1.0, 0.0, 0.0])]);
    let chrf = 100.0 * 5.0 * precision / (4.0 * precision + 1.0);
    assert_figures(&summary(&items, Ties::Share), &[("/chrf", chrf), ("/upper_bound/chrf", 100.0)]);
}

#[test]
fn the_tsdb_rule_counts_only_wrong_rivals_and_ranks_densely() {
    let tied = [(item(&["*a", "*b", "c"]), vec![1.0; 3])];
    assert_figures(&summary(&tied, Ties::Tsdb), &[("/exact_match", 50.0), ("/neva", 100.0)]);
    let sixth = [(item(&["a", "b", "c", "d", "e", "*f"]), vec![5.0, 5.0, 4.0, 3.0, 2.0, 1.0])];
    assert_figures(&summary(&sixth, Ties::Tsdb), &[("/exact_match_top5", 100.0)]);
    assert_figures(&summary(&sixth, Ties::Share), &[("/exact_match_top5", 0.0)]);
}

#[test]
fn text_without_spaces_is_measured_by_characters() {
    for strings in [["*他吃得很饱", "他吃得很饱了"], ["*犬 が ほえ た", "犬がほえたよ"]]
    {
        let found = summary(&[(item(&strings), vec![0.0, 1.0])], Ties::Share);
        assert_figures(&found, &[("/word_accuracy", 80.0), ("/upper_bound/bleu", 100.0)]);
    }
    let untranslated = [(item(&["*a b c d", "a b c 很饱"]), vec![0.0, 1.0])];
    assert_figures(&summary(&untranslated, Ties::Share), &[("/word_accuracy", 75.0)]);
}

#[test]
fn string_measures_follow_their_formulas() {
    // Of the 6 gold words one is dropped and one replaced. The precisions are 4/5, 1/4, 0 and 0.
    let strings = ["*The old dog barks loudly.", "the dog barks softly."];
    let neva = 100.0 * (1.0_f64 - 6.0 / 5.0).exp() * (0.8 + 0.25) / 4.0;
    assert_figures(
        &summary(&[(item(&strings), vec![0.0, 1.0])], Ties::Share),
        &[
            ("/word_accuracy", 400.0 / 6.0),
            ("/word_accuracy_top5", 100.0),
            ("/neva", neva),
            ("/random/neva", (neva + 100.0) / 2.0),
            ("/upper_bound/bleu", 100.0),
            ("/error_reduction/exact_match", -100.0),
        ],
    );
    let short = [(item(&["*a b", "b a"]), vec![0.0, 1.0])];
    assert_figures(&summary(&short, Ties::Share), &[("/neva", 50.0)]);
}

#[test]
fn items_without_gold_or_candidates_are_misses() {
    let unanswered = Item { references: vec!["a b".to_owned()], ..item(&[]) };
    let items = [
        (item(&["*a b", "b a"]), vec![1.0, 0.0]),
        (item(&["a", "b"]), vec![1.0, 0.0]),
        (unanswered, vec![]),
    ];
    assert_figures(
        &summary(&items, Ties::Share),
        &[
            ("/exact_match", 100.0 / 3.0),
            ("/upper_bound/exact_match", 100.0 / 3.0),
            ("/items_without_gold", 2.0),
            ("/word_accuracy", 50.0),
            ("/candidates", 4.0),
            ("/bins/0/items", 1.0),
            ("/bins/1/exact_match", 50.0),
        ],
    );
}

/// Every order of `0..count`.
fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |orders, next| {
        let insertions = |order: Vec<usize>| {
            (0..=order.len()).map(move |at| [&order[..at], &[next], &order[at..]].concat())
        };
        orders.into_iter().flat_map(insertions).collect()
    })
}

#[test]
fn shared_credit_is_the_mean_over_every_way_to_break_the_ties() {
    let strings = ["*a b c d", "a b c", "b a c d", "d c", "a x", "x y z", "a b c d e"];
    let accuracies = [100.0, 75.0, 50.0, 25.0, 25.0, 0.0, 75.0];
    let mut random = fastrand::Rng::with_seed(3);
    let orders = orders(strings.len());
    for _ in 0..20 {
        let scores: Vec<f64> = strings.iter().map(|_| f64::from(random.u8(0..3))).collect();
        let sorted = |order: &&Vec<usize>| order.is_sorted_by(|&a, &b| scores[a] >= scores[b]);
        let possible: Vec<_> = orders.iter().filter(sorted).collect();
        let mean_best = |n: usize, values: &[f64]| {
            let best =
                |order: &&Vec<usize>| order[..n].iter().map(|&at| values[at]).fold(0.0, f64::max);
            possible.iter().map(best).sum::<f64>() / possible.len() as f64
        };
        let gold = [100.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let found = summary(&[(item(&strings), scores.clone())], Ties::Share);
        assert_figures(
            &found,
            &[
                ("/exact_match", mean_best(1, &gold)),
                ("/exact_match_top5", mean_best(5, &gold)),
                ("/word_accuracy", mean_best(1, &accuracies)),
                ("/word_accuracy_top5", mean_best(5, &accuracies)),
                ("/random/exact_match_top5", 500.0 / 7.0),
            ],
        );
        let mut reversed = (item(&strings), scores);
        reversed.0.candidates.reverse();
        reversed.1.reverse();
        assert_eq!(summary(&[reversed], Ties::Share), found);
    }
}

#[test]
fn paired_tests_leave_out_equal_pairs() {
    let (first, second) = ([1.0, 2.0, 3.0, 4.0, 5.0, 0.0], [0.0; 6]);
    assert_close(sign_test(&first, &second), 2.0 / 32.0, 1e-12);
    assert_close(wilcoxon(&first, &second), 2.0 / 32.0, 1e-12);
    assert_eq!((sign_test(&first, &first), wilcoxon(&first, &first)), (1.0, 1.0));
}

#[test]
fn sentences_too_long_to_align_are_refused() {
    let long = "a ".repeat(110_000);
    let item = Item { tokenized: true, ..item(&[&format!("*{long}"), "b"]) };
    let error = MeasuredItem::new(&item, &Default::default()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

fn reading(function: &str, number: &str, gold: bool) -> ItemCandidate {
    let xle = format!(
        "fstructure('sheep eat',[],[],[],[
           cf(1,eq(attr(var(0),'PRED'),semform('eat',2,[var(1)],[]))),
           cf(1,eq(attr(var(0),'TENSE'),'pres')),
           cf(1,eq(attr(var(0),'{function}'),var(1))),
           cf(1,eq(attr(var(1),'PRED'),semform('sheep',1,[],[]))),
           cf(1,eq(attr(var(1),'NUM'),'{number}'))],[])."
    );
    ItemCandidate { structure: Some(ItemStructure::xle(xle)), gold, ..Default::default() }
}

#[test]
fn f_score_counts_triples_overall_and_by_relation() {
    // Each reading has three triples, and shares 3, 2 and 1 with the gold one.
    let candidates = vec![
        reading("SUBJ", "pl", true),
        reading("SUBJ", "sg", false),
        reading("OBJ", "sg", false),
    ];
    let item = Item { candidates, ..Default::default() };
    let found = summary(&[(item, vec![1.0, 1.0, 0.0])], Ties::Share);
    let relations = found["relations"].as_array().unwrap();
    let names: Vec<_> = relations.iter().map(|it| it["relation"].as_str().unwrap()).collect();
    assert_eq!(names, ["NUM", "SUBJ", "TENSE"]);
    assert_figures(
        &found,
        &[
            ("/f_score", 250.0 / 3.0),
            ("/random/f_score", 200.0 / 3.0),
            ("/upper_bound/f_score", 100.0),
            ("/error_reduction/f_score", 50.0),
            ("/relations/0/f_score", 50.0),
            ("/relations/0/error_reduction", 25.0),
            ("/relations/1/precision", 100.0),
            ("/relations/1/random", 80.0),
        ],
    );
}
