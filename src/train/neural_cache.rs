//! Neural scores on disk, so that an interrupted or repeated training run does not compute them
//! again.
//!
//! Each model has one file of fixed-size records, to which every run only appends. A record
//! carries a checksum, so whatever a killed run or a full disk left unfinished is skipped.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use crate::features::{RescoreRequest, Rescored, Rescorer};
use crate::{Error, Result, Stop, Warning, WarningKind, scorers};

/// Changes whenever the records or the meaning of a score do.
const EXTENSION: &str = "scores2";
/// At most this many scores are lost when a run is killed.
const SENTENCES_PER_WRITE: usize = 64;
/// The hash of the sentence in its context, its score and a checksum of both, little-endian.
const RECORD_BYTES: usize = 16 + 8 + 8;

/// A model's scores, remembered across runs if they can be written, and else for this one.
#[derive(Debug)]
pub struct NeuralCache {
    pub(super) model: Arc<dyn Rescorer>,
    file: Result<(File, PathBuf)>,
    known: FxHashMap<u128, f64>,
}

/// `realrank/neural` under `$XDG_CACHE_HOME`, or else under `~/.cache`.
pub(super) fn default_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("realrank").join("neural"))
}

impl NeuralCache {
    /// Opens the model in `model_folder`, and reads its scores in `folder`, which is made if need be.
    pub fn open(
        folder: Option<&Path>,
        model_folder: &Path,
        threads: Option<NonZero<usize>>,
    ) -> Result<Self> {
        let model = scorers::open_neural(model_folder, threads)?;
        let Some(folder) = folder else {
            let file = Err(Error::argument("there is no home folder"));
            return Ok(Self { model, file, known: FxHashMap::default() });
        };
        let path = folder.join(format!("{:016x}.{EXTENSION}", model.identity()));
        let known = whole_records(&fs::read(&path).unwrap_or_default(), model.identity());
        let file = fs::create_dir_all(folder)
            .and_then(|()| File::options().append(true).create(true).open(&path));
        let file = file.map_err(|error| Error::from(error).in_file(&path)).map(|file| (file, path));
        Ok(Self { model, file, known })
    }

    /// Says so if scores could not be saved.
    pub fn warning(&self) -> Option<Warning> {
        let cause = self.file.as_ref().err()?;
        let message = format!(
            "neural scores are not cached, so another run will compute them again: {cause}"
        );
        Some(Warning::new(WarningKind::Job, message))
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
            self.save(batch.iter().map(key), &scores);
        }
        Ok(sentences.iter().map(|sentence| self.known[&key(sentence)]).collect())
    }

    fn save(&mut self, keys: impl Iterator<Item = u128>, scores: &[Rescored]) {
        let mut records = Vec::new();
        for (key, score) in keys.zip(scores) {
            records.extend(record(key, score.ln_prob, self.model.identity()));
            self.known.insert(key, score.ln_prob);
        }
        if let Ok((file, path)) = &mut self.file
            && let Err(error) = file.write_all(&records)
        {
            self.file = Err(Error::from(error).in_file(path));
        }
    }
}

fn record(key: u128, score: f64, identity: u64) -> [u8; RECORD_BYTES] {
    let mut record = [0; RECORD_BYTES];
    record[..16].copy_from_slice(&key.to_le_bytes());
    record[16..24].copy_from_slice(&score.to_le_bytes());
    let checksum = xxh3_64_with_seed(&record[..24], identity);
    record[24..].copy_from_slice(&checksum.to_le_bytes());
    record
}

fn whole_records(mut bytes: &[u8], identity: u64) -> FxHashMap<u128, f64> {
    let mut known = FxHashMap::default();
    while let Some((key, rest)) = bytes.split_first_chunk()
        && let Some(score) = rest.first_chunk()
    {
        let (key, score) = (u128::from_le_bytes(*key), f64::from_le_bytes(*score));
        match bytes.strip_prefix(&record(key, score, identity)) {
            Some(rest) => {
                known.insert(key, score);
                bytes = rest;
            }
            None => bytes = &bytes[1..],
        }
    }
    known
}

/// Makes an error about a sentence of `batch` name its place in `all`.
fn renumber(error: Error, batch: &[&str], all: &[&str]) -> Error {
    let place = |index: usize| all.iter().position(|sentence| *sentence == batch[index]);
    match error.candidate().and_then(place) {
        Some(index) => error.in_candidate(index),
        None => error,
    }
}
