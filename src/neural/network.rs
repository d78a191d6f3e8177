//! The Llama decoder (Touvron et al. 2023), run on all the nodes of a prefix tree at once.

use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::attention::Attention;
use super::columns::{Columns, Factor, internal};
use super::config::Config;
use super::prefix_tree::{PrefixTree, Sentence};
use super::weights::Weights;
use crate::Result;

/// The output layer runs in blocks of this many tokens, whose logits stay in the cache.
const TOKENS_PER_BLOCK: usize = 768;

pub(super) struct Network {
    config: Config,
    embeddings: Tensor,
    layers: Vec<Layer>,
    output_gains: Vec<f32>,
    output: Tensor,
}

struct Layer {
    attention_gains: Vec<f32>,
    query_key_value: Tensor,
    query_key_value_bias: Vec<f32>,
    attention_output: Tensor,
    feed_forward_gains: Vec<f32>,
    gate_up: Tensor,
    down: Tensor,
}

/// A token that follows a node of the tree.
struct Prediction {
    node: usize,
    token: usize,
}

/// What one block of the output layer contributes.
struct Block {
    /// For each node, the logarithm of the block's part of the softmax's denominator.
    ln_sums: Vec<f64>,
    /// For each prediction, its logit if its token is in the block.
    logits: Vec<Option<f32>>,
}

impl Network {
    pub(super) fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let table = |name| weights.tensor(name, &[config.vocabulary, config.hidden]);
        let layer = |index| Layer::load(weights, config, index);
        let (embeddings, layers) = rayon::join(
            || table("model.embed_tokens.weight"),
            || (0..config.layers).into_par_iter().map(layer).collect::<Vec<_>>(),
        );
        let embeddings = embeddings?;
        Ok(Self {
            config: config.clone(),
            layers: layers.into_iter().collect::<Result<_>>()?,
            output_gains: weights.vector("model.norm.weight", config.hidden)?,
            output: if config.tied_output { embeddings.clone() } else { table("lm_head.weight")? },
            embeddings,
        })
    }

    /// The log-probability of each sentence of `tree`, given its first `given` tokens.
    pub(super) fn ln_probs(&self, tree: &PrefixTree<'_>, given: usize) -> Result<Vec<f64>> {
        let predictions: Vec<Prediction> =
            tree.sentences.iter().flat_map(|sentence| predictions(sentence, given)).collect();
        if predictions.is_empty() {
            return Ok(vec![0.0; tree.sentences.len()]);
        }
        let mut by_token = self.predict(&self.final_states(tree)?, &predictions)?.into_iter();
        let lengths = tree.sentences.iter().map(|sentence| sentence.tokens.len() - given);
        Ok(lengths
            .map(|length| by_token.by_ref().take(length).fold(0.0, |sum, x| sum + x))
            .collect())
    }

    fn final_states(&self, tree: &PrefixTree<'_>) -> Result<Factor> {
        let mut states =
            Columns::from_tokens(&self.embed(tree).map_err(internal)?, self.config.hidden);
        let attention = Attention::new(&self.config, tree);
        for layer in &self.layers {
            layer.apply(&mut states, &attention, self.config.norm_epsilon)?;
        }
        states.normalized(&self.output_gains, self.config.norm_epsilon).into_factor()
    }

    fn embed(&self, tree: &PrefixTree<'_>) -> candle_core::Result<Vec<f32>> {
        let tokens = Tensor::from_iter(tree.nodes.iter().map(|node| node.token), &Device::Cpu)?;
        self.embeddings.index_select(&tokens, 0)?.flatten_all()?.to_vec1()
    }

    /// The log-probability of each prediction.
    fn predict(&self, states: &Factor, predictions: &[Prediction]) -> Result<Vec<f64>> {
        let blocks: Vec<Block> = (0..self.config.vocabulary)
            .into_par_iter()
            .step_by(TOKENS_PER_BLOCK)
            .map(|first| self.block(first, states, predictions))
            .collect::<Result<_>>()?;
        let ln_prob = |(index, prediction): (usize, &Prediction)| {
            let logit = blocks[prediction.token / TOKENS_PER_BLOCK].logits[index];
            let ln_sums = blocks.iter().map(|block| block.ln_sums[prediction.node]);
            let peak = ln_sums.clone().fold(f64::MIN, f64::max);
            let ln_total = peak + ln_sums.map(|ln_sum| (ln_sum - peak).exp()).sum::<f64>().ln();
            logit.map_or(f64::NAN, f64::from) - ln_total
        };
        Ok(predictions.iter().enumerate().map(ln_prob).collect())
    }

    fn block(&self, first: usize, states: &Factor, predictions: &[Prediction]) -> Result<Block> {
        let len = TOKENS_PER_BLOCK.min(self.config.vocabulary - first);
        states.through(&self.output.narrow(0, first, len).map_err(internal)?, |rows| {
            let logit = |next: &Prediction| rows.get(next.token.checked_sub(first)?, next.node);
            Block { ln_sums: rows.ln_sum_exp(), logits: predictions.iter().map(logit).collect() }
        })
    }
}

fn predictions(sentence: &Sentence<'_>, given: usize) -> impl Iterator<Item = Prediction> {
    let pairs = sentence.path[given - 1..].iter().zip(&sentence.tokens[given..]);
    pairs.map(|(&node, &token)| Prediction { node, token: token as usize })
}

impl Layer {
    fn load(weights: &Weights, config: &Config, index: usize) -> Result<Self> {
        let Config { hidden, intermediate, heads, key_heads, head_size, .. } = *config;
        let name = |part: &str, kind: &str| format!("model.layers.{index}.{part}.{kind}");
        let gains = |part| weights.vector(&name(part, "weight"), hidden);
        let matrix = |part, rows, columns| weights.tensor(&name(part, "weight"), &[rows, columns]);
        // Matrices that read the same input are stacked, to make one product of them.
        let stacked = |parts: &[(&'static str, usize)]| {
            let parts = parts.iter().map(|&(part, rows)| matrix(part, rows, hidden));
            Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0).map_err(internal)
        };
        let projections = [
            ("self_attn.q_proj", heads * head_size),
            ("self_attn.k_proj", key_heads * head_size),
            ("self_attn.v_proj", key_heads * head_size),
        ];
        let mut query_key_value_bias = Vec::new();
        if config.projection_bias {
            for (part, rows) in projections {
                query_key_value_bias.extend(weights.vector(&name(part, "bias"), rows)?);
            }
        }
        Ok(Self {
            attention_gains: gains("input_layernorm")?,
            query_key_value: stacked(&projections)?,
            query_key_value_bias,
            attention_output: matrix("self_attn.o_proj", hidden, heads * head_size)?,
            feed_forward_gains: gains("post_attention_layernorm")?,
            gate_up: stacked(&[("mlp.gate_proj", intermediate), ("mlp.up_proj", intermediate)])?,
            down: matrix("mlp.down_proj", hidden, intermediate)?,
        })
    }

    fn apply(&self, states: &mut Columns, attention: &Attention<'_>, epsilon: f32) -> Result<()> {
        let input = states.normalized(&self.attention_gains, epsilon).into_factor()?;
        let mixed = input.through(&self.query_key_value, |rows| {
            attention.apply(rows, &self.query_key_value_bias)
        })?;
        mixed.into_factor()?.through(&self.attention_output, |rows| states.add(rows))?;

        let input = states.normalized(&self.feed_forward_gains, epsilon).into_factor()?;
        let gated = input.through(&self.gate_up, |rows| rows.gated())?;
        gated.into_factor()?.through(&self.down, |rows| states.add(rows))
    }
}
