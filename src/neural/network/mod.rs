//! The Llama decoder (Touvron et al. 2023), run on many nodes of a forest of prefixes at once.

use std::path::Path;
use std::sync::OnceLock;

use super::activations::{Activations, MAX_PANELS};
use super::attention::Attention;
use super::config::Config;
use super::identity::hash_of;
use super::lanes::LANES;
use super::layer::{Layer, Workspace};
use super::matmul::{AnyKernel, Kernel, with_kernel};
use super::matrix::{Matrix, Rows};
use super::norm::Norm;
use super::output::{self, Prediction};
use super::store::Store;
use super::tensors::Tensors;
use super::vocabulary::Token;
use super::workers::Workers;
use crate::Result;
use crate::base::Stop;

/// A prefix to compute: a shorter one, and one more token.
pub(super) struct Node<'a> {
    pub(super) token: Token,
    /// A node of the store, which may be one that is being added. `None` starts a text.
    pub(super) parent: Option<usize>,
    /// The tokens whose probability after this prefix is wanted.
    pub(super) next: &'a [Token],
}

pub(super) struct Network {
    config: Config,
    tensors: Tensors,
    weights_identity: OnceLock<u64>,
    kernel: AnyKernel,
    embeddings: Matrix,
    layers: Vec<Layer>,
    output_norm: Norm,
    output: Matrix,
}

impl Network {
    /// Maps the weights and checks their shapes. No matrix is read before it is needed.
    pub(super) fn open(folder: &Path, config: &Config) -> Result<Self> {
        Self::new(Tensors::open(folder)?, config.clone()).map_err(|error| error.in_file(folder))
    }

    fn new(tensors: Tensors, config: Config) -> Result<Self> {
        let table = |name| tensors.matrix(name, config.vocabulary, config.hidden);
        let embeddings = table("model.embed_tokens.weight")?;
        let layers = (0..config.layers).map(|index| Layer::open(&tensors, &config, index));
        let layers: Vec<Layer> = layers.collect::<Result<_>>()?;
        let weights = tensors.vector("model.norm.weight", config.hidden)?;
        let output_norm = Norm { weights, epsilon: config.norm_epsilon };
        let output = if config.tied_output { embeddings.clone() } else { table("lm_head.weight")? };
        let matrices = layers.iter().flat_map(Layer::matrices).chain([&output]);
        let kernel = AnyKernel::available(matrices.map(Matrix::all).all(Rows::are_bf16_pairs))[0];
        let weights_identity = OnceLock::new();
        Ok(Self {
            config,
            tensors,
            weights_identity,
            kernel,
            embeddings,
            layers,
            output_norm,
            output,
        })
    }

    /// Maps the pages that every pass reads.
    pub(super) fn read_in(&self) {
        let matrices = self.layers.iter().flat_map(Layer::matrices);
        matrices.chain([&self.output]).for_each(Matrix::read_in);
    }

    /// The identity of this network with a tokenizer. The first call reads all the weights.
    pub(super) fn identity(&self, tokenizer_identity: u64, workers: &Workers) -> u64 {
        // Outside the lock, since a caller in another pool runs its other jobs while it waits.
        let known = self.weights_identity.get().copied();
        let weights = known.unwrap_or_else(|| self.tensors.identity(workers));
        self.weights_identity.get_or_init(|| weights);
        hash_of([self.config.identity(), tokenizer_identity, weights])
    }

    /// Fails if a file of weights has been written to since it was opened.
    pub(super) fn check_unchanged(&self) -> Result<()> {
        self.tensors.check_unchanged()
    }

    pub(super) fn new_store(&self) -> Store {
        Store::new(&self.config)
    }

    /// Adds `nodes` to `store`, and returns the log-probability of each of their next tokens, in
    /// order. Each depends on the tokens of its own prefix alone, to the last bit.
    pub(super) fn extend(
        &self,
        store: &mut Store,
        nodes: &[Node<'_>],
        stop: &Stop,
    ) -> Result<Vec<f64>> {
        // Passes of equal size, since a small one at the end would wait for the weights.
        let panels = nodes.len().div_ceil(LANES).max(1);
        let panels_per_pass = panels.div_ceil(panels.div_ceil(MAX_PANELS));
        let mut ln_probs = Vec::new();
        for nodes in nodes.chunks(panels_per_pass * LANES) {
            stop.check()?;
            ln_probs.extend(with_kernel!(self.kernel, |kernel| self.pass(kernel, store, nodes)));
        }
        Ok(ln_probs)
    }

    fn pass(&self, kernel: impl Kernel, store: &mut Store, nodes: &[Node<'_>]) -> Vec<f64> {
        let config = &self.config;
        let first = store.len();
        let added = nodes.iter().map(|node| store.push(node.parent)).collect();
        let mut attention = Attention::new(config, store, added);
        let mut space = Workspace::new(kernel, config, self.embed(nodes));
        let last = self.layers.len() - 1;
        for (layer, stored) in self.layers[..last].iter().zip(&mut store.layers) {
            layer.start(kernel, &attention, stored, &mut space);
            layer.finish(kernel, &attention, stored, &mut space);
        }
        self.layers[last].start(kernel, &attention, &mut store.layers[last], &mut space);

        // The rest matters only to the nodes that predict something.
        let asking: Vec<usize> =
            (0..nodes.len()).filter(|&at| !nodes[at].next.is_empty()).collect();
        if asking.is_empty() {
            return Vec::new();
        }
        if asking.len() < nodes.len() {
            space = space.select(kernel, config, &asking);
            attention = Attention::new(config, store, asking.iter().map(|at| first + at).collect());
        }
        self.layers[last].finish(kernel, &attention, &store.layers[last], &mut space);
        self.output_norm.pack(kernel, &space.states, &mut space.normalized);
        let mut predictions = Vec::new();
        for (column, &at) in asking.iter().enumerate() {
            let tokens = nodes[at].next.iter().map(|&token| token as usize);
            predictions.extend(tokens.map(|token| Prediction { column, token }));
        }
        output::ln_probs(kernel, &self.output, &space.normalized, &predictions)
    }

    fn embed(&self, nodes: &[Node<'_>]) -> Activations {
        let mut states = Activations::zeros(self.config.hidden, nodes.len().div_ceil(LANES));
        for (column, node) in nodes.iter().enumerate() {
            states.set_column(column, self.embeddings.block(node.token as usize, 1).to_vec());
        }
        states
    }
}

#[cfg(test)]
mod tests;
