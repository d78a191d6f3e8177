//! The search against plain enumeration, on seeded random forests and models.

mod beam;
mod forests;
mod models;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::{Forest, ForestTree, Ranker, ScoredTree};

/// `SEARCH_SEEDS=100000` makes a long run of it.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEARCH_SEEDS").map_or(250, |count| count.parse().unwrap())
}

fn choices(tree: &ForestTree) -> Vec<(usize, usize)> {
    tree.subtrees.iter().map(|subtree| (subtree.node, subtree.alternative)).collect()
}

fn check(seed: u64, make_forest: fn(&mut Rng) -> Forest) {
    let rng = &mut Rng::with_seed(seed);
    let forest = make_forest(rng);
    let trees: Vec<ForestTree> = forest.unpack().unwrap().collect();
    assert_eq!(trees.len() as f64, forest.tree_count());
    let list: Vec<_> = trees.iter().map(ForestTree::candidate).collect();
    let ranker: Ranker = models::random_ranker(rng, &list).build().unwrap();
    let scores = ranker.rank(&list).unwrap().scores;
    let search = |distinct_strings: bool| -> Vec<ScoredTree> {
        let found = ranker.search(&forest, distinct_strings).unwrap();
        let found: Vec<_> =
            found.map(|it| it.unwrap_or_else(|error| panic!("seed {seed}: {error}"))).collect();
        let is_in_order = |one: &ScoredTree, next: &ScoredTree| {
            one.score >= next.score - 1e-12 * next.score.abs().max(1.0)
        };
        assert!(found.is_sorted_by(is_in_order), "seed {seed}");
        found
    };

    let all = search(false);
    let expected: BTreeMap<_, _> = trees.iter().map(choices).zip(scores.iter().copied()).collect();
    let found: BTreeMap<_, _> = all.iter().map(|it| (choices(&it.tree), it.score)).collect();
    assert!(all.len() == trees.len() && found == expected, "seed {seed}");

    let mut best_by_string = BTreeMap::new();
    for (tree, &score) in trees.iter().zip(&scores) {
        let best = best_by_string.entry(&tree.string).or_insert(score);
        *best = score.max(*best);
    }
    let distinct = search(true);
    let strings: BTreeSet<_> = distinct.iter().map(|it| &it.tree.string).collect();
    assert_eq!(
        (distinct.len(), strings.len()),
        (best_by_string.len(), best_by_string.len()),
        "seed {seed}"
    );
    for ScoredTree { score, tree } in &distinct {
        assert!(
            (score - best_by_string[&tree.string]).abs() < 1e-9 * score.abs().max(1.0),
            "seed {seed}"
        );
    }
}

#[test]
fn every_tree_of_a_random_forest_comes_once_in_order_with_its_score_in_a_list() {
    seeds().for_each(|seed| check(seed, forests::with_derivations));
}

#[test]
fn so_does_every_string_of_a_long_forest_of_words() {
    seeds().for_each(|seed| check(seed, forests::of_words));
}

#[test]
fn and_of_one_without_spaces() {
    seeds().for_each(|seed| check(seed, forests::without_spaces));
}
