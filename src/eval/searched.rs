//! A forest that is too large to unpack, as a short list that earns the same.
//!
//! The list has a random sample for the baselines, the strings that may be gold, and the best trees
//! of each system. A system gives every candidate but its own the score [`UNSCORED`].

use crate::base::{Stop, memory};
use crate::data::{Item, ItemCandidate, gold};
use crate::formats::packing::sample_parses;
use crate::tree::parses;
use crate::{Forest, Ranking, Result};

/// A forest with more trees is searched.
pub(super) const MAX_UNPACKED_TREES: f64 = 10_000.0;
/// The size of the sample, and the most trees of one system, which are enough for any usual tie.
pub(super) const LISTED_TREES: usize = 1000;
/// Such a candidate gets no place at all.
pub(super) const UNSCORED: f64 = f64::NEG_INFINITY;

/// Gives `item` that list, and returns the scores of each system.
pub(super) fn stand_in<'a>(
    item: &mut Item,
    forest: &Forest,
    rankings: impl Iterator<Item = &'a Ranking>,
    stop: &Stop,
) -> Result<Vec<Vec<f64>>> {
    // Only a parser records forests in a profile, and the strings of its trees are all the same.
    let are_parses = item.source_key.is_some();
    let has_gold = !item.references.is_empty() && !item.is_nbest && !are_parses;
    if are_parses {
        sample_parses(item, forest, LISTED_TREES, stop)?;
    } else {
        forest.check_listable(LISTED_TREES)?;
        memory::check_available(forest.bytes_of(LISTED_TREES))?;
        for tree in forest.random_trees(0).take(LISTED_TREES) {
            stop.check()?;
            item.candidates.push(tree.string.into());
        }
    }
    if has_gold {
        let strings = gold::closest_strings(forest, &item.references, stop)?;
        item.candidates.extend(strings.into_iter().map(ItemCandidate::from));
    }
    let mut all_scores = Vec::new();
    for Ranking { scores, trees, .. } in rankings {
        all_scores.push([&vec![UNSCORED; item.candidates.len()][..], scores].concat());
        item.candidates.extend(trees.iter().map(|tree| match are_parses {
            true => tree.clone().into(),
            false => ItemCandidate::from(tree.string.clone()),
        }));
    }
    all_scores.iter_mut().for_each(|scores| scores.resize(item.candidates.len(), UNSCORED));
    if has_gold {
        gold::mark_by_references(item, stop)?;
    } else if are_parses {
        parses::mark_reference_tree(item, stop)?;
    }
    Ok(all_scores)
}
