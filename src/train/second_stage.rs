//! Learns how much to trust the neural model against the first stage.
//!
//! The first stage nearly always wins on the items that it was fitted to, so the comparison uses
//! its scores from cross-validation. The folds are the two halves of the input: random ones share
//! documents and authors, and make the first stage look better than it is on new text.

use std::num::NonZero;

use super::columns::Columns;
use super::corpus::Corpus;
use super::event::Event;
use super::first_stage::FirstStage;
use super::fit_options::{FitOptions, Penalty};
use super::fitting::fit;
use super::folds;
use super::neural_cache::{self, NeuralCache};
use super::options::NeuralOptions;
use super::problem::Problem;
use super::validation::{Folds, Scored};
use crate::features::FeatureKind;
use crate::model::{CascadeSettings, NeuralIdentity};
use crate::rank::second_stage::{DEFAULT_BEST, DEFAULT_MARGIN_NATS};
use crate::rank::shortlist::{Passing, Shortlist};
use crate::{Candidate, Error, Result};

/// The neural model is slow, and this many items settle the four or so weights that are fitted.
const DEFAULT_ITEMS: usize = 600;
/// The first stage must keep its sign, or the cut would keep the worst strings.
const MIN_FIRST_STAGE_WEIGHT: f64 = 0.01;
/// The margin may keep the winner from the neural model in one of this many items.
const ITEMS_PER_LOST_WINNER: usize = 200;
/// The least margin, in nats of ln P.
const MIN_MARGIN_NATS: f64 = 3.0;
/// The first stage errs more on other text than on the kind that it was trained on, and the neural
/// model does not. Leaning this far towards the neural model costs nothing on the first stage's own.
const TRUST_IN_FIRST_STAGE: f64 = 2.0 / 3.0;
/// For the same reason the margin is this much wider than the training items need.
const MARGIN_HEADROOM: f64 = 1.25;

/// A neural model to add to a first stage.
pub(super) struct SecondStage {
    pub(super) cascade: CascadeSettings,
    items: usize,
    pub(super) cache: NeuralCache,
}

/// An item cut to its best strings, with a value of each of these for each candidate.
struct ShortItem {
    /// Its labels and base scores.
    event: Event,
    /// Without the base score.
    first_stage: Vec<f64>,
    neural: Vec<f64>,
    /// Of each feature whose weight is corrected.
    corrected: Vec<Vec<f64>>,
}

struct StageWeights {
    first_stage: f64,
    neural: f64,
    corrections: Vec<f64>,
}

impl SecondStage {
    pub(super) fn open(options: &NeuralOptions, threads: Option<NonZero<usize>>) -> Result<Self> {
        let cache_folder = options.cache.clone().or_else(neural_cache::default_folder);
        let cache = NeuralCache::open(cache_folder.as_deref(), &options.folder, threads)?;
        let neural =
            NeuralIdentity { identity: cache.model.identity(), name: options.name.clone() };
        let best = options.best.map_or(DEFAULT_BEST, NonZero::get);
        let cascade = CascadeSettings { neural, best, margin: None, scores_end: true };
        Ok(Self { cascade, items: options.items.map_or(DEFAULT_ITEMS, NonZero::get), cache })
    }

