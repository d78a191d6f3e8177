//! The strings of a list that go on to the neural model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranking::best_first;
use crate::base::{Stop, memory};
use crate::{Error, Result};

/// Which distinct strings pass. The default passes all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passing {
    /// This many of the best, and any more that tie with the last of them.
    pub(crate) strings: Option<usize>,
    /// None that is further behind the best.
    pub(crate) margin: Option<f64>,
}

impl Passing {
    /// Whether a new string passes with `score`, after the better ones that have `passed`.
    pub(super) fn admits(self, passed: &[f64], score: f64) -> bool {
        let (Some(&best), Some(&last)) = (passed.first(), passed.last()) else { return true };
        let has_room = self.strings.is_none_or(|most| passed.len() < most) || score == last;
        has_room && self.is_within_margin(best, score)
    }

    pub(super) fn is_within_margin(self, best: f64, score: f64) -> bool {
        self.margin.is_none_or(|margin| best - score <= margin)
    }
}

/// The best distinct strings of a list. A string ranks by its best candidate.
pub(crate) struct Shortlist {
    /// The best candidate of each string, best first.
    pub(crate) leaders: Vec<usize>,
    /// For each candidate, where its string is in `leaders`.
    pub(crate) places: Vec<Option<usize>>,
}

impl Shortlist {
    pub(crate) fn new(
        strings: &[&str],
        scores: &[f64],
        passing: Passing,
        stop: &Stop,
    ) -> Result<Self> {
        Self::of(strings, scores, |_, passed, score| passing.admits(passed, score), stop)
    }

    /// With the `chosen` strings, whatever their scores.
    pub(super) fn of_chosen(
        strings: &[&str],
        scores: &[f64],
        chosen: &[String],
        stop: &Stop,
    ) -> Result<Self> {
        let chosen = FxHashSet::from_iter(chosen.iter().map(String::as_str));
        Self::of(strings, scores, |string, _, _| chosen.contains(string), stop)
    }

    fn of(
        strings: &[&str],
        scores: &[f64],
        admits: impl Fn(&str, &[f64], f64) -> bool,
        stop: &Stop,
    ) -> Result<Self> {
        let (mut leaders, mut places) = (Vec::new(), memory::filled(None, strings.len())?);
        let (mut passed, mut place_of) = (Vec::new(), FxHashMap::default());
        for (step, index) in best_first(scores, stop)?.into_iter().enumerate() {
            stop.check_at(step)?;
            let string = strings[index];
            if admits(string, &passed, scores[index]) && !place_of.contains_key(string) {
                place_of.insert(string, leaders.len());
                leaders.push(index);
                passed.push(scores[index]);
            }
            places[index] = place_of.get(string).copied();
        }
        Ok(Self { leaders, places })
    }

    /// Turns an error about one of its strings into one about the first candidate that has it.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let Some(place) = error.candidate() else { return error };
        match self.places.iter().position(|&held| held == Some(place)) {
            Some(index) => error.in_candidate(index),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortlist(strings: Option<usize>, margin: Option<f64>) -> Shortlist {
        let (list, scores) = (["a", "b", "a", "c", "d", "b"], [5.0, 3.0, 4.0, 3.0, 2.0, 0.0]);
        Shortlist::new(&list, &scores, Passing { strings, margin }, &Stop::default()).unwrap()
    }

    #[test]
    fn ties_at_the_cut_pass_and_equal_strings_count_once() {
        let shortlist = shortlist(Some(2), None);
        assert_eq!(shortlist.leaders, [0, 1, 3]);
        assert_eq!(shortlist.places, [Some(0), Some(1), Some(0), Some(2), None, Some(1)]);
    }

    #[test]
    fn a_string_right_at_the_margin_passes() {
        let leaders = |margin| shortlist(None, Some(margin)).leaders;
        assert_eq!((leaders(1.9), leaders(2.0)), (vec![0], vec![0, 1, 3]));
    }
}
