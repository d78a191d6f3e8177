//! An n-gram model as a ranker uses it.

use std::f64::consts::LN_10;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::LanguageModel;
use crate::Result;
use crate::features::{StringScore, StringScorer};

/// How an n-gram model reads and scores a candidate, beyond what its identity covers.
///
/// A log-linear model stores these for each language model, because its weights fit only them.
/// The default is that of models of format version 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conventions {}

#[derive(Debug)]
struct NgramScorer {
    lm: LanguageModel,
}

impl LanguageModel {
    /// The conventions for a ranker or a training run that has none stored.
    pub(crate) fn conventions(&self) -> Conventions {
        Conventions {}
    }

    pub(crate) fn scorer(&self, _conventions: &Conventions) -> Arc<dyn StringScorer> {
        Arc::new(NgramScorer { lm: self.clone() })
    }
}

impl StringScorer for NgramScorer {
    fn identity(&self) -> u64 {
        self.lm.identity()
    }

    fn score(&self, strings: &[&str], tokenized: bool, scores: &mut [StringScore]) -> Result<()> {
        let mut sentences = Vec::new();
        self.lm.score_all(strings, tokenized, &mut sentences);
        for (score, sentence) in scores.iter_mut().zip(sentences) {
            *score = StringScore {
                ln_prob: sentence.log10_prob * LN_10,
                words: sentence.words,
                unknown_words: sentence.unknown_words,
            };
        }
        Ok(())
    }
}
