//! Numeric features: scores of the string, and the caller's own numbers.

use super::identity::{Feature, FeatureKind};
use super::key::Key;
use crate::base::{hash_text, mix};

const NEURAL_LN_PROB: &str = "neural ln-prob";
const CONSENSUS: &str = "consensus";
const BASE: &str = "base";
const CALLER_PREFIX: &str = "feature ";

/// Language models are numbered from 0, in the order of the model's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumericFeature<'a> {
    LnProb(usize),
    UnknownWords(usize),
    WordCount,
    NeuralLnProb,
    /// The expected chrF against the list.
    Consensus,
    /// Its weight is 1 in a model that has none for it.
    Base,
    Caller(&'a str),
}

/// What a model calls the scores of the string. Their keys are the same in every model.
pub(crate) struct NumericNames {
    ln_prob: &'static str,
    unknown_words: &'static str,
    word_count: &'static str,
}

impl NumericNames {
    pub(crate) const USUAL: Self =
        Self { ln_prob: "lm ln-prob", unknown_words: "lm unknown-words", word_count: "word-count" };
    /// After Cahill, Forst and Rohrer (2007).
    pub(crate) const XLE: Self = Self {
        ln_prob: "GEN_NGRAM_SCORE %X",
        unknown_words: "GEN_UNKNOWN_WORDS %X",
        word_count: "GEN_WORD_COUNT %X",
    };

    fn parse(&self, name: &str) -> Option<NumericFeature<'static>> {
        let lm_after = |start: &str| match name.strip_prefix(start)? {
            "" => Some(0),
            number => number.strip_prefix(' ')?.parse::<usize>().ok()?.checked_sub(1),
        };
        if name == self.word_count {
            Some(NumericFeature::WordCount)
        } else if let Some(lm) = lm_after(self.ln_prob) {
            Some(NumericFeature::LnProb(lm))
        } else {
            lm_after(self.unknown_words).map(NumericFeature::UnknownWords)
        }
    }
}

impl<'a> NumericFeature<'a> {
    /// The numeric feature that a user's text names, in any model's spelling.
    pub(crate) fn parse(name: &'a str) -> Option<Self> {
        if let Some(callers_name) = name.strip_prefix(CALLER_PREFIX) {
            return Some(Self::Caller(callers_name));
        }
        match name {
            NEURAL_LN_PROB => Some(Self::NeuralLnProb),
            CONSENSUS => Some(Self::Consensus),
            BASE => Some(Self::Base),
            _ => NumericNames::USUAL.parse(name).or_else(|| NumericNames::XLE.parse(name)),
        }
    }

    pub(crate) fn to_feature(self, names: &NumericNames) -> Feature {
        let of_lm = |name: &str, lm: usize| match lm {
            0 => name.to_owned(),
            _ => format!("{name} {}", lm + 1),
        };
        let (kind, name) = match self {
            Self::LnProb(lm) => (FeatureKind::LnProb(lm), of_lm(names.ln_prob, lm)),
            Self::UnknownWords(lm) => {
                (FeatureKind::UnknownWords(lm), of_lm(names.unknown_words, lm))
            }
            Self::WordCount => (FeatureKind::WordCount, names.word_count.to_owned()),
            Self::NeuralLnProb => (FeatureKind::NeuralLnProb, NEURAL_LN_PROB.to_owned()),
            Self::Consensus => (FeatureKind::Consensus, CONSENSUS.to_owned()),
            Self::Base => (FeatureKind::Base, BASE.to_owned()),
            Self::Caller(name) => (FeatureKind::Caller, format!("{CALLER_PREFIX}{name}")),
        };
        Feature { key: self.key(), kind, name }
    }

    /// Part of the file format.
    #[inline]
    pub(crate) fn key(self) -> Key {
        Key(match self {
            Self::LnProb(lm) => mix(1, lm as u64),
            Self::UnknownWords(lm) => mix(2, lm as u64),
            Self::WordCount => mix(3, 0),
            Self::NeuralLnProb => mix(4, 0),
            Self::Caller(name) => mix(5, hash_text(name.as_bytes())),
            Self::Consensus => mix(7, 0),
            Self::Base => mix(8, 0),
        })
    }
}
