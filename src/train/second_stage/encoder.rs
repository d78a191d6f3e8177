//! Fits weights to a frozen encoder's states, and weighs the result against the first stage.
//!
//! Cross-validation chooses the layers and the prior, by the loss of both stages together. The
//! encoder is left out unless it both lowers that loss and picks better winners than chance would.

use std::ops::Range;

use rayon::prelude::*;

use super::probe_problem::{ProbeProblem, add_scaled};
use super::state_cache::StateCache;
use super::weights::{ShortItem, StageWeights, gaps_of_winners, too_few_items};
use super::{Fitted, Fitting};
use crate::eval::t_test;
use crate::features::{Encoder, Probe};
use crate::rank::shortlist::{Passing, Shortlist};
use crate::train::baseline::SIGNIFICANCE;
use crate::train::fit_options::FitOptions;
use crate::train::folds;
use crate::train::step::Step;
use crate::train::validation::Scored;
use crate::{Candidate, Result};

/// Every string costs as much as the first, and the right one is nearly always among so many.
pub(super) const DEFAULT_BEST: usize = 6;
/// More gain little, and each takes about 100 KB.
pub(super) const DEFAULT_ITEMS: usize = 5000;
const FOLDS: usize = 5;
/// The states of so many neighbouring layers are summed.
const LAYERS: usize = 3;
/// The layers are chosen with the first.
const VARIANCES: [f64; 3] = [1.0, 0.1, 10.0];
/// The dense problem is well conditioned, and its last digits decide nothing.
const TOLERANCE: f64 = 1e-4;
/// At most this many items' states are lost when a run is killed.
const ITEMS_PER_BATCH: usize = 32;
/// The margin may keep the winner from the encoder in one of this many items. With fewer items,
/// it is the default.
const ITEMS_PER_LOST_WINNER: usize = 100;

/// An item cut to the best candidates of its best strings.
struct Example {
    /// Its index in the corpus.
    index: usize,
    fold: usize,
    candidates: Vec<usize>,
    strings: Vec<String>,
    short: ShortItem,
    /// The same without a right string that the first stage missed, which ranking would not see.
    passed: ShortItem,
}

/// What cross-validation found for one choice of layers and prior.
struct Trial {
    layers: Range<usize>,
    variance: f64,
    items: Vec<ShortItem>,
    weights: StageWeights,
    losses: Vec<f64>,
    /// The quality of each item's winner.
    winners: Vec<f64>,
}

struct Learner<'a> {
    fitting: &'a Fitting<'a>,
    cache: &'a StateCache,
    examples: Vec<Example>,
    options: FitOptions,
}

pub(super) fn fit(mut fitting: Fitting<'_>, cache: &StateCache) -> Result<Fitted> {
    let learner = Learner::new(&fitting, cache)?;
    let best = learner.best_trial()?;
    let unaided = learner.weigh(|_, example| vec![0.0; example.strings.len()], 0..0, 0.0)?;
    let probe = best.beats(&unaided).then(|| learner.probe(&best)).transpose()?;
    let count = learner.examples.len();
    let probe = probe.filter(|_| fitting.is_safe(&best.items, &best.weights));

    let Fitting { first, mut settings, notes, .. } = fitting;
    let verdict = if let Some(probe) = &probe {
        first.weights.iter_mut().flatten().for_each(|weight| *weight *= best.weights.first_stage);
        let gaps = gaps_of_winners(&best.items, &best.weights);
        let lost = gaps.len() / ITEMS_PER_LOST_WINNER;
        settings.margin = (lost > 0).then(|| gaps[gaps.len() - 1 - lost]);
        format!(
            "the model uses layers {probe} with variance {}, and the first stage has weight {:.3}",
            best.variance, best.weights.first_stage
        )
    } else {
        "that is no sure gain, so the model does not use it".to_owned()
    };
    notes.push(format!(
        "on the {} best strings of {count} items, the encoder takes the loss from {:.3} to {:.3}, \
         and the winners' score from {:.2} to {:.2}: {verdict}",
        settings.best,
        mean(&unaided.losses),
        mean(&best.losses),
        100.0 * mean(&unaided.winners),
        100.0 * mean(&best.winners),
    ));
    settings.probe = Some(probe.unwrap_or_default());
    Ok(Fitted { settings, weight: None })
}

