//! The hidden states of sentences, from an encoder. Each sentence is read alone.

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;

use super::loaded::Loaded;
use super::tokenizer::Tokenizer;
use crate::Result;
use crate::base::Stop;
use crate::features::{Encoder, States};

pub(super) struct EncoderModel {
    pub(super) loaded: Loaded,
    pub(super) tokenizer: Tokenizer,
}

impl Encoder for EncoderModel {
    fn identity(&self) -> u64 {
        self.loaded.identity()
    }

    fn layers(&self) -> usize {
        self.loaded.network.config.layers
    }

    fn width(&self) -> usize {
        self.loaded.network.config.hidden
    }

    fn encode(
        &self,
        strings: &[&str],
        layers: Range<usize>,
        stop: &Stop,
    ) -> Result<Vec<Result<States>>> {
        let (network, tokenizer) = (&self.loaded.network, &self.tokenizer);
        let tokenize = |string: &&str| {
            stop.check()?;
            tokenizer.sentence(string, network.config.window, || tokenizer.framed(string))
        };
        self.loaded.run(|| {
            let tokenized: Vec<_> = strings.par_iter().map(tokenize).collect();
            stop.check()?;
            // A sentence that is refused stands here without tokens.
            let sentences: Vec<_> =
                tokenized.iter().map(|it| it.as_deref().unwrap_or(&[])).collect();
            let states = network.summed_states(&sentences, layers, stop)?;
            if !states.iter().flatten().all(|number| number.is_finite()) {
                return Err(self.loaded.damaged());
            }
            Ok(tokenized
                .into_iter()
                .zip(states)
                .map(|(tokens, states)| tokens.and(Ok(states)))
                .collect())
        })
    }
}

impl fmt::Debug for EncoderModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.loaded.fmt(out)
    }
}
