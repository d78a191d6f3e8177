//! How well each penalty does on items that were not trained on.

use rayon::prelude::*;

use super::folds::{self, Split};
use super::grafting::fit;
use super::problem::Problem;
use super::{Corpus, FeatureSet, Penalty, Regime};
use crate::eval::{BleuCounts, exact_match};
use crate::{Error, Result};

/// A default range of penalties is left after this many that are worse than the best.
const PATIENCE: usize = 2;

/// The results of one penalty, on the held-out items or over all folds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validated {
    /// What was tried.
    pub penalty: Penalty,
    /// For each item, its exact match from 0 to 1; for the BLEU objective, its sentence BLEU.
    pub per_item: Vec<f64>,
    /// In percent, if any candidate is gold.
    pub exact_match: Option<f64>,
    /// Corpus BLEU, if the observer counted for it.
    pub bleu: Option<f64>,
    /// The mean loss of an item, without the penalty. Lower is better.
    pub loss: f64,
    /// That loss for each item that has better and worse candidates.
    pub losses: Vec<f64>,
    /// How many features have a weight, on average over the folds.
    pub features: usize,
}

impl Validated {
    /// The one with the least loss, which is far less noisy than exact match or BLEU.
    pub fn best<'a>(results: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        results.into_iter().min_by(|one, other| one.loss.total_cmp(&other.loss))
    }

    pub(super) fn of(
        corpus: &Corpus<'_>,
        penalty: Penalty,
        scored: &[(usize, Vec<f64>)],
        features: usize,
    ) -> Self {
        let scored = || scored.iter().map(|(index, scores)| (&corpus.events[*index], scores));
        let matches: Vec<f64> =
            scored().map(|(event, scores)| exact_match(scores, &event.gold)).collect();
        let with_bleu = scored().filter(|(event, _)| !event.bleu.is_empty());
        let bleu: Vec<BleuCounts> =
            with_bleu.map(|(event, scores)| BleuCounts::of_best(scores, &event.bleu)).collect();
        let informative = scored().filter(|(event, _)| event.is_informative());
        let losses: Vec<f64> =
            informative.map(|(event, scores)| event.loss(&mut scores.clone())).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        Self {
            penalty,
            exact_match: scored()
                .any(|(event, _)| event.gold.contains(&true))
                .then(|| 100.0 * mean(&matches)),
            bleu: (!bleu.is_empty())
                .then(|| bleu.iter().copied().sum::<BleuCounts>().corpus_bleu()),
            loss: mean(&losses),
            losses,
            per_item: if corpus.is_for_bleu() {
                bleu.iter().map(BleuCounts::sentence_bleu).collect()
            } else {
                matches
            },
            features,
        }
    }
}

/// Tries the regime's penalties with `features`, which the corpus's own set must include.
/// `progress` is called after each fit.
pub fn validate(
    corpus: &Corpus<'_>,
    features: &FeatureSet,
    regime: &Regime,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Validated>> {
    corpus.check_trainable()?;
    let penalties = regime.penalties()?;
    let splits = folds::splits(corpus, regime.folds, regime.seed);
    if splits.is_empty() {
        return Err(Error::argument("cross-validation needs at least two groups of items"));
    }
    let mut folds = Folds::new(corpus, features, splits, regime);
    let mut results: Vec<Validated> = Vec::new();
    for penalty in penalties {
        let (scored, features) = folds.score(penalty, progress);
        results.push(Validated::of(corpus, penalty, &scored, features));
        let least = Validated::best(&results).map_or(0.0, |best| best.loss);
        if regime.is_default_range()
            && results.iter().rev().take_while(|result| result.loss > least).count() >= PATIENCE
        {
            break;
        }
    }
    Ok(results)
}

/// Each split's problem, with its parameters from the last penalty.
pub(super) struct Folds<'a> {
    corpus: &'a Corpus<'a>,
    regime: &'a Regime,
    folds: Vec<(Split, Problem<'a>, Vec<f64>)>,
}

impl<'a> Folds<'a> {
    pub(super) fn new(
        corpus: &'a Corpus<'a>,
        features: &FeatureSet,
        splits: Vec<Split>,
        regime: &'a Regime,
    ) -> Self {
        let covered = corpus.covered_by(features);
        let prepare = |split: Split| {
            let events = split.train.iter().map(|&index| &corpus.events[index]);
            let problem = Problem::new(events, &corpus.names, &covered, regime);
            (split, problem, Vec::new())
        };
        Self { corpus, regime, folds: splits.into_par_iter().map(prepare).collect() }
    }

    /// Fits every split. Returns the tested events' indices and scores, and the mean model size.
    pub(super) fn score(
        &mut self,
        penalty: Penalty,
        progress: &(dyn Fn() + Sync),
    ) -> (Vec<(usize, Vec<f64>)>, usize) {
        let tested = self.folds.par_iter_mut().map(|(split, problem, parameters)| {
            fit(problem, penalty, self.regime, parameters);
            progress();
            let weights = problem.weights(parameters);
            let scores = split.test.iter().map(|&index| {
                (index, self.corpus.events[index].scores_under(|feature| weights[feature]))
            });
            (scores.collect::<Vec<_>>(), weights.iter().filter(|&&weight| weight != 0.0).count())
        });
        let (scored, sizes): (Vec<_>, Vec<usize>) = tested.unzip();
        let mut scored: Vec<(usize, Vec<f64>)> = scored.into_iter().flatten().collect();
        scored.sort_by_key(|&(index, _)| index);
        (scored, sizes.iter().sum::<usize>() / sizes.len().max(1))
    }
}
