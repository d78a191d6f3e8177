//! Which events are trained on and which are tested.

use rustc_hash::FxHashMap;

use super::Corpus;
use crate::store::mix;

pub(super) struct Split {
    pub(super) train: Vec<usize>,
    pub(super) test: Vec<usize>,
}

/// The one split of a corpus with held-out items, or else [`cross_validation`].
pub(super) fn splits(corpus: &Corpus<'_>, folds: usize, seed: u64) -> Vec<Split> {
    match corpus.first_held_out {
        Some(first) => vec![Split {
            train: (0..first).collect(),
            test: (first..corpus.events.len()).collect(),
        }],
        None => cross_validation(corpus, folds, seed),
    }
}

/// Deals the training items' groups to at most `folds` folds. With one group there are none.
pub(super) fn cross_validation(corpus: &Corpus<'_>, folds: usize, seed: u64) -> Vec<Split> {
    let group_of =
        |index: usize| mix(mix(seed, 1), corpus.events[index].group.unwrap_or(index as u64));
    let mut groups: Vec<u64> = corpus.training().map(group_of).collect();
    groups.sort_unstable();
    groups.dedup();
    let folds = folds.min(groups.len());
    let fold_of: FxHashMap<u64, usize> = groups.into_iter().zip((0..folds).cycle()).collect();
    let split = |fold: usize| {
        let (test, train) = corpus.training().partition(|&index| fold_of[&group_of(index)] == fold);
        Split { train, test }
    };
    (0..folds).filter(|_| folds > 1).map(split).collect()
}