impl<'a> Learner<'a> {
    /// Has the states of all the strings computed.
    fn new(fitting: &'a Fitting<'a>, cache: &'a StateCache) -> Result<Self> {
        let corpus = fitting.corpus;
        let FitOptions { seed, ref stop, .. } = corpus.extractor.options.fit;
        let splits = folds::dealt(&corpus.events[corpus.training()], FOLDS, seed);
        let mut fold_of = vec![0; corpus.events.len()];
        for (fold, split) in splits.iter().enumerate() {
            split.test.iter().for_each(|&index| fold_of[index] = fold);
        }
        let mut examples = Vec::new();
        for batch in fitting.unseen_sample(&splits)?.chunks(ITEMS_PER_BATCH) {
            let new = |scored: &Scored| Example::new(fitting, scored, fold_of[scored.0]);
            let mut new = batch.iter().map(new).collect::<Result<Vec<_>>>()?;
            new.retain(|example| example.short.event.is_informative());
            let strings = Vec::from_iter(new.iter().flat_map(|it| &it.strings).map(String::as_str));
            let places = new.iter().flat_map(|it| it.candidates.iter().map(|&at| (it.index, at)));
            for (states, (index, at)) in
                cache.encode(&strings, cache.kept.clone(), stop)?.into_iter().zip(places)
            {
                states.map_err(|error| corpus.items[index].locate(error.in_candidate(at)))?;
            }
            examples.extend(new);
            batch.iter().for_each(|_| (fitting.progress)(Step::NeuralItem));
        }
        if splits.is_empty() || !examples.iter().any(|it| it.passed.event.is_informative()) {
            return Err(too_few_items());
        }
        let options =
            FitOptions { tolerance: TOLERANCE, stop: stop.clone(), ..FitOptions::default() };
        Ok(Self { fitting, cache, examples, options })
    }

    fn best_trial(&self) -> Result<Trial> {
        let (kept, mut trials) = (&self.cache.kept, Vec::new());
        let count = LAYERS.min(kept.len());
        for start in kept.start..=kept.end - count {
            let layers = start..start + count;
            trials.push(self.try_out(&self.problem(&layers)?, layers, VARIANCES[0])?);
        }
        let layers = Trial::best(&mut trials).layers.clone();
        let problem = self.problem(&layers)?;
        for &variance in &VARIANCES[1..] {
            trials.push(self.try_out(&problem, layers.clone(), variance)?);
        }
        Trial::best(&mut trials);
        Ok(trials.swap_remove(0))
    }

