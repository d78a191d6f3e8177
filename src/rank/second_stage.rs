//! The second stage: a neural model rescores the strings to which the first stage leaves a chance.

use std::sync::Arc;

use super::cascade::Call;
use super::ranking::{Ranking, Rescoring, Term};
use super::shortlist::{Passing, Shortlist};
use crate::base::{Stop, memory};
use crate::features::{
    Neural, NumericFeature, RescoreRequest, Rescored, Rescorer, StringScore, StringScorer,
};
use crate::model::{CascadeSettings, Model};
use crate::{Candidate, Error, Result};

/// How many distinct strings are rescored, unless the model or the user says otherwise.
pub(crate) const DEFAULT_BEST: usize = 12;
/// The margin where none was fitted, as the difference in ln P that would make it up.
pub(crate) const DEFAULT_MARGIN_NATS: f64 = 6.0;
/// How far below the lowest rescored candidate the best of the others comes to lie, at least.
const GAP: f64 = 1.0;

/// What the user has said of the second stage. It overrules the model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CascadeOptions {
    pub(super) weight: Option<f64>,
    pub(super) best: Option<usize>,
    pub(super) margin: Option<f64>,
}

/// Which of a list's scores must not rest on a shortcut.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    /// This many of the best strings that pass.
    Top(usize),
    /// All, even that of a string without a rival.
    Full,
}

/// How a first stage and a neural model go together.
#[derive(Clone, Copy)]
pub(super) struct CascadeWeights {
    pub(super) neural: f64,
    /// Takes back some of the first n-gram model's ln P, which says in part what the neural model
    /// says better. A trained cascade has this in its first stage.
    pub(super) lm: f64,
    /// As [`DEFAULT_MARGIN_NATS`], so that the margin follows a weight that the user sets.
    pub(super) margin_nats: Option<f64>,
}

impl CascadeWeights {
    /// As the model was trained, or else the defaults.
    pub(super) fn of(model: Option<&Model>) -> Self {
        let Some(model) = model else { return Self { neural: 1.0, lm: 0.0, margin_nats: None } };
        let neural = model.numeric_weight(NumericFeature::NeuralLnProb).unwrap_or(1.0);
        let margin = model.settings().cascade.as_ref().and_then(|cascade| cascade.margin);
        let margin = margin.filter(|_| neural != 0.0);
        let margin_nats = margin.map_or(DEFAULT_MARGIN_NATS, |margin| margin / neural.abs());
        Self { neural, lm: 0.0, margin_nats: Some(margin_nats) }
    }
}

pub(super) struct SecondStage {
    pub(super) rescorer: Arc<dyn Rescorer>,
    pub(super) weights: CascadeWeights,
    pub(super) passing: Passing,
    takes_shortcuts: bool,
    scores_end: bool,
}

/// A list between its two stages.
pub(super) struct PendingRescore {
    pub(super) request: RescoreRequest,
    shortlist: Shortlist,
    weights: CascadeWeights,
    /// For each string on the shortlist, or zeros if its weight is 0.
    lm_scores: Vec<StringScore>,
    takes_shortcuts: bool,
}

impl SecondStage {
    pub(super) fn new(
        neural: Option<Neural>,
        model: Option<&Model>,
        fitted: CascadeWeights,
        options: CascadeOptions,
    ) -> Result<Option<Self>> {
        let trained = model.and_then(|model| model.settings().cascade.as_ref());
        if let Some(cascade) = trained {
            check_identity(cascade, neural.as_ref())?;
        }
        let Some(neural) = neural else {
            if options != CascadeOptions::default() {
                let cause = "options for a neural model are set, but there is none";
                return Err(Error::argument(cause).with_option_remedy("give it with {neural}"));
            }
            return Ok(None);
        };
        let Some(rescorer) = rescorer(neural, trained)? else { return Ok(None) };
        // The n-gram model's weight was fitted together with the other, and goes with no new one.
        let weights =
            options.weight.map_or(fitted, |neural| CascadeWeights { neural, lm: 0.0, ..fitted });
        let strings = options.best.or(trained.map(|it| it.best)).or(model.map(|_| DEFAULT_BEST));
        if !weights.neural.is_finite() || strings == Some(0) {
            let cause = "the neural model needs a finite weight and at least one string";
            return Err(Error::argument(cause));
        }
        let margin = options.margin.or(weights.margin_nats.map(|nats| nats * weights.neural.abs()));
        if let Some(margin) = margin.filter(|margin| margin.is_nan() || *margin < 0.0) {
            return Err(Error::argument(format!("the neural model's margin is {margin}"))
                .with_option_remedy("{neural-margin} takes a number from 0, or inf"));
        }
        // `inf` is how users ask for no shortcuts.
        let takes_shortcuts = margin.is_none_or(f64::is_finite);
        let passing = Passing { strings, margin: margin.filter(|_| takes_shortcuts) };
        let scores_end = trained.is_none_or(|cascade| cascade.scores_end);
        Ok(Some(Self { rescorer, weights, passing, takes_shortcuts, scores_end }))
    }

