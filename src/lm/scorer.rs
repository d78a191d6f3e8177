//! An n-gram model as a ranker uses it.

use std::f64::consts::LN_10;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::model::LanguageModel;
use super::scoring::Scoring;
use super::vocabulary::{END, MARKERS, UNKNOWN};
use crate::Result;
use crate::features::{StringScore, StringScorer};
use crate::words::splitting::Splitting;
use crate::words::tokenizer::Tokenizer;

/// How far below the rarest word an unknown one lies. `<unk>` stands for all unknown words
/// together, so its own probability would let a misspelling beat a real word.
const UNKNOWN_LOG10_MARGIN: f32 = 2.0;
/// Toolkits write about -99 for a word that can never occur.
const LOG10_IMPOSSIBLE: f32 = -90.0;

/// How an n-gram model reads and scores a candidate, beyond what its identity covers.
///
/// A log-linear model stores these for each language model, because its weights fit only them.
/// The default is that of models of format version 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conventions {
    /// `None` splits as format version 1 does.
    splitting: Option<Splitting>,
    /// The unigram probability of an unknown word, which is then in no longer n-gram.
    /// `None` scores it as `<unk>`.
    unknown_log10_prob: Option<f32>,
}

struct NgramScorer {
    lm: LanguageModel,
    tokenizer: Tokenizer,
    unknown_log10_prob: Option<f32>,
}

impl LanguageModel {
    /// The conventions for a ranker or a training run that has none stored.
    pub(crate) fn conventions(&self) -> Conventions {
        let unknown_log10_prob = Some(self.unknown_log10_prob());
        Conventions { splitting: self.splitting().cloned(), unknown_log10_prob }
    }

    pub(crate) fn scorer(&self, conventions: &Conventions) -> Arc<dyn StringScorer> {
        let settings = self.tokenizer().settings.clone();
        Arc::new(NgramScorer {
            lm: self.clone(),
            tokenizer: Tokenizer::new(settings, conventions.splitting.as_ref()),
            unknown_log10_prob: conventions.unknown_log10_prob,
        })
    }

    fn unknown_log10_prob(&self) -> f32 {
        let unigrams = self.sections().unigrams();
        let words = &unigrams[MARKERS.len()..];
        // Words are sorted from the most probable down. Trying the last first touches one page.
        let possible = match words.last() {
            Some(last) if last.log10_prob > LOG10_IMPOSSIBLE => words,
            _ => &words[..words.partition_point(|word| word.log10_prob > LOG10_IMPOSSIBLE)],
        };
        let rarest = possible.last().unwrap_or(&unigrams[END as usize]).log10_prob;
        (rarest - UNKNOWN_LOG10_MARGIN).min(unigrams[UNKNOWN as usize].log10_prob)
    }
}

impl NgramScorer {
    fn scoring(&self, tokenized: bool) -> Scoring<'_> {
        Scoring {
            tokenizer: &self.tokenizer,
            unknown_log10_prob: self.unknown_log10_prob,
            ..self.lm.scoring(tokenized)
        }
    }
}

impl StringScorer for NgramScorer {
    fn check_unchanged(&self) -> Result<()> {
        self.lm.check_unchanged()
    }

    fn context_words(&self) -> Option<usize> {
        // Beyond words that a spelling map deletes, it sees any distance back.
        let deletes_words = self.tokenizer.settings.spelling.values().any(String::is_empty);
        (!deletes_words).then(|| self.lm.ngram_counts().len() - 1)
    }

    fn may_join(&self, letters: [char; 2]) -> bool {
        !self.tokenizer.splits_unspaced_text() || self.lm.joined_pairs().contains(letters)
    }

    #[cfg(feature = "train")]
    fn has_seen(&self, sentence: &str, tokenized: bool) -> bool {
        super::recognition::has_seen(&self.scoring(tokenized), self.lm.ngram_counts(), sentence)
    }

    fn score(&self, strings: &[&str], tokenized: bool, scores: &mut [StringScore]) -> Result<()> {
        let scoring = self.scoring(tokenized);
        let mut places = scores.iter_mut();
        self.lm.score_with(&scoring, strings, &mut |batch| {
            for (sentence, place) in batch.iter().zip(&mut places) {
                *place = StringScore {
                    ln_prob: sentence.log10_prob * LN_10,
                    words: sentence.words,
                    unknown_words: sentence.unknown_words,
                };
            }
        });
        Ok(())
    }
}

impl fmt::Debug for NgramScorer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lm.fmt(out)
    }
}
