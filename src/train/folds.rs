//! Which events are trained on and which are tested.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Corpus;
use crate::base::mix;

pub(super) struct Split {
    pub(super) train: Vec<usize>,
    pub(super) test: Vec<usize>,
}

/// The one split of a corpus with held-out items. Otherwise the groups of items are dealt to at most
/// `folds` folds, of which there are none if there is one group.
pub(super) fn splits(corpus: &Corpus<'_>, folds: usize, seed: u64) -> Vec<Split> {
    if let Some(first) = corpus.first_held_out {
        return vec![Split {
            train: (0..first).collect(),
            test: (first..corpus.events.len()).collect(),
        }];
    }
    let mut groups = groups_in_order(corpus);
    groups.sort_unstable_by_key(|&group| mix(mix(seed, 1), group));
    let folds = folds.min(groups.len());
    split_by(corpus, folds, groups.into_iter().zip((0..folds).cycle()).collect())
}

/// The earlier and the later half of the training items' groups, each tested after the other.
#[cfg(feature = "neural-scoring")]
pub(super) fn halves(corpus: &Corpus<'_>) -> Vec<Split> {
    let groups = groups_in_order(corpus);
    let half_of = |(place, &group): (usize, &u64)| (group, 2 * place / groups.len());
    split_by(corpus, groups.len().min(2), groups.iter().enumerate().map(half_of).collect())
}

fn group_of(corpus: &Corpus<'_>, event: usize) -> u64 {
    corpus.events[event].group.unwrap_or(event as u64)
}

fn groups_in_order(corpus: &Corpus<'_>) -> Vec<u64> {
    let mut seen = FxHashSet::default();
    corpus
        .training()
        .map(|event| group_of(corpus, event))
        .filter(|&group| seen.insert(group))
        .collect()
}

fn split_by(corpus: &Corpus<'_>, folds: usize, fold_of: FxHashMap<u64, usize>) -> Vec<Split> {
    let split = |fold: usize| {
        let (test, train) =
            corpus.training().partition(|&event| fold_of[&group_of(corpus, event)] == fold);
        Split { train, test }
    };
    (0..folds).filter(|_| folds > 1).map(split).collect()
}
