//! Pretrained transformers on the CPU: language models, which give a sentence's probability, and
//! encoders, which give its hidden states.

mod activations;
mod architectures;
mod attention;
mod causal_model;
mod config;
mod embeddings;
mod encoder;
mod ending;
mod folder;
mod forecast;
#[cfg(feature = "neural")]
#[doc(hidden)]
pub mod hub;
mod identity;
mod lanes;
mod layer;
mod linear;
mod loaded;
mod matmul;
mod matrix;
mod network;
mod nonlinearity;
mod norm;
mod output;
mod passes;
mod prefix_tree;
mod prefixes;
mod pruner;
mod sequences;
mod store;
mod tensors;
mod tokenizer;
mod vocabulary;
mod workers;

use std::num::NonZero;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::base::Stop;
use crate::features::{Neural, RescoreRequest};
use crate::{Error, Result};
use causal_model::CausalModel;
use config::Task;
use encoder::EncoderModel;
use loaded::Loaded;
use vocabulary::Vocabulary;

/// A loaded language model or encoder, with its own threads. Clones share both, and threads may
/// share a model. A forked child starts threads of its own.
#[derive(Clone, Debug)]
pub struct NeuralModel(pub(crate) Neural);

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
        let (loaded, tokenizer) = Loaded::open(folder, threads)?;
        if loaded.network.config.task == Task::Encoding {
            return Ok(Self(Neural::Encoder(Arc::new(EncoderModel { loaded, tokenizer }))));
        }
        let vocabulary = Vocabulary::new(tokenizer, &loaded.network.config)
            .map_err(|error| error.in_file(folder.join(folder::TOKENIZER_FILE)))?;
        Ok(Self(Neural::LanguageModel(Arc::new(CausalModel { loaded, vocabulary }))))
    }

    /// A hash of the weights, the configuration and the tokenizer, wherever they lie.
    pub fn identity(&self) -> u64 {
        self.0.identity()
    }

    /// The natural logarithm of the probability of each sentence's tokens, without an end.
    ///
    /// Fails for a sentence beyond the model's window, and for an encoder.
    pub fn ln_probs(&self, sentences: &[&str]) -> Result<Vec<f64>> {
        let Neural::LanguageModel(model) = &self.0 else {
            return Err(Error::mismatch("an encoder gives no probabilities"));
        };
        let request = RescoreRequest::in_full(sentences, None, false);
        let rescored = model.rescore(&[&request], &Stop::default()).remove(0)?;
        Ok(rescored.iter().map(|sentence| sentence.ln_prob).collect())
    }

    /// For each sentence, an encoder's states after each of `layers`, summed over the tokens.
    #[doc(hidden)]
    pub fn summed_states(&self, sentences: &[&str], layers: Range<usize>) -> Result<Vec<Vec<f32>>> {
        match &self.0 {
            Neural::Encoder(encoder) if layers.end <= encoder.layers() => {
                encoder.encode(sentences, layers, &Stop::default())?.into_iter().collect()
            }
            _ => Err(Error::mismatch("the neural model is not an encoder with these layers")),
        }
    }
}
