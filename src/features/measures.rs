//! Real-valued features: measures of the string, and the caller's own numbers.

use std::f64::consts::LN_10;

use crate::base::{hash_text, mix};
use crate::lm::{LanguageModel, LmScratch, SentenceScore};
use crate::{Candidate, Error, Result};

/// Language models are numbered from 0, in the order of the model's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure<'a> {
    LnProb(usize),
    UnknownWords(usize),
    WordCount,
    NeuralLnProb,
    Caller(&'a str),
}

/// Each measure's name, and its name in an LFG model, where Cahill et al. (2007) set the pattern.
const LN_PROB: [&str; 2] = ["lm ln-prob", "GEN_NGRAM_SCORE %X"];
const UNKNOWN_WORDS: [&str; 2] = ["lm unknown-words", "GEN_UNKNOWN_WORDS %X"];
const WORD_COUNT: [&str; 2] = ["word-count", "GEN_WORD_COUNT %X"];
const NEURAL_LN_PROB: &str = "neural ln-prob";
const CALLER: &str = "feature ";

impl<'a> Measure<'a> {
    pub(crate) fn name(self, is_lfg: bool) -> String {
        let numbered = |names: [&str; 2], lm: usize| match lm {
            0 => names[usize::from(is_lfg)].to_owned(),
            _ => format!("{} {}", names[usize::from(is_lfg)], lm + 1),
        };
        match self {
            Self::LnProb(lm) => numbered(LN_PROB, lm),
            Self::UnknownWords(lm) => numbered(UNKNOWN_WORDS, lm),
            Self::WordCount => numbered(WORD_COUNT, 0),
            Self::NeuralLnProb => NEURAL_LN_PROB.to_owned(),
            Self::Caller(name) => format!("{CALLER}{name}"),
        }
    }

    /// The measure with this name, in either spelling.
    pub(crate) fn named(name: &'a str) -> Option<Self> {
        let number =
            |names: [&str; 2]| match names.iter().find_map(|start| name.strip_prefix(start))? {
                "" => Some(0),
                rest => rest.strip_prefix(' ')?.parse::<usize>().ok()?.checked_sub(1),
            };
        (name.strip_prefix(CALLER).map(Self::Caller))
            .or_else(|| number(LN_PROB).map(Self::LnProb))
            .or_else(|| number(UNKNOWN_WORDS).map(Self::UnknownWords))
            .or_else(|| WORD_COUNT.contains(&name).then_some(Self::WordCount))
            .or_else(|| (name == NEURAL_LN_PROB).then_some(Self::NeuralLnProb))
    }

    /// Part of the file format.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        match self {
            Self::LnProb(lm) => mix(1, lm as u64),
            Self::UnknownWords(lm) => mix(2, lm as u64),
            Self::WordCount => mix(3, 0),
            Self::NeuralLnProb => mix(4, 0),
            Self::Caller(name) => mix(5, hash_text(name.as_bytes())),
        }
    }
}

/// Where a word count comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordCount {
    NotNeeded,
    FirstLm,
    WhiteSpace,
}

#[derive(Clone, Copy)]
pub(crate) struct Measurer<'a> {
    lms: &'a [LanguageModel],
    tokenized: bool,
    word_count: WordCount,
}

#[derive(Default)]
pub(crate) struct MeasureScratch {
    lm: LmScratch,
    scores: Vec<SentenceScore>,
}

impl<'a> Measurer<'a> {
    /// The model was trained with the first `trained_lms` of `lms`. The first of those also counts
    /// the words, so that adding a language model later does not change the count.
    pub(crate) fn new(
        lms: &'a [LanguageModel],
        trained_lms: usize,
        counts_words: bool,
        tokenized: bool,
    ) -> Self {
        let word_count = match (counts_words, trained_lms) {
            (false, _) => WordCount::NotNeeded,
            (true, 0) => WordCount::WhiteSpace,
            (true, _) => WordCount::FirstLm,
        };
        Self { lms, tokenized, word_count }
    }

    /// Calls `found` with a candidate's index, a measure and its value. The neural model aside.
    pub(crate) fn measure<'c>(
        self,
        candidates: &[Candidate<'c>],
        scratch: &mut MeasureScratch,
        mut found: impl FnMut(usize, Measure<'c>, f64),
    ) -> Result<()> {
        if !self.lms.is_empty() || self.word_count != WordCount::NotNeeded {
            self.measure_strings(&Candidate::strings(candidates)?, scratch, &mut found);
        }
        for (index, candidate) in candidates.iter().enumerate() {
            for feature in candidate.features {
                if !feature.value.is_finite() {
                    let cause = format!("the feature {:?} is {}", feature.name, feature.value);
                    return Err(Error::argument(cause).in_candidate(index));
                }
                found(index, Measure::Caller(&feature.name), feature.value);
            }
        }
        Ok(())
    }

    fn measure_strings<'c>(
        self,
        strings: &[&str],
        scratch: &mut MeasureScratch,
        found: &mut impl FnMut(usize, Measure<'c>, f64),
    ) {
        for (number, lm) in self.lms.iter().enumerate() {
            lm.score_batch(strings, self.tokenized, &mut scratch.lm, &mut scratch.scores);
            for (index, score) in scratch.scores.iter().enumerate() {
                found(index, Measure::LnProb(number), score.log10_prob * LN_10);
                found(index, Measure::UnknownWords(number), score.unknown_words.into());
                if number == 0 && self.word_count == WordCount::FirstLm {
                    found(index, Measure::WordCount, score.words.into());
                }
            }
        }
        if self.word_count == WordCount::WhiteSpace {
            for (index, string) in strings.iter().enumerate() {
                found(index, Measure::WordCount, string.split_whitespace().count() as f64);
            }
        }
    }
}