    /// What is left to do after the first stage, or `None` if that has left one string no rival.
    pub(super) fn prepare(
        &self,
        rivals: &[Candidate<'_>],
        ranking: &mut Ranking,
        lms: &[Arc<dyn StringScorer>],
        call: &Call,
        precision: Precision,
    ) -> Result<Option<PendingRescore>> {
        let Ranking { scores, divisors, rescorings, beam_strings, .. } = ranking;
        let (Call { stop, .. }, weights) = (call, self.weights);
        // A beam has dropped what it could, and an estimate might lose what it has found.
        let precision = if beam_strings.is_empty() { precision } else { Precision::Full };
        let takes_shortcuts = self.takes_shortcuts && precision != Precision::Full;
        let margin = self.passing.margin.filter(|_| takes_shortcuts);
        let strings = Candidate::strings(rivals, stop)?;
        let of_rivals = &scores[..rivals.len()];
        let mut shortlist = if beam_strings.is_empty() {
            Shortlist::new(&strings, of_rivals, Passing { margin, ..self.passing }, stop)?
        } else {
            Shortlist::of_chosen(&strings, of_rivals, beam_strings, stop)?
        };
        // One that is ruled out stays last, even if a better candidate's string has passed.
        for (index, place) in shortlist.places.iter_mut().enumerate() {
            place.take_if(|it| shortlist.leaders[*it] != index && rivals[index].is_ruled_out());
        }
        shortlist.places.resize(scores.len(), None);
        if shortlist.leaders.is_empty() || shortlist.leaders.len() == 1 && margin.is_some() {
            *rescorings = memory::with_capacity(scores.len())?;
            for place in shortlist.places {
                stop.check_at(rescorings.len())?;
                let below = Rescoring::BelowTheCut { change: 0.0 };
                rescorings.push(if place.is_some() { Rescoring::Unrivalled } else { below });
            }
            return Ok(None);
        }
        let mut request = RescoreRequest::new(call.context.clone(), self.scores_end);
        memory::check_for_text(shortlist.leaders.iter().map(|&it| strings[it].len()).sum())?;
        let mut lm_scores = memory::with_capacity(shortlist.leaders.len())?;
        for &index in &shortlist.leaders {
            stop.check_at(lm_scores.len())?;
            let mut lm_score = [StringScore::default()];
            if weights.lm != 0.0 {
                lms[0].score(&[strings[index]], call.tokenized, &mut lm_score)?;
            }
            let first_stage = scores[index] + weights.lm * lm_score[0].ln_prob / divisors.of(index);
            let printed = rivals[index].running_text().unwrap_or_default();
            request.add(&printed, first_stage, weights.neural / divisors.of(index));
            lm_scores.extend(lm_score);
        }
        // Without a first stage that sets a margin, ln P is what users read, and few cost little.
        let is_short_and_alone = margin.is_none() && lm_scores.len() <= DEFAULT_BEST;
        if let Precision::Top(top) = precision {
            let may_estimate = takes_shortcuts && weights.neural > 0.0 && !is_short_and_alone;
            request.exact_top = may_estimate.then_some(top);
        }
        Ok(Some(PendingRescore { request, shortlist, weights, lm_scores, takes_shortcuts }))
    }
}

impl PendingRescore {
    /// Takes the first stage's scores in `ranking` to the final ones.
    pub(super) fn finish(
        &self,
        rescored: Result<Vec<Rescored>>,
        ranking: &mut Ranking,
        stop: &Stop,
    ) -> Result<()> {
        let rescored = rescored.map_err(|error| self.shortlist.locate(error))?;
        let Ranking { scores, divisors, rescorings, .. } = ranking;
        let passed = |index: usize| {
            let place = self.shortlist.places[index]?;
            let term = |value: f64, weight| Term { value: value / divisors.of(index), weight };
            Some(Rescoring::Passed {
                neural: term(rescored[place].ln_prob, self.weights.neural),
                lm: term(self.lm_scores[place].ln_prob, self.weights.lm),
                estimated_tokens: rescored[place].estimated_tokens,
            })
        };
        let (mut lowest_passed, mut highest_passed) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut highest_other = f64::NEG_INFINITY;
        for (index, &score) in scores.iter().enumerate() {
            match passed(index) {
                Some(rescoring) => {
                    lowest_passed = lowest_passed.min(score + rescoring.change());
                    highest_passed = highest_passed.max(score + rescoring.change());
                }
                None => highest_other = highest_other.max(score),
            }
        }
        let mut change = (lowest_passed - GAP - highest_other).min(0.0);
        if self.takes_shortcuts {
            // Otherwise a string would come nearer to the winner by being too far behind to pass.
            change = change.min(highest_passed - scores[self.shortlist.leaders[0]]);
        }
        *rescorings = memory::with_capacity(scores.len())?;
        for (index, score) in scores.iter_mut().enumerate() {
            stop.check_at(index)?;
            let rescoring = passed(index).unwrap_or(Rescoring::BelowTheCut { change });
            *score += rescoring.change();
            rescorings.push(rescoring);
        }
        ranking.check_finite()
    }
}

/// `None` for an encoder that training found of no help.
fn rescorer(
    neural: Neural,
    trained: Option<&CascadeSettings>,
) -> Result<Option<Arc<dyn Rescorer>>> {
    match (neural, trained.and_then(|cascade| cascade.probe.as_ref())) {
        (Neural::LanguageModel(model), _) => Ok(Some(model)),
        (Neural::Encoder(encoder), Some(probe)) => probe.on(encoder),
        (Neural::Encoder(_), None) => {
            let cause = "the neural model is an encoder, which ranks only with a model that was \
                         trained with it";
            Err(Error::mismatch(cause).with_option_remedy(
                "train on your items with the same {neural}, and give the result as {model}",
            ))
        }
    }
}

fn check_identity(cascade: &CascadeSettings, given: Option<&Neural>) -> Result<()> {
    let cause = format!("the model was trained with the neural model {}", cascade.neural);
    match given.map(Neural::identity) {
        Some(identity) if identity == cascade.neural.identity => Ok(()),
        Some(other) => {
            Err(Error::mismatch(format!("{cause}, but was given another (identity {other:016x})")))
        }
        None => Err(Error::mismatch(format!("{cause}, which is missing"))
            .with_option_remedy("give it with {neural}")),
    }
}
