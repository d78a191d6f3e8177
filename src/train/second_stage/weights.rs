//! Weighs a neural score against the first stage's, on items that neither was fitted to.

use crate::features::FeatureKind;
use crate::train::columns::Columns;
use crate::train::corpus::Corpus;
use crate::train::event::Event;
use crate::train::first_stage::FirstStage;
use crate::train::fit_options::{FitOptions, Penalty};
use crate::train::fitting::fit;
use crate::train::problem::Problem;
use crate::train::validation::Scored;
use crate::{Error, Result};

/// The first stage must keep its sign, or the cut would keep the worst strings.
const MIN_FIRST_STAGE_WEIGHT: f64 = 0.01;

/// An item cut to some of its candidates, with a value of each of these for each.
#[derive(Clone)]
pub(super) struct ShortItem {
    /// Its index in the corpus, and those of its candidates there.
    source: (usize, Vec<usize>),
    /// Its labels and base scores.
    pub(super) event: Event,
    /// Without the base score.
    first_stage: Vec<f64>,
    pub(super) neural: Vec<f64>,
    /// Of each feature whose weight is corrected.
    corrected: Vec<Vec<f64>>,
}

pub(super) struct StageWeights {
    pub(super) first_stage: f64,
    pub(super) neural: f64,
    pub(super) corrections: Vec<f64>,
}

impl StageWeights {
    pub(super) const UNAIDED: Self =
        Self { first_stage: 1.0, neural: 0.0, corrections: Vec::new() };

    /// There must be an item.
    pub(super) fn fit(items: &[ShortItem], first: &FirstStage) -> Result<Self> {
        let fitted = Self::fit_beside(items, None)?;
        if first.weights.is_some() && fitted.first_stage < MIN_FIRST_STAGE_WEIGHT {
            return Self::fit_beside(items, Some(MIN_FIRST_STAGE_WEIGHT));
        }
        Ok(fitted)
    }

    fn fit_beside(items: &[ShortItem], fixed_first_stage: Option<f64>) -> Result<Self> {
        let events: Vec<Event> =
            items.iter().map(|item| item.to_event(fixed_first_stage)).collect();
        // To the optimiser they are all numbers from outside, and so are standardised.
        let kinds = vec![Some(FeatureKind::Caller); 2 + items[0].corrected.len()];
        let options = FitOptions::default();
        let problem = Problem::new(events.iter(), &kinds, &options)?;
        let mut parameters = Vec::new();
        fit(&problem, Penalty { variance: 10.0, l1: 0.0 }, &options, &mut parameters)?;
        let weights = problem.weights(&parameters);
        Ok(Self {
            first_stage: fixed_first_stage.unwrap_or(weights[0]),
            neural: weights[1],
            corrections: weights[2..].to_vec(),
        })
    }
}

/// How far behind its best the adjusted first stage has each item's winner, the nearest first.
pub(super) fn gaps_of_winners(items: &[ShortItem], weights: &StageWeights) -> Vec<f64> {
    let mut gaps: Vec<f64> = items.iter().map(|item| item.gap_of_winner(weights)).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps
}

pub(super) fn too_few_items() -> Error {
    Error::argument("too few items to weight the neural model by cross-validation")
}

impl ShortItem {
    /// The `kept` candidates of an event that the first stage gives `scores`. Their neural scores
    /// are 0 so far.
    pub(super) fn new(
        corpus: &Corpus,
        index: usize,
        scores: &[f64],
        kept: &[usize],
        corrected: &[usize],
    ) -> Self {
        fn pick<Value: Copy>(values: &[Value], kept: &[usize]) -> Vec<Value> {
            kept.iter().map(|&index| values[index]).collect()
        }
        let whole = &corpus.events[index];
        Self {
            source: (index, kept.to_vec()),
            event: Event {
                base: pick(&whole.base, kept),
                gold: pick(&whole.gold, kept),
                gains: whole.gains.as_ref().map(|gains| pick(gains, kept)),
                ..Event::default()
            },
            first_stage: kept.iter().map(|&index| scores[index] - whole.base[index]).collect(),
            neural: vec![0.0; kept.len()],
            corrected: corrected.iter().map(|&it| pick(&whole.values_of(it), kept)).collect(),
        }
    }

    pub(super) fn loss(&self, weights: &StageWeights) -> f64 {
        let totals = (0..self.neural.len()).map(|index| self.total(index, weights));
        self.event.loss(&mut Vec::from_iter(totals))
    }

    /// Scores for all the item's candidates, by which its winner wins.
    pub(super) fn scored(&self, corpus: &Corpus, weights: &StageWeights) -> Scored {
        let (index, kept) = &self.source;
        let mut scores = vec![0.0; corpus.events[*index].base.len()];
        scores[kept[self.winner(weights)]] = 1.0;
        (*index, scores)
    }

    /// How good the candidate is that wins: 1 if it is gold, or its gain.
    pub(super) fn quality_of_winner(&self, weights: &StageWeights) -> f64 {
        let (winner, Event { gold, gains, .. }) = (self.winner(weights), &self.event);
        gains.as_ref().map_or(u8::from(gold[winner]).into(), |gains| gains[winner])
    }

    fn winner(&self, weights: &StageWeights) -> usize {
        let total = |index: usize| self.total(index, weights);
        (0..self.neural.len())
            .max_by(|&one, &other| total(one).total_cmp(&total(other)))
            .unwrap_or(0)
    }

    fn adjusted_first_stage(&self, index: usize, weights: &StageWeights) -> f64 {
        let corrected = self.corrected.iter().zip(&weights.corrections);
        let correction: f64 = corrected.map(|(values, weight)| weight * values[index]).sum();
        self.event.base[index] + weights.first_stage * self.first_stage[index] + correction
    }

    fn total(&self, index: usize, weights: &StageWeights) -> f64 {
        self.adjusted_first_stage(index, weights) + weights.neural * self.neural[index]
    }

    fn gap_of_winner(&self, weights: &StageWeights) -> f64 {
        let first_stage = |index: usize| self.adjusted_first_stage(index, weights);
        let best = (0..self.neural.len()).map(first_stage).fold(f64::MIN, f64::max);
        best - first_stage(self.winner(weights))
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
