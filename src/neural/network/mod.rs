//! The one transformer (Vaswani et al. 2017), which each architecture describes.

mod encoding;
mod predicting;

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::activations::MAX_PANELS;
use super::config::{Config, Task};
use super::embeddings::Embeddings;
use super::identity::hash_of;
use super::lanes::LANES;
use super::layer::Layer;
use super::matmul::{AnyKernel, Kernel, with_kernel};
use super::matrix::Matrix;
use super::norm::Norm;
use super::tensors::Tensors;
use super::workers::Workers;
use crate::Result;
pub(super) use predicting::Node;

const OUTPUT: &str = "lm_head.weight";

pub(super) struct Network {
    pub(super) config: Config,
    tensors: Tensors,
    weights_identity: OnceLock<u64>,
    kernel: AnyKernel,
    embeddings: Embeddings,
    layers: Vec<Layer>,
    outer_norm: Norm,
    /// An encoder has none.
    output: Option<Matrix>,
}

impl Network {
    /// Maps the weights and checks their shapes.
    pub(super) fn open(folder: &Path, config: &Config) -> Result<Self> {
        let tensors = Tensors::open(folder, config.names.prefixes)?;
        Self::new(tensors, config.clone()).map_err(|error| error.in_file(folder))
    }

    fn new(tensors: Tensors, config: Config) -> Result<Self> {
        let (tokens, mut output) = tables(&tensors, &config)?;
        let embeddings = Embeddings::open(&tensors, &config, tokens)?;
        let layers = (0..config.layers).into_par_iter();
        // Collected in order, so that the error does not depend on which thread was first.
        let layers: Vec<_> = layers.map(|index| Layer::open(&tensors, &config, index)).collect();
        let mut layers: Vec<Layer> = layers.into_iter().collect::<Result<_>>()?;
        let outer_norm = Norm::open(&tensors, &config, config.names.outer_norm, config.hidden)?;
        let matrices = layers.iter_mut().flat_map(Layer::matrices).chain(&mut output);
        let kernel = prepare(matrices.collect(), config.task)?;
        let weights_identity = OnceLock::new();
        Ok(Self {
            config,
            tensors,
            weights_identity,
            kernel,
            embeddings,
            layers,
            outer_norm,
            output,
        })
    }

    /// The identity of this network with a tokenizer. The first call reads all the weights.
    pub(super) fn identity(&self, tokenizer_identity: u64, workers: &Workers) -> u64 {
        // Outside the lock, since a caller in another pool runs its other jobs while it waits.
        let known = self.weights_identity.get().copied();
        let weights = known.unwrap_or_else(|| self.tensors.identity(workers));
        self.weights_identity.get_or_init(|| weights);
        hash_of([self.config.identity, tokenizer_identity, weights])
    }

    /// Fails if a file of weights has been written to since it was opened.
    pub(super) fn check_unchanged(&self) -> Result<()> {
        self.tensors.check_unchanged()
    }
}

/// The tokens' embeddings, and the output layer. If they are tied, either stands in for the other
/// where that is missing, as in `transformers`.
fn tables(tensors: &Tensors, config: &Config) -> Result<(Matrix, Option<Matrix>)> {
    let table = |name: &str| tensors.matrix(name, config.vocabulary, config.hidden);
    let input = format!("{}.weight", config.names.tokens);
    let Task::Predicting { is_tied } = config.task else { return Ok((table(&input)?, None)) };
    let either = |own, other| table(if is_tied && !tensors.has(own) { other } else { own });
    Ok((either(&input, OUTPUT)?, Some(either(OUTPUT, &input)?)))
}

/// Chooses the kernel, and readies the matrices for it. A probability should be the one that the
/// weights give, but an encoder's states are only features, and bear being computed in BF16.
fn prepare(mut matrices: Vec<&mut Matrix>, task: Task) -> Result<AnyKernel> {
    let may_round = task == Task::Encoding;
    let suits_bf16 = |matrix: &&mut Matrix| {
        matrix.all().are_bf16_pairs() || may_round && matrix.columns.is_multiple_of(2)
    };
    let kernel = AnyKernel::fastest(matrices.iter().all(suits_bf16));
    let needs_bf16 = with_kernel!(kernel, |kernel| kernel.packing() == 2);
    matrices.par_iter_mut().try_for_each(|matrix| -> Result<()> {
        matrix.read_in();
        if needs_bf16 {
            **matrix = matrix.to_bf16()?;
        }
        Ok(())
    })?;
    Ok(kernel)
}

/// How many of `count` tokens a pass takes. Passes are of equal size, since a small one at the end
/// would wait for the weights.
fn tokens_per_pass(count: usize) -> usize {
    let panels = count.div_ceil(LANES).max(1);
    panels.div_ceil(panels.div_ceil(MAX_PANELS)) * LANES
}

#[cfg(test)]
mod tests;