    fn problem(&self, layers: &Range<usize>) -> Result<ProbeProblem<'_>> {
        let width = self.cache.width();
        let vectors = |example: &Example| {
            let strings: Vec<&str> = example.strings.iter().map(String::as_str).collect();
            let encoded = self.cache.encode(&strings, layers.clone(), &self.options.stop)?;
            let mut vectors = vec![0.0; strings.len() * width];
            for (vector, states) in vectors.chunks_mut(width).zip(encoded) {
                states?.chunks(width).for_each(|layer| add_scaled(vector, layer, 1.0));
            }
            Ok(vectors)
        };
        let events = self.examples.iter().map(|example| &example.short.event).collect();
        Ok(ProbeProblem::new(
            events,
            self.examples.iter().map(vectors).collect::<Result<_>>()?,
            width,
        ))
    }

    fn try_out(
        &self,
        problem: &ProbeProblem<'_>,
        layers: Range<usize>,
        variance: f64,
    ) -> Result<Trial> {
        let fit_without = |fold: usize| {
            let others = (0..self.examples.len()).filter(|&at| self.examples[at].fold != fold);
            let parameters = problem.fit(&Vec::from_iter(others), variance, &self.options);
            (self.fitting.progress)(Step::Fit);
            parameters
        };
        let fitted = (0..FOLDS).into_par_iter().map(fit_without).collect::<Result<Vec<_>>>()?;
        self.weigh(|at, example| problem.scores(at, &fitted[example.fold]), layers, variance)
    }

    /// Weighs the `scores` of each example's strings against the first stage.
    fn weigh(
        &self,
        scores: impl Fn(usize, &Example) -> Vec<f64>,
        layers: Range<usize>,
        variance: f64,
    ) -> Result<Trial> {
        let scored = |(at, example): (usize, &Example)| {
            let mut item = example.passed.clone();
            item.neural = scores(at, example)[..item.neural.len()].to_vec();
            item.event.is_informative().then_some(item)
        };
        let items: Vec<ShortItem> = self.examples.iter().enumerate().filter_map(scored).collect();
        let weights = StageWeights::fit(&items, self.fitting.first)?;
        let losses = items.iter().map(|item| item.loss(&weights)).collect();
        let winners = items.iter().map(|item| item.quality_of_winner(&weights)).collect();
        Ok(Trial { layers, variance, items, weights, losses, winners })
    }

    fn probe(&self, trial: &Trial) -> Result<Probe> {
        let (problem, all) = (self.problem(&trial.layers)?, Vec::from_iter(0..self.examples.len()));
        let parameters = problem.fit(&all, trial.variance, &self.options)?;
        let weights = problem.weights(&parameters, trial.weights.neural);
        Ok(Probe { layers: trial.layers.clone(), weights })
    }
}

impl Trial {
    fn beats(&self, other: &Self) -> bool {
        let exceeds = |one: &[f64], other: &[f64]| {
            mean(one) > mean(other) && t_test(one, other) < SIGNIFICANCE
        };
        self.weights.neural > 0.0
            && exceeds(&other.losses, &self.losses)
            && exceeds(&self.winners, &other.winners)
    }

    /// Puts it first.
    fn best(trials: &mut [Self]) -> &Self {
        trials.sort_by(|one, other| mean(&one.losses).total_cmp(&mean(&other.losses)));
        &trials[0]
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Example {
    fn new(fitting: &Fitting<'_>, &(index, ref scores): &Scored, fold: usize) -> Result<Self> {
        let (item, whole) = (&fitting.corpus.items[index], &fitting.corpus.events[index]);
        let stop = &fitting.corpus.extractor.options.fit.stop;
        let strings = Candidate::strings(&item.borrowed(), stop).map_err(|it| item.locate(it))?;
        let passing = Passing { strings: Some(fitting.settings.best), margin: None };
        let mut candidates = Shortlist::new(&strings, scores, passing, stop)?.leaders;
        let golden = Vec::from_iter((0..scores.len()).filter(|&at| whole.gold[at]));
        // The encoder sees only strings, so a string is right if any of its candidates is.
        let cut = |candidates: &[usize]| {
            let mut short = ShortItem::new(fitting.corpus, index, scores, candidates, &[]);
            let is_right = |&at: &usize| golden.iter().any(|&gold| strings[gold] == strings[at]);
            short.event.gold = candidates.iter().map(is_right).collect();
            short
        };
        let passed = cut(&candidates);
        if !passed.event.gold.contains(&true) {
            candidates.extend(
                golden.iter().max_by(|&&one, &&other| scores[one].total_cmp(&scores[other])),
            );
        }
        let printed =
            |&at: &usize| item.candidates[at].running_text().unwrap_or_default().into_owned();
        let (strings, short) = (candidates.iter().map(printed).collect(), cut(&candidates));
        Ok(Self { index, fold, candidates, strings, short, passed })
    }
}
