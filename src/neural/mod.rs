//! Sentence probabilities from a Llama-style causal language model, on the CPU.
//!
//! A sentence is scored after a newline and its context. Sentences that start alike share the work
//! for their common prefix, and no probability that is computed depends on the other sentences.

mod activations;
mod attention;
mod config;
mod ending;
mod folder;
mod forecast;
#[cfg(feature = "neural")]
#[doc(hidden)]
pub mod hub;
mod identity;
mod lanes;
mod layer;
mod matmul;
mod matrix;
mod network;
mod norm;
mod output;
mod passes;
mod prefix_tree;
mod pruner;
mod sequences;
mod store;
mod tensors;
mod vocabulary;
mod workers;

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::Stop;
use crate::features::{Hypothesis, RescoreRequest, Rescored, Rescorer};
use crate::{Error, Result};
use config::Config;
use network::Network;
use passes::Passes;
use pruner::Pruner;
use sequences::Sequences;
use vocabulary::Vocabulary;
use workers::Workers;

/// How many sentences are tokenized between two looks at the clock.
const SENTENCES_PER_CHECK: usize = 256;

/// A loaded model with its own threads. Clones share both, and threads may share a model. A forked
/// child starts threads of its own.
#[derive(Clone)]
pub struct NeuralModel(Arc<Loaded>);

struct Loaded {
    folder: PathBuf,
    vocabulary: Vocabulary,
    network: Network,
    workers: Workers,
}

impl NeuralModel {
    /// Loads `config.json`, `tokenizer.json` and the safetensors weights in `folder`, and starts
    /// a thread for each core, or as many as `RAYON_NUM_THREADS` says.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::start(folder.as_ref(), None)
    }

    /// As [`Self::open`], with this many threads.
    pub fn open_with_threads(folder: impl AsRef<Path>, threads: NonZero<usize>) -> Result<Self> {
        Self::start(folder.as_ref(), Some(threads))
    }

    pub(crate) fn start(folder: &Path, threads: Option<NonZero<usize>>) -> Result<Self> {
        let workers = Workers::start(threads)?;
        let (vocabulary, network) = workers.run(|| load(folder))?;
        let folder = folder.to_owned();
        Ok(Self(Arc::new(Loaded { folder, vocabulary, network, workers })))
    }

    /// A hash of the weights, the configuration and the tokenizer, wherever they lie.
    pub fn identity(&self) -> u64 {
        self.0.network.identity(self.0.vocabulary.identity(), &self.0.workers)
    }

    /// The natural logarithm of the probability of each sentence's tokens, without an end.
    ///
    /// Fails for a sentence beyond the model's window.
    pub fn ln_probs(&self, sentences: &[&str]) -> Result<Vec<f64>> {
        let request = RescoreRequest::in_full(sentences, None, false);
        let rescored = self.rescore(&[&request], &Stop::default()).remove(0)?;
        Ok(rescored.iter().map(|sentence| sentence.ln_prob).collect())
    }
}

impl fmt::Debug for NeuralModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "NeuralModel({:?})", self.0.folder)
    }
}

fn load(folder: &Path) -> Result<(Vocabulary, Network)> {
    let config = Config::read(folder)?;
    let network = Network::open(folder, &config)?;
    let (vocabulary, ()) = rayon::join(|| Vocabulary::read(folder, &config), || network.read_in());
    Ok((vocabulary?, network))
}

impl Loaded {
    fn rescore(
        &self,
        requests: &[&RescoreRequest],
        stop: &Stop,
    ) -> Result<Vec<Result<Vec<Rescored>>>> {
        self.network.check_unchanged()?;
        let mut pruners: Vec<_> =
            requests.par_iter().map(|it| self.start_pruner(it, stop)).collect();
        let mut started: Vec<&mut Pruner<'_>> = pruners.iter_mut().flatten().collect();
        Passes::new(&self.network, self.vocabulary.ends(), stop).run(&mut started)?;
        self.network.check_unchanged()?;
        Ok(pruners.into_iter().map(|pruner| self.checked(pruner?.into_results())).collect())
    }

    fn start_pruner<'a>(&self, request: &'a RescoreRequest, stop: &'a Stop) -> Result<Pruner<'a>> {
        let opening = self.vocabulary.opening(request.context.as_deref())?;
        let encode = |hypothesis: &Hypothesis| {
            self.vocabulary.encode(request.string(hypothesis), &opening, request.scores_end)
        };
        let mut sentences = Sequences::default();
        for hypotheses in request.hypotheses.chunks(SENTENCES_PER_CHECK) {
            stop.check()?;
            // Collected in order, so that the error does not depend on which thread was first.
            for tokens in hypotheses.par_iter().map(encode).collect::<Vec<_>>() {
                sentences.push(&tokens.map_err(|error| error.in_candidate(sentences.len()))?)?;
            }
        }
        Pruner::new(request, &opening.tokens, sentences, stop)
    }

    fn checked(&self, results: Vec<Rescored>) -> Result<Vec<Rescored>> {
        if results.iter().all(|result| result.ln_prob.is_finite()) {
            return Ok(results);
        }
        let cause = "the model gives a score that is not a number, so its weights are damaged";
        Err(Error::bad_file(cause).in_file(&self.folder))
    }
}

impl Rescorer for NeuralModel {
    fn identity(&self) -> u64 {
        NeuralModel::identity(self)
    }

    fn rescore(&self, requests: &[&RescoreRequest], stop: &Stop) -> Vec<Result<Vec<Rescored>>> {
        let results = self.0.workers.run(|| self.0.rescore(requests, stop));
        results.unwrap_or_else(|error| vec![Err(error); requests.len()])
    }
}