    /// Returns the neural model's weight, and adjusts `first` to suit. `progress` counts items.
    pub(super) fn fit(
        &mut self,
        corpus: &Corpus,
        first: &mut FirstStage,
        progress: &dyn Fn(),
        notes: &mut Vec<String>,
    ) -> Result<f64> {
        let mut scored = unseen_scores(corpus, first)?;
        scored.retain(|&(index, _)| corpus.events[index].is_informative());
        let corrected = corrected_features(corpus, first);
        let sample = scored.len().min(self.items);
        let mut items = Vec::new();
        for (index, scores) in (0..sample).map(|place| &scored[place * scored.len() / sample]) {
            corpus.extractor.options.fit.stop.check()?;
            let short = self.shorten(corpus, *index, scores, &corrected);
            items.extend(short.map_err(|error| corpus.items[*index].locate(error))?);
            progress();
        }
        if items.is_empty() {
            let cause = "too few items to weight the neural model by cross-validation";
            return Err(Error::argument(cause));
        }
        let mut fitted = fit_weights(&items, None)?;
        if first.weights.is_some() && fitted.first_stage < MIN_FIRST_STAGE_WEIGHT {
            fitted = fit_weights(&items, Some(MIN_FIRST_STAGE_WEIGHT))?;
        }
        if let Some(weights) = &mut first.weights {
            fitted.first_stage *= TRUST_IN_FIRST_STAGE;
            fitted.corrections.iter_mut().for_each(|weight| *weight *= TRUST_IN_FIRST_STAGE);
            weights.iter_mut().for_each(|weight| *weight *= fitted.first_stage);
            for (&feature, correction) in corrected.iter().zip(&fitted.corrections) {
                weights[feature] += correction;
            }
        }
        let margin = fit_margin(&items, &fitted);
        self.cascade.margin = Some(margin);
        notes.push(format!(
            "on the {} best strings of {} items, the neural model has weight {:.3} and the first \
             stage {:.3}; the margin is {margin:.3}",
            self.cascade.best,
            items.len(),
            fitted.neural,
            fitted.first_stage
        ));
        Ok(fitted.neural)
    }

    /// The item cut to its best strings by `scores`, or `None` if that teaches nothing.
    fn shorten(
        &mut self,
        corpus: &Corpus,
        index: usize,
        scores: &[f64],
        corrected: &[usize],
    ) -> Result<Option<ShortItem>> {
        let (item, whole) = (&corpus.items[index], &corpus.events[index]);
        let stop = &corpus.extractor.options.fit.stop;
        let strings = Candidate::strings(&item.borrowed(), stop)?;
        let passing = Passing { strings: Some(self.cascade.best), margin: None };
        let shortlist = Shortlist::new(&strings, scores, passing, stop)?;
        let places = &shortlist.places;
        let event = Event {
            base: kept(&whole.base, places),
            gold: kept(&whole.gold, places),
            gains: whole.gains.as_ref().map(|gains| kept(gains, places)),
            ..Event::default()
        };
        if !event.is_informative() {
            return Ok(None);
        }
        let printed = shortlist.leaders.iter().flat_map(|&index| item.candidates[index].printed());
        let printed: Vec<_> = printed.collect();
        let passed: Vec<&str> = printed.iter().map(AsRef::as_ref).collect();
        let ln_probs = self.cache.ln_probs(&passed, item.context.as_deref(), stop);
        let ln_probs = ln_probs.map_err(|error| shortlist.locate(error))?;
        let with_base = kept(scores, places).into_iter().zip(&event.base);
        Ok(Some(ShortItem {
            first_stage: with_base.map(|(score, base)| score - base).collect(),
            neural: places.iter().flatten().map(|&place| ln_probs[place]).collect(),
            corrected: corrected
                .iter()
                .map(|&feature| kept(&whole.values_of(feature), places))
                .collect(),
            event,
        }))
    }
}

/// The values of the candidates that have a place on a shortlist.
fn kept<Value: Copy>(values: &[Value], places: &[Option<usize>]) -> Vec<Value> {
    let placed = values.iter().zip(places).filter(|(_, place)| place.is_some());
    placed.map(|(&value, _)| value).collect()
}

/// The scores that the first stage would give the training items if it had not seen them.
fn unseen_scores(corpus: &Corpus, first: &FirstStage) -> Result<Vec<Scored>> {
    if first.weights.is_none() {
        return Ok(corpus
            .training()
            .map(|index| (index, corpus.events[index].base.clone()))
            .collect());
    }
    let halves = folds::halves(corpus);
    let (scored, _) =
        Folds::new(corpus, &corpus.extractor.features, &halves)?.score(first.penalty, &|| {})?;
    Ok(scored)
}

