//! Estimates an n-gram model from text, in memory.

mod counts;
mod named_options;
mod options;
mod smoothing;
mod training_text;
mod word_lists;

use std::path::Path;

use counts::Counts;
pub use named_options::ESTIMATE_OPTIONS;
pub use options::{EstimateOptions, Smoothing};
use training_text::TrainingText;

use super::compile::compile;
use super::model::LanguageModel;
use super::vocabulary::MARKERS;
use crate::Result;
use crate::base::files::Lines;
use crate::base::threads::Threads;
use crate::words::inference::splitting_for;
use crate::words::splitting::Splitting;

/// Takes sentences one by one, and then builds their model.
pub struct Estimator {
    options: EstimateOptions,
    training_text: TrainingText,
}

impl Estimator {
    /// Checks the options and reads the files that they name.
    pub fn new(options: EstimateOptions) -> Result<Self> {
        options.check()?;
        let mut training_text = TrainingText::new(options.tokenizer()?);
        if let Some(path) = &options.keep_words {
            word_lists::read_lines(Lines::open_encoded(path, options.encoding)?, |line| {
                training_text.keep_words(line)
            })?;
        }
        Ok(Self { options, training_text })
    }

    /// From now on, skips this sentence, whatever its case, spacing and punctuation.
    pub fn leave_out(&mut self, sentence: &str) -> Result<()> {
        self.options.stop.check()?;
        self.training_text.leave_out(sentence)
    }

    /// How many sentences it has skipped for that reason.
    pub fn left_out(&self) -> usize {
        self.training_text.left_out
    }

    /// Adds a sentence, or several with `<s>` or `</s>` between them. One with no words is skipped.
    pub fn add(&mut self, sentence: &str) -> Result<()> {
        self.options.stop.check()?;
        self.training_text.add(sentence)
    }

    /// Adds each line of a text file, and calls `progress` after each.
    pub fn add_file(&mut self, path: &Path, progress: impl Fn()) -> Result<()> {
        let mut lines = Lines::open_encoded(path, self.options.encoding)?;
        while let Some(line) = lines.next_line()? {
            self.add(line).map_err(|error| lines.locate(error))?;
            progress();
        }
        Ok(())
    }

    /// The model and any warnings. It uses every core, and is the same at any number of them.
    pub fn finish(self) -> Result<(LanguageModel, Vec<String>)> {
        // On one thread of the pool, each step can reuse the memory that the last has freed.
        Threads::default().install(|| self.estimate())
    }

    fn estimate(self) -> Result<(LanguageModel, Vec<String>)> {
        let Self { options, training_text } = self;
        let (words, text, settings) =
            training_text.finish(options.vocabulary_limit, options.prune_at(1))?;
        let counts = Counts::of_every_order(text, words.len(), &options)?;
        let (mut orders, warnings) = smoothing::estimate(counts, &options)?;
        options.stop.check()?;
        if options.rounded {
            for weights in orders.iter_mut().flat_map(|order| &mut order.weights) {
                weights.log10_prob = rounded(weights.log10_prob);
                weights.log10_backoff = rounded(weights.log10_backoff);
            }
        }
        let words: Vec<&str> = words.iter().map(|word| &**word).collect();
        // The options have settled the case.
        let splitting =
            Splitting { folds_unknown_words: false, ..splitting_for(&words[MARKERS.len()..]) };
        Ok((compile(&words, orders, settings, splitting)?, warnings))
    }
}

/// The nearest sixteenth. Adding 0 turns -0 into 0.
fn rounded(log10: f32) -> f32 {
    (log10 * 16.0).round() / 16.0 + 0.0
}
