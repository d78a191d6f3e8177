//! The states of whole sentences, in which each token sees all the others.

use std::ops::Range;

use rayon::prelude::*;

use super::{Network, tokens_per_pass};
use crate::Result;
use crate::base::Stop;
use crate::features::States;
use crate::neural::activations::{Activations, MAX_PANELS};
use crate::neural::attention::Attention;
use crate::neural::lanes::LANES;
use crate::neural::layer::Workspace;
use crate::neural::matmul::{AnyKernel, Kernel, with_kernel};
use crate::neural::store::Store;
use crate::neural::tokenizer::Token;

/// Sentences go through the layers in groups of up to this many tokens, or else alone. Only the
/// last pass of a group has spare lanes.
const TOKENS_PER_GROUP: usize = 2 * MAX_PANELS * LANES;

/// A token in its group.
struct Column {
    token: Token,
    sentence: usize,
    node: usize,
    /// The node of its sentence's last token.
    horizon: usize,
}

struct Pass<'a> {
    columns: &'a [Column],
    attention: Attention<'a>,
    space: Workspace,
}

impl Network {
    /// For each sentence, the sum of its tokens' states after each of `layers`.
    pub(in crate::neural) fn summed_states(
        &self,
        sentences: &[&[Token]],
        layers: Range<usize>,
        stop: &Stop,
    ) -> Result<Vec<States>> {
        let encode =
            |group| with_kernel!(self.kernel, |kernel| self.encode(kernel, group, &layers, stop));
        let groups = groups(sentences).into_par_iter().with_max_len(1);
        Ok(groups.map(encode).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn encode(
        &self,
        kernel: impl Kernel,
        sentences: &[&[Token]],
        layers: &Range<usize>,
        stop: &Stop,
    ) -> Result<Vec<States>> {
        let (config, mut store, mut columns) = (&self.config, Store::new(&self.config), Vec::new());
        for (sentence, tokens) in sentences.iter().enumerate() {
            let (end, mut previous) = (store.len() + tokens.len(), None);
            for &token in *tokens {
                let node = *previous.insert(store.push(previous));
                columns.push(Column { token, sentence, node, horizon: end - 1 });
            }
        }
        let passes = columns.chunks(tokens_per_pass(columns.len()));
        let mut passes: Vec<_> =
            passes.map(|columns| self.start_pass(kernel, &store, columns)).collect();
        // No layer reads another's keys and values.
        let stored = &mut store.layers[0];
        let mut sums = vec![vec![0.0; layers.len() * config.hidden]; sentences.len()];
        for (index, layer) in self.layers[..layers.end].iter().enumerate() {
            stop.check()?;
            for pass in &mut passes {
                layer.start(kernel, &pass.attention, stored, &mut pass.space);
            }
            for pass in &mut passes {
                layer.finish(kernel, &pass.attention, stored, &mut pass.space);
                if let Some(place) = index.checked_sub(layers.start) {
                    add_columns(&pass.space.states, pass.columns, place * config.hidden, &mut sums);
                }
            }
        }
        Ok(sums)
    }

    fn start_pass<'a>(
        &'a self,
        kernel: impl Kernel,
        store: &Store,
        columns: &'a [Column],
    ) -> Pass<'a> {
        let (nodes, horizons): (Vec<_>, Vec<_>) =
            columns.iter().map(|it| (it.node, it.horizon)).unzip();
        let attention = Attention::new(&self.config, store, &nodes, &horizons);
        let placed = columns.iter().map(|column| (column.token, store.position(column.node)));
        let mut space = Workspace::new(kernel, &self.config, self.embeddings.states(placed));
        self.outer_norm.replace(kernel, &mut space.states, &mut space.normalized);
        Pass { columns, attention, space }
    }
}

fn groups<'a>(mut sentences: &'a [&'a [Token]]) -> Vec<&'a [&'a [Token]]> {
    let mut groups = Vec::new();
    while !sentences.is_empty() {
        let totals = sentences.iter().scan(0, |total, tokens| {
            *total += tokens.len();
            Some(*total)
        });
        let count = totals.take_while(|&total| total <= TOKENS_PER_GROUP).count().max(1);
        groups.extend(sentences.split_off(..count));
    }
    groups
}

/// Adds each column to its sentence's sums from `offset` on, token by token whatever the lanes.
fn add_columns(states: &Activations, columns: &[Column], offset: usize, sums: &mut [States]) {
    for (panel, columns) in columns.chunks(LANES).enumerate() {
        for (lane, column) in columns.iter().enumerate() {
            for (sum, row) in sums[column.sentence][offset..].iter_mut().zip(states.rows()) {
                *sum += row[panel].0[lane];
            }
        }
    }
}
