//! Which events are trained on and which are tested.
//!
//! Events go to the folds in whole [clusters](super::clusters).

use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::clusters;
use super::corpus::Corpus;
use super::event::Event;
use crate::base::mix;

pub(super) struct Split {
    pub(super) train: Vec<usize>,
    pub(super) test: Vec<usize>,
}

/// The one split of a corpus with held-out items. Otherwise its events are [`dealt`].
pub(super) fn splits(corpus: &Corpus, folds: usize, seed: u64) -> Vec<Split> {
    if let Some(first) = corpus.first_held_out {
        let (train, test) = ((0..first).collect(), (first..corpus.events.len()).collect());
        return vec![Split { train, test }];
    }
    dealt(&corpus.events, folds, seed)
}

/// Deals the clusters to at most `folds` folds, of which there are none if there is one cluster.
pub(super) fn dealt(events: &[Event], folds: usize, seed: u64) -> Vec<Split> {
    let cluster_of = clusters(events);
    let mut clusters = in_order(&cluster_of);
    clusters.sort_unstable_by_key(|&cluster| mix(mix(seed, 1), cluster));
    let folds = folds.min(clusters.len());
    split_by(&cluster_of, folds, &clusters.into_iter().zip((0..folds).cycle()).collect())
}

/// The earlier and the later half of the training items' clusters, each tested after the other.
pub(super) fn halves(corpus: &Corpus) -> Vec<Split> {
    let cluster_of = clusters(&corpus.events[corpus.training()]);
    let clusters = in_order(&cluster_of);
    let half_of = |(place, &cluster): (usize, &u64)| (cluster, 2 * place / clusters.len());
    split_by(
        &cluster_of,
        clusters.len().min(2),
        &clusters.iter().enumerate().map(half_of).collect(),
    )
}

fn in_order(cluster_of: &[u64]) -> Vec<u64> {
    let mut seen = FxHashSet::default();
    cluster_of.iter().copied().filter(|&cluster| seen.insert(cluster)).collect()
}

fn split_by(cluster_of: &[u64], folds: usize, fold_of: &FxHashMap<u64, usize>) -> Vec<Split> {
    if folds < 2 {
        return Vec::new();
    }
    let split = |fold: usize| {
        let is_tested = |&event: &usize| fold_of[&cluster_of[event]] == fold;
        let (test, train) = (0..cluster_of.len()).partition(is_tested);
        Split { train, test }
    };
    (0..folds).map(split).collect()
}
