//! How well each penalty does on items that were not trained on.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::event::Event;
use super::feature_set::FeatureSet;
use super::fit_options::{FitOptions, Penalty};
use super::fitting::fit;
use super::folds::Split;
use super::problem::Problem;
use crate::Result;
use crate::eval::{BleuCounts, ChrfCounts, Counts, Measure, exact_match, paired_bootstrap};

/// The index of an event, and its candidates' scores.
pub(super) type Scored = (usize, Vec<f64>);

/// A default range of penalties is left after this many that are worse than the best.
const PATIENCE: usize = 2;

/// The results of one penalty, on the held-out items or over all folds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validated {
    /// What was tried.
    pub penalty: Penalty,
    /// For each item, its exact match from 0 to 1; or its sentence BLEU or chrF as an objective.
    pub per_item: Vec<f64>,
    /// In percent, if any candidate is gold.
    pub exact_match: Option<f64>,
    /// Corpus BLEU, if it was asked for or is the objective.
    pub bleu: Option<f64>,
    /// Corpus chrF, if it is the objective.
    pub chrf: Option<f64>,
    /// The measure that goes with the objective.
    measure: Measure,
    /// Those of each item's winner, if there is that figure.
    bleu_counts: Vec<BleuCounts>,
    chrf_counts: Vec<ChrfCounts>,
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

    /// The result by the measure that goes with the objective.
    pub(super) fn figure(&self) -> (Measure, f64) {
        let figure = match self.measure {
            Measure::Bleu => self.bleu,
            Measure::Chrf => self.chrf,
            _ => self.exact_match,
        };
        (self.measure, figure.unwrap_or(0.0))
    }

    /// The p-value of the difference in corpus BLEU or chrF, whichever is the objective.
    pub(super) fn bootstrap_against(&self, other: &Self) -> f64 {
        fn test<Of: Counts>(one: &[Of], other: &[Of]) -> f64 {
            paired_bootstrap(&Vec::from_iter(one.iter().zip(other).map(|(&a, &b)| [a, b])))
        }
        match self.measure {
            Measure::Chrf => test(&self.chrf_counts, &other.chrf_counts),
            _ => test(&self.bleu_counts, &other.bleu_counts),
        }
    }

    pub(super) fn of(
        corpus: &Corpus,
        penalty: Penalty,
        scored: &[Scored],
        features: usize,
    ) -> Self {
        let (bleu, bleu_counts) = measured(corpus, scored, |event| &event.bleu);
        let (chrf, chrf_counts) = measured(corpus, scored, |event| &event.chrf);
        let scored = || scored.iter().map(|(index, scores)| (&corpus.events[*index], scores));
        let matches: Vec<f64> =
            scored().map(|(event, scores)| exact_match(scores, &event.gold)).collect();
        let informative = scored().filter(|(event, _)| event.is_informative());
        let losses: Vec<f64> =
            informative.map(|(event, scores)| event.loss(&mut scores.clone())).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let has_gold = scored().any(|(event, _)| event.gold.contains(&true));
        let exact_match = has_gold.then(|| 100.0 * mean(&matches));
        let (measure, per_item) = match (corpus.has_gains(), chrf) {
            (false, _) => (Measure::ExactMatch, matches),
            (true, None) => {
                (Measure::Bleu, bleu_counts.iter().map(Counts::sentence_score).collect())
            }
            (true, Some(_)) => {
                (Measure::Chrf, chrf_counts.iter().map(Counts::sentence_score).collect())
            }
        };
        Self {
            penalty,
            exact_match,
            bleu,
            chrf,
            measure,
            bleu_counts,
            chrf_counts,
            loss: mean(&losses),
            losses,
            per_item,
            features,
        }
    }
}

/// The winners' figure as a corpus, if the events have such `counts`, and each winner's own.
fn measured<Of: Counts>(
    corpus: &Corpus,
    scored: &[Scored],
    counts: fn(&Event) -> &[Of],
) -> (Option<f64>, Vec<Of>) {
    let of_winner = |(index, scores): &Scored| {
        let counts = counts(&corpus.events[*index]);
        (!counts.is_empty()).then(|| Of::of_best(scores, counts))
    };
    let winners: Vec<Of> = scored.iter().filter_map(of_winner).collect();
    let figure = (!winners.is_empty()).then(|| Of::total(winners.iter().copied()).corpus_score());
    (figure, winners)
}

/// Tries each penalty with `features`, which the corpus's own set must include. `progress` is
/// called after each fit.
pub(super) fn validate(
    corpus: &Corpus,
    features: &FeatureSet,
    splits: &[Split],
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Validated>> {
    let options = &corpus.extractor.options.fit;
    let penalties = options.penalties()?;
    let mut folds = Folds::new(corpus, features, splits)?;
    let mut results: Vec<Validated> = Vec::new();
    for penalty in penalties {
        let (scored, features) = folds.score(penalty, progress)?;
        results.push(Validated::of(corpus, penalty, &scored, features));
        let least = Validated::best(&results).map_or(0.0, |best| best.loss);
        if options.is_default_range()
            && results.iter().rev().take_while(|result| result.loss > least).count() >= PATIENCE
        {
            break;
        }
    }
    Ok(results)
}

/// The problem of each split, ready to be fitted under one penalty after another.
pub(super) struct Folds<'a> {
    corpus: &'a Corpus,
    options: &'a FitOptions,
    folds: Vec<Fold<'a>>,
}

struct Fold<'a> {
    tested: &'a [usize],
    problem: Problem<'a>,
    /// From the last penalty, which is a good start for the next.
    parameters: Vec<f64>,
}

impl<'a> Folds<'a> {
    pub(super) fn new(
        corpus: &'a Corpus,
        features: &FeatureSet,
        splits: &'a [Split],
    ) -> Result<Self> {
        let (options, kinds) = (&corpus.extractor.options.fit, corpus.kinds_in(features));
        let prepare = |split: &'a Split| {
            let events = split.train.iter().map(|&index| &corpus.events[index]);
            let problem = Problem::new(events, &kinds, options)?;
            Ok(Fold { tested: &split.test, problem, parameters: Vec::new() })
        };
        Ok(Self { corpus, options, folds: splits.par_iter().map(prepare).collect::<Result<_>>()? })
    }

    /// Fits every split. Returns the tested events' scores, in order, and the mean model size.
    pub(super) fn score(
        &mut self,
        penalty: Penalty,
        progress: &(dyn Fn() + Sync),
    ) -> Result<(Vec<Scored>, usize)> {
        let test = |fold: &mut Fold<'_>| {
            fit(&fold.problem, penalty, self.options, &mut fold.parameters)?;
            progress();
            let weights = fold.problem.weights(&fold.parameters);
            let score = |&index: &usize| (index, self.corpus.events[index].scores_under(&weights));
            let size = weights.iter().filter(|&&weight| weight != 0.0).count();
            Ok((fold.tested.iter().map(score).collect(), size))
        };
        let tested: Vec<(Vec<Scored>, usize)> =
            self.folds.par_iter_mut().map(test).collect::<Result<_>>()?;
        let mean_size = tested.iter().map(|(_, size)| size).sum::<usize>() / tested.len().max(1);
        let mut scored: Vec<Scored> = tested.into_iter().flat_map(|(scored, _)| scored).collect();
        scored.sort_by_key(|&(index, _)| index);
        Ok((scored, mean_size))
    }
}
