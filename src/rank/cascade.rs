//! The second stage: a neural model rescores the first stage's best strings.

use rustc_hash::FxHashMap;

use super::RankerBuilder;
use super::ranking::best_first;
use crate::Model;
use crate::features::Measure;
use crate::neural::NeuralModel;
use crate::{Candidate, Error, Result};

/// How many distinct strings are rescored, unless the model or the user says otherwise.
pub(crate) const DEFAULT_BEST: usize = 12;
/// How far below the lowest rescored candidate the best of the others comes to lie, at least.
const GAP: f64 = 1.0;

#[derive(Clone)]
pub(super) struct NeuralStage {
    neural: NeuralModel,
    weight: f64,
    best: usize,
}

/// What the second stage adds to one candidate's score.
#[derive(Clone, Copy)]
pub(super) struct Step {
    was_rescored: bool,
    pub(super) value: f64,
    pub(super) weight: f64,
}

impl Step {
    pub(super) fn change(self) -> f64 {
        self.value * self.weight
    }

    pub(super) fn name(self) -> String {
        if self.was_rescored {
            Measure::NeuralLnProb.name(false)
        } else {
            "below the cut".to_owned()
        }
    }
}

impl NeuralStage {
    pub(super) fn new(parts: &RankerBuilder) -> Result<Option<Self>> {
        let Some(neural) = parts.neural.clone() else {
            if parts.neural_weight.is_some() || parts.neural_best.is_some() {
                return Err(Error::argument(
                    "options for a neural model are set, but there is none",
                ));
            }
            return Ok(None);
        };
        let model = parts.model.as_ref();
        let trained = model.map(Model::settings).and_then(|settings| settings.cascade.as_ref());
        if let Some(cascade) =
            trained.filter(|cascade| cascade.neural.identity != neural.identity())
        {
            return Err(Error::mismatch(format!(
                "the model was trained with the neural model {}, but was given another (identity {:016x})",
                cascade.neural,
                neural.identity()
            )));
        }
        let trained_weight = model.and_then(|model| model.measure_weight(Measure::NeuralLnProb));
        let weight = parts.neural_weight.or(trained_weight).unwrap_or(1.0);
        let untrained_best = if model.is_some() { DEFAULT_BEST } else { usize::MAX };
        let best =
            parts.neural_best.or(trained.map(|cascade| cascade.best)).unwrap_or(untrained_best);
        if !weight.is_finite() || best == 0 {
            return Err(Error::argument(
                "the neural model needs a finite weight and at least one string",
            ));
        }
        Ok(Some(Self { neural, weight, best }))
    }

    /// The step from each first-stage score to the final one.
    pub(super) fn steps(&self, candidates: &[Candidate<'_>], scores: &[f64]) -> Result<Vec<Step>> {
        let shortlist = Shortlist::new(&Candidate::strings(candidates)?, scores, self.best);
        let ln_probs =
            self.neural.ln_probs(&shortlist.strings).map_err(|error| shortlist.locate(error))?;
        let (mut lowest_rescored, mut highest_other) = (f64::INFINITY, f64::NEG_INFINITY);
        for (score, place) in scores.iter().zip(&shortlist.places) {
            match *place {
                Some(place) => {
                    lowest_rescored = lowest_rescored.min(score + ln_probs[place] * self.weight)
                }
                None => highest_other = highest_other.max(*score),
            }
        }
        let drop = (lowest_rescored - GAP - highest_other).min(0.0);
        let step = |place: &Option<usize>| match *place {
            Some(place) => Step { was_rescored: true, value: ln_probs[place], weight: self.weight },
            None => Step { was_rescored: false, value: 1.0, weight: drop },
        };
        Ok(shortlist.places.iter().map(step).collect())
    }
}

/// The best distinct strings of a list. A string ranks by its best candidate.
pub(crate) struct Shortlist<'a> {
    pub(crate) strings: Vec<&'a str>,
    /// For each candidate, where its string is in `strings`.
    pub(crate) places: Vec<Option<usize>>,
}

impl<'a> Shortlist<'a> {
    /// Takes `best` strings, and any more that tie with the last of them.
    pub(crate) fn new(strings: &[&'a str], scores: &[f64], best: usize) -> Self {
        let mut shortlist = Self { strings: Vec::new(), places: vec![None; strings.len()] };
        let mut place_of = FxHashMap::default();
        let mut cut = f64::INFINITY;
        for index in best_first(scores) {
            let is_passing = place_of.len() < best || scores[index] == cut;
            if is_passing && !place_of.contains_key(strings[index]) {
                place_of.insert(strings[index], shortlist.strings.len());
                shortlist.strings.push(strings[index]);
                cut = scores[index];
            }
            shortlist.places[index] = place_of.get(strings[index]).copied();
        }
        shortlist
    }

    /// Turns an error about one of `strings` into one about the first candidate that has it.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let place = error.candidate();
        match self.places.iter().position(|&held| held.is_some() && held == place) {
            Some(index) => error.in_candidate(index),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shortlist;

    #[test]
    fn ties_at_the_cut_pass_and_equal_strings_count_once() {
        let strings = ["a", "b", "a", "c", "d", "b"];
        let shortlist = Shortlist::new(&strings, &[5.0, 3.0, 4.0, 3.0, 2.0, 0.0], 2);
        assert_eq!(shortlist.strings, ["a", "b", "c"]);
        assert_eq!(shortlist.places, [Some(0), Some(1), Some(0), Some(2), None, Some(1)]);
    }
}
