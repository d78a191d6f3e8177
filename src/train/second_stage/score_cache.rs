//! A language model's scores, remembered across runs if they can be written, and else for this one.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::records::Records;
use crate::features::{Neural, RescoreRequest, Rescorer};
use crate::{Error, Result, Stop, Warning, scorers};

const EXTENSION: &str = "scores3";
/// At most this many scores are lost when a run is killed.
const SENTENCES_PER_WRITE: usize = 64;

/// Scores by the hash of their sentence in its context.
pub struct ScoreCache {
    model: Arc<dyn Rescorer>,
    records: Records,
    known: FxHashMap<u128, f64>,
}

impl ScoreCache {
    /// Opens the language model in `model_folder`, and reads its scores in `folder`.
    pub fn open(folder: &Path, model_folder: &Path) -> Result<Self> {
        match scorers::open_neural(model_folder, None)? {
            Neural::LanguageModel(model) => Ok(Self::new(Some(folder), model)),
            Neural::Encoder(_) => Err(Error::mismatch("an encoder gives no probabilities")),
        }
    }

    pub(super) fn new(folder: Option<&Path>, model: Arc<dyn Rescorer>) -> Self {
        let records = Records::open(folder, model.identity(), EXTENSION, size_of::<f64>());
        let score = |place| f64::from_le_bytes(records.value(place).as_chunks().0[0]);
        let known = records.earlier_keys().map(|(key, place)| (key, score(place))).collect();
        Self { model, records, known }
    }

    /// Says so if scores could not be saved.
    pub fn warning(&self) -> Option<Warning> {
        self.records.warning()
    }

    /// Each sentence's ln P after `context`, with its end. Only the scores that are missing are
    /// computed, and they are saved.
    pub fn ln_probs(
        &mut self,
        sentences: &[&str],
        context: Option<&str>,
        stop: &Stop,
    ) -> Result<Vec<f64>> {
        let context = context.filter(|context| !context.trim().is_empty());
        let seed = context.map_or(0, |context| xxh3_64(context.as_bytes()));
        let key = |sentence: &&str| xxh3_128_with_seed(sentence.as_bytes(), seed);
        let mut missing = sentences.to_vec();
        missing.retain(|sentence| !self.known.contains_key(&key(sentence)));
        // Sorted, so that sentences with a common prefix are computed together.
        missing.sort_unstable();
        missing.dedup();
        for batch in missing.chunks(SENTENCES_PER_WRITE) {
            let scores = self
                .model
                .rescore(&[&RescoreRequest::in_full(batch, context, true)], stop)
                .remove(0);
            let scores = scores.map_err(|error| renumber(error, batch, sentences))?;
            let new = batch.iter().map(key).zip(scores.iter().map(|score| score.ln_prob));
            self.records.append(new.clone().map(|(key, score)| (key, score.to_le_bytes())));
            self.known.extend(new);
        }
        Ok(sentences.iter().map(|sentence| self.known[&key(sentence)]).collect())
    }
}

/// Makes an error about a sentence of `batch` name its place in `all`.
fn renumber(error: Error, batch: &[&str], all: &[&str]) -> Error {
    let place = |index: usize| all.iter().position(|sentence| *sentence == batch[index]);
    match error.candidate().and_then(place) {
        Some(index) => error.in_candidate(index),
        None => error,
    }
}
