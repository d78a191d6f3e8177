//! The probabilities of next tokens, for many nodes of a forest of prefixes at once.

use super::{Network, tokens_per_pass};
use crate::Result;
use crate::base::Stop;
use crate::neural::attention::Attention;
use crate::neural::layer::Workspace;
use crate::neural::matmul::{AnyKernel, Kernel, with_kernel};
use crate::neural::output::{self, Prediction};
use crate::neural::store::Store;
use crate::neural::tokenizer::Token;

/// A prefix to compute: a shorter one, and one more token.
pub(in crate::neural) struct Node<'a> {
    pub(in crate::neural) token: Token,
    /// A node of the store, which may be one that is being added. `None` starts a text.
    pub(in crate::neural) parent: Option<usize>,
    /// The tokens whose probability after this prefix is wanted.
    pub(in crate::neural) next: &'a [Token],
}

impl Network {
    pub(in crate::neural) fn new_store(&self) -> Store {
        Store::new(&self.config)
    }

    /// Adds `nodes` to `store`, and returns the log-probability of each of their next tokens, in
    /// order. Each depends on the tokens of its own prefix alone, to the last bit.
    pub(in crate::neural) fn extend(
        &self,
        store: &mut Store,
        nodes: &[Node<'_>],
        stop: &Stop,
    ) -> Result<Vec<f64>> {
        let mut ln_probs = Vec::new();
        for nodes in nodes.chunks(tokens_per_pass(nodes.len())) {
            stop.check()?;
            ln_probs.extend(with_kernel!(self.kernel, |kernel| self.predict(kernel, store, nodes)));
        }
        Ok(ln_probs)
    }

    fn predict(&self, kernel: impl Kernel, store: &mut Store, nodes: &[Node<'_>]) -> Vec<f64> {
        let config = &self.config;
        let added: Vec<usize> = nodes.iter().map(|node| store.push(node.parent)).collect();
        let mut attention = Attention::new(config, store, &added, &added);
        let placed = nodes.iter().zip(&added).map(|(node, &at)| (node.token, store.position(at)));
        let mut space = Workspace::new(kernel, config, self.embeddings.states(placed));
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
            let selected: Vec<usize> = asking.iter().map(|&at| added[at]).collect();
            attention = Attention::new(config, store, &selected, &selected);
        }
        self.layers[last].finish(kernel, &attention, &store.layers[last], &mut space);
        self.outer_norm.pack(kernel, &space.states, &mut space.normalized);
        let mut predictions = Vec::new();
        for (column, &at) in asking.iter().enumerate() {
            let tokens = nodes[at].next.iter().map(|&token| token as usize);
            predictions.extend(tokens.map(|token| Prediction { column, token }));
        }
        let output = self.output.as_ref().expect("only a language model is asked to predict");
        output::ln_probs(kernel, output, &space.normalized, &predictions)
    }
}