/// The n-gram scores and the word count, which say in part what the neural model says better.
fn corrected_features(corpus: &Corpus, first: &FirstStage) -> Vec<usize> {
    let Some(weights) = &first.weights else { return Vec::new() };
    let is_corrected = |&feature: &usize| {
        let kind = corpus.features[feature].kind;
        weights[feature] != 0.0 && matches!(kind, FeatureKind::LnProb(_) | FeatureKind::WordCount)
    };
    (0..weights.len()).filter(is_corrected).collect()
}

/// With a `fixed_first_stage` weight, the others are fitted beside that.
fn fit_weights(items: &[ShortItem], fixed_first_stage: Option<f64>) -> Result<StageWeights> {
    let events: Vec<Event> = items.iter().map(|item| item.to_event(fixed_first_stage)).collect();
    // To the optimiser they are all numbers from outside, and so are standardised.
    let kinds = vec![Some(FeatureKind::Caller); 2 + items[0].corrected.len()];
    let options = FitOptions::default();
    let problem = Problem::new(events.iter(), &kinds, &options)?;
    let mut parameters = Vec::new();
    fit(&problem, Penalty { variance: 10.0, l1: 0.0 }, &options, &mut parameters)?;
    let weights = problem.weights(&parameters);
    Ok(StageWeights {
        first_stage: fixed_first_stage.unwrap_or(weights[0]),
        neural: weights[1],
        corrections: weights[2..].to_vec(),
    })
}

/// The margin that all but a few of the cascade's winners are within. It stays near the default
/// where there are too few items to tell how far behind a winner can be.
fn fit_margin(items: &[ShortItem], weights: &StageWeights) -> f64 {
    let mut gaps: Vec<f64> = items.iter().map(|item| item.gap_of_winner(weights)).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    let fitted = MARGIN_HEADROOM * gaps[gaps.len() - 1 - gaps.len() / ITEMS_PER_LOST_WINNER];
    let least_nats =
        if gaps.len() < ITEMS_PER_LOST_WINNER { DEFAULT_MARGIN_NATS } else { MIN_MARGIN_NATS };
    fitted.max(least_nats * weights.neural.abs())
}

impl ShortItem {
    /// How far behind its best the adjusted first stage has the candidate that wins in the end.
    fn gap_of_winner(&self, weights: &StageWeights) -> f64 {
        let first_stage = |index: usize| {
            let corrected = self.corrected.iter().zip(&weights.corrections);
            let correction: f64 = corrected.map(|(values, weight)| weight * values[index]).sum();
            self.event.base[index] + weights.first_stage * self.first_stage[index] + correction
        };
        let total = |index: usize| first_stage(index) + weights.neural * self.neural[index];
        let candidates = 0..self.neural.len();
        let best = candidates.clone().map(first_stage).fold(f64::MIN, f64::max);
        let winner = candidates.max_by(|&one, &other| total(one).total_cmp(&total(other)));
        winner.map_or(0.0, |winner| best - first_stage(winner))
    }

    /// Its features are the first stage's score, the neural score and the corrected features.
    fn to_event(&self, fixed_first_stage: Option<f64>) -> Event {
        let mut event = self.event.clone();
        let mut first_stage = self.first_stage.clone();
        if let Some(weight) = fixed_first_stage {
            for (base, score) in event.base.iter_mut().zip(&mut first_stage) {
                *base += weight * std::mem::take(score);
            }
        }
        let mut columns = Columns::default();
        let features = [&first_stage, &self.neural].into_iter().chain(&self.corrected);
        let numbered: Vec<_> = features.map(|values| (columns.new_feature(), values)).collect();
        for candidate in 0..event.base.len() {
            for &(number, values) in &numbered {
                columns.add(number, values[candidate]);
            }
            columns.end_candidate();
        }
        event.patterns = columns.finish();
        event
    }
}
