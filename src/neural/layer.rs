//! One layer of the network: attention, then a feed-forward network.

use rayon::prelude::*;

use super::activations::Activations;
use super::attention::Attention;
use super::config::{Biases, Config, Projections, Task};
use super::lanes::with_scratch;
use super::linear::Linear;
use super::matmul::{Kernel, ROWS_PER_TASK};
use super::matrix::Matrix;
use super::nonlinearity::Nonlinearity;
use super::norm::Norm;
use super::store::StoredLayer;
use super::tensors::Tensors;
use crate::Result;

pub(super) struct Layer {
    /// Whether a step's norm comes after it, and not before.
    norms_follow: bool,
    attention_norm: Norm,
    /// For the queries, the keys and the values, in one matrix or in three.
    projections: Vec<Linear>,
    query_norm: Option<Norm>,
    key_norm: Option<Norm>,
    attention_output: Linear,
    feed_forward_norm: Norm,
    nonlinearity: Nonlinearity,
    gate: Option<Linear>,
    up: Linear,
    down: Linear,
}

/// The activations of a pass, which every layer reuses.
pub(super) struct Workspace {
    /// The residual stream.
    pub(super) states: Activations,
    /// The rows of the queries, then keys, then values.
    projected: Activations,
    /// This and the following are packed, as inputs of products.
    pub(super) normalized: Activations,
    attended: Activations,
    expanded: Activations,
}

impl Workspace {
    pub(super) fn new(kernel: impl Kernel, config: &Config, states: Activations) -> Self {
        let Config { hidden, intermediate, heads, key_heads, head_size, .. } = *config;
        let packed = |height| Activations::zeros(height / kernel.packing(), states.panels);
        Self {
            projected: Activations::zeros((heads + 2 * key_heads) * head_size, states.panels),
            normalized: packed(hidden),
            attended: packed(heads * head_size),
            expanded: packed(intermediate),
            states,
        }
    }

    /// What [`Layer::finish`] needs for these columns alone.
    pub(super) fn select(&self, kernel: impl Kernel, config: &Config, columns: &[usize]) -> Self {
        let projected = self.projected.select(columns);
        Self { projected, ..Self::new(kernel, config, self.states.select(columns)) }
    }
}

impl Layer {
    pub(super) fn open(tensors: &Tensors, config: &Config, index: usize) -> Result<Self> {
        let Config { hidden, intermediate, heads, key_heads, head_size, biases, .. } = *config;
        let names = &config.names;
        let name = |part: &str| format!("{}.{index}.{part}", names.layers);
        let norm = |part, len| Norm::open(tensors, config, &name(part), len);
        let head_norm = |which: usize| names.head_norms.map(|parts| norm(parts[which], head_size));
        let linear = |part, outputs, inputs, has_bias| -> Result<Linear> {
            let [weights, bias] = ["weight", "bias"].map(|kind| format!("{}.{kind}", name(part)));
            let weights = match names.is_transposed {
                true => tensors.matrix(&weights, inputs, outputs)?.transposed()?,
                false => tensors.matrix(&weights, outputs, inputs)?,
            };
            let bias = if has_bias { tensors.vector(&bias, outputs)? } else { Vec::new() };
            Ok(Linear { weights, bias })
        };
        let projection = |(part, heads): (_, usize)| {
            linear(part, heads * head_size, hidden, biases != Biases::None)
        };
        let other = |part, outputs, inputs| linear(part, outputs, inputs, biases == Biases::All);
        let projections = match names.projections {
            Projections::Apart(parts) => {
                parts.into_iter().zip([heads, key_heads, key_heads]).collect()
            }
            Projections::Together(part) => vec![(part, heads + 2 * key_heads)],
        };
        Ok(Self {
            norms_follow: config.task == Task::Encoding,
            attention_norm: norm(names.attention_norm, hidden)?,
            projections: projections.into_iter().map(projection).collect::<Result<_>>()?,
            query_norm: head_norm(0).transpose()?,
            key_norm: head_norm(1).transpose()?,
            attention_output: other(names.attention_output, hidden, heads * head_size)?,
            feed_forward_norm: norm(names.feed_forward_norm, hidden)?,
            nonlinearity: config.nonlinearity,
            gate: names.gate.map(|part| other(part, intermediate, hidden)).transpose()?,
            up: other(names.up, intermediate, hidden)?,
            down: other(names.down, hidden, intermediate)?,
        })
    }

