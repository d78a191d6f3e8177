//! The options of estimation.

use std::path::PathBuf;

use super::word_lists;
use crate::base::Stop;
use crate::base::files::{Encoding, Lines};
use crate::base::limits::MAX_ORDER;
use crate::words::case::Case;
use crate::words::splitting::Splitting;
use crate::words::tokenizer::{Tokenizer, TokenizerSettings};
use crate::{Error, Result};

/// How probability is set aside for unseen n-grams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// Interpolated modified Kneser-Ney, as in KenLM
    KneserNey,
    /// Interpolated Witten-Bell, as in IRSTLM
    WittenBell,
    /// Witten-Bell that uses a lower order only for unseen n-grams
    WittenBellBackoff,
}

/// How to prepare text and estimate a model from it.
#[derive(Clone, Debug)]
pub struct EstimateOptions {
    /// The number of words in the longest n-grams. The default is 4.
    pub order: usize,
    /// The default is modified Kneser-Ney.
    pub smoothing: Smoothing,
    /// For each order from 1, the count at or below which its n-grams are dropped. The last also
    /// serves the higher orders. A word is dropped by counting it as `<unk>`.
    pub prune: Vec<u32>,
    /// Keep only this many of the most frequent words, and count the others as `<unk>`.
    pub vocabulary_limit: Option<usize>,
    /// A file of words that stay in the vocabulary whatever their counts.
    pub keep_words: Option<PathBuf>,
    /// Split at white space only, and keep case.
    pub tokenized: bool,
    /// Do not fold text to lower case.
    pub keep_case: bool,
    /// Write each run of digits as `0`.
    pub normalize_numbers: bool,
    /// Round each log10 to a sixteenth, so that the file compresses better.
    pub rounded: bool,
    /// A file with a word and its replacement on each line.
    pub spelling_map: Option<PathBuf>,
    /// Of the files that these options name.
    pub encoding: Encoding,
    /// Lets another thread stop the work.
    pub stop: Stop,
}

impl Default for EstimateOptions {
    fn default() -> Self {
        Self {
            order: 4,
            smoothing: Smoothing::KneserNey,
            prune: Vec::new(),
            vocabulary_limit: None,
            keep_words: None,
            tokenized: false,
            keep_case: false,
            normalize_numbers: false,
            rounded: false,
            spelling_map: None,
            encoding: Encoding::default(),
            stop: Stop::default(),
        }
    }
}

impl EstimateOptions {
    pub(super) fn check(&self) -> Result<()> {
        if !(1..=MAX_ORDER).contains(&self.order) {
            return Err(Error::limit(format!("the order must be from 1 to {MAX_ORDER}")));
        }
        if self.prune.len() > self.order {
            return Err(Error::argument("there are more pruning counts than orders"));
        }
        if !self.prune.is_sorted() {
            return Err(Error::argument("a pruning count may not be lower than the one before it"));
        }
        Ok(())
    }

    pub(super) fn prune_at(&self, length: usize) -> u32 {
        self.prune.get(length - 1).or(self.prune.last()).copied().unwrap_or(0)
    }

    pub(super) fn tokenizer(&self) -> Result<Tokenizer> {
        let mut settings = TokenizerSettings {
            tokenized: self.tokenized,
            case: if self.tokenized || self.keep_case { Case::Keep } else { Case::Lower },
            ..Default::default()
        };
        let into_atoms = |settings| Tokenizer::new(settings, Some(&Splitting::default()));
        if let Some(path) = &self.spelling_map {
            let lines = Lines::open_encoded(path, self.encoding)?;
            settings.spelling = word_lists::read_spelling(lines, &into_atoms(settings.clone()))?;
        }
        settings.normalize_numbers = self.normalize_numbers;
        Ok(into_atoms(settings))
    }
}
