//! Estimates an n-gram model from text, in memory.

mod corpus;
mod counts;
mod smoothing;
mod word_lists;

use std::path::PathBuf;

use corpus::Corpus;
use counts::Counts;
pub use smoothing::Smoothing;

use super::LanguageModel;
use super::compile::compile;
use super::vocabulary::MARKERS;
use crate::base::files::{Encoding, Lines};
use crate::base::limits::MAX_ORDER;
use crate::words::case::Case;
use crate::words::inference::splitting_for;
use crate::words::splitting::Splitting;
use crate::words::tokenizer::{Tokenizer, TokenizerSettings};
use crate::{Error, Result};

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
    /// A file with a word and its replacement on each line.
    pub spelling_map: Option<PathBuf>,
    /// Of the files that these options name.
    pub encoding: Encoding,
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
            spelling_map: None,
            encoding: Encoding::default(),
        }
    }
}

impl EstimateOptions {
    fn check(&self) -> Result<()> {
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

    fn prune_at(&self, length: usize) -> u32 {
        self.prune.get(length - 1).or(self.prune.last()).copied().unwrap_or(0)
    }

    fn tokenizer(&self) -> Result<Tokenizer> {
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

/// Takes sentences one by one, and then builds their model.
pub struct Estimator {
    options: EstimateOptions,
    corpus: Corpus,
}

impl Estimator {
    /// Checks the options and reads the files that they name.
    pub fn new(options: EstimateOptions) -> Result<Self> {
        options.check()?;
        let mut corpus = Corpus::new(options.tokenizer()?);
        if let Some(path) = &options.keep_words {
            word_lists::read_lines(Lines::open_encoded(path, options.encoding)?, |line| {
                corpus.keep_words(line)
            })?;
        }
        Ok(Self { options, corpus })
    }

    /// Adds a sentence, or several with `<s>` or `</s>` between them. One with no words is skipped.
    pub fn add(&mut self, sentence: &str) -> Result<()> {
        self.corpus.add(sentence)
    }

    /// The model and any warnings. It uses rayon's threads, and is the same at any number of them.
    pub fn finish(self) -> Result<(LanguageModel, Vec<String>)> {
        let Self { options, corpus } = self;
        let (words, text, settings) =
            corpus.finish(options.vocabulary_limit, options.prune_at(1))?;
        let counts = Counts::of_every_order(text, words.len(), options.order);
        let (orders, warnings) = smoothing::estimate(counts, &options);
        let words: Vec<&str> = words.iter().map(|word| &**word).collect();
        // The options have settled the case.
        let splitting =
            Splitting { folds_unknown_words: false, ..splitting_for(&words[MARKERS.len()..]) };
        Ok((compile(&words, orders, settings, splitting)?, warnings))
    }
}