    pub(super) fn matrices(&mut self) -> impl Iterator<Item = &mut Matrix> {
        let others = [&mut self.attention_output, &mut self.up, &mut self.down];
        self.projections.iter_mut().chain(&mut self.gate).chain(others).map(|it| &mut it.weights)
    }

    /// The part that other tokens depend on: it stores the keys and values.
    pub(super) fn start(
        &self,
        kernel: impl Kernel,
        attention: &Attention<'_>,
        stored: &mut StoredLayer,
        space: &mut Workspace,
    ) {
        if !self.norms_follow {
            self.attention_norm.pack(kernel, &space.states, &mut space.normalized);
        }
        self.project(kernel, &space.normalized, &mut space.projected);
        attention.remember(kernel, &space.projected, self.key_norm.as_ref(), stored);
    }

    /// The rest, which updates the states.
    pub(super) fn finish(
        &self,
        kernel: impl Kernel,
        attention: &Attention<'_>,
        stored: &StoredLayer,
        space: &mut Workspace,
    ) {
        let Workspace { states, projected, normalized, attended, expanded } = space;
        attention.attend(kernel, projected, self.query_norm.as_ref(), stored, attended);
        self.attention_output.add_to(kernel, attended, states);
        if self.norms_follow {
            self.attention_norm.replace(kernel, states, normalized);
        } else {
            self.feed_forward_norm.pack(kernel, states, normalized);
        }
        self.expand(kernel, normalized, expanded);
        self.down.add_to(kernel, expanded, states);
        if self.norms_follow {
            self.feed_forward_norm.replace(kernel, states, normalized);
        }
    }

    fn project(&self, kernel: impl Kernel, input: &Activations, projected: &mut Activations) {
        let panels = input.panels;
        let mut rest = &mut projected.values[..];
        let mut tasks = Vec::new();
        for projection in &self.projections {
            let output;
            (output, rest) = rest.split_at_mut(projection.weights.height() * panels);
            let blocks = output.chunks_mut(ROWS_PER_TASK * panels).enumerate();
            tasks.extend(blocks.map(|(index, output)| (projection, index, output)));
        }
        let tasks = tasks.into_par_iter().with_max_len(1);
        tasks
            .for_each(|(projection, index, output)| projection.block(kernel, index, input, output));
    }

    /// The nonlinearity of one product or, with a gate, that of the gate's times the other (Shazeer
    /// 2020).
    fn expand(&self, kernel: impl Kernel, input: &Activations, packed: &mut Activations) {
        packed.blocks(ROWS_PER_TASK / kernel.packing()).enumerate().for_each(|(index, packed)| {
            let len = packed.len() * kernel.packing();
            with_scratch(2 * len, |scratch| {
                let (gates, ups) = scratch.split_at_mut(len);
                self.gate.iter().for_each(|gate| gate.block(kernel, index, input, gates));
                self.up.block(kernel, index, input, ups);
                kernel.vectorized(
                    #[inline(always)]
                    || {
                        for (gate, up) in gates.iter().zip(&mut *ups) {
                            let value = match self.gate {
                                Some(_) => {
                                    self.nonlinearity.apply(kernel, kernel.load(gate))
                                        * kernel.load(up)
                                }
                                None => self.nonlinearity.apply(kernel, kernel.load(up)),
                            };
                            *up = value.store();
                        }
                    },
                );
                kernel.pack(ups, input.panels, packed);
            });
        });
    }
}
