//! Mean scores, by which candidates of different content can be compared.

use super::cascade::Call;
use crate::base::memory;
use crate::strings::WordSplitter;
use crate::{Candidate, Result};

/// What each candidate's score is divided by.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Divisors(
    /// Empty where scores are not divided.
    pub(super) Vec<f64>,
);

impl Divisors {
    /// The numbers of words and punctuation marks, but at least 1.
    pub(super) fn of_words(candidates: &[Candidate<'_>], call: &Call) -> Result<Self> {
        let mut splitter = WordSplitter::default();
        let mut divisors = memory::with_capacity(candidates.len())?;
        for string in Candidate::strings(candidates, &call.stop)? {
            call.stop.check_at(divisors.len())?;
            memory::check_for_text(string.len())?;
            divisors.push(splitter.count(string, call.tokenized).max(1) as f64);
        }
        Ok(Self(divisors))
    }

    pub(super) fn of(&self, candidate: usize) -> f64 {
        self.0.get(candidate).copied().unwrap_or(1.0)
    }
}
