//! GPT-2 (Radford et al. 2019).

use std::num::{NonZeroU16, NonZeroU32};

use serde::Deserialize;
use serde_json::json;

use super::{ConfigFile, head_size};
use crate::Result;
use crate::neural::config::{Biases, Config, Names, NormKind, Positions, Projections, Task};
use crate::neural::identity::hash_of;
use crate::neural::nonlinearity::Nonlinearity;

const NAMES: Names = Names {
    prefixes: &["transformer."],
    tokens: "wte",
    outer_norm: "ln_f",
    layers: "h",
    attention_norm: "ln_1",
    projections: Projections::Together("attn.c_attn"),
    head_norms: None,
    attention_output: "attn.c_proj",
    feed_forward_norm: "ln_2",
    gate: None,
    up: "mlp.c_fc",
    down: "mlp.c_proj",
    is_transposed: true,
};

#[derive(Deserialize)]
struct Fields {
    vocab_size: NonZeroU32,
    n_positions: NonZeroU32,
    n_layer: NonZeroU16,
    n_embd: NonZeroU16,
    n_inner: Option<NonZeroU32>,
    n_head: NonZeroU16,
    layer_norm_epsilon: Option<f32>,
    tie_word_embeddings: Option<bool>,
}

pub(super) fn describe(file: &ConfigFile<'_>) -> Result<Config> {
    file.require(&[
        ("scale_attn_weights", json!(true)),
        ("scale_attn_by_inverse_layer_idx", json!(false)),
        ("add_cross_attention", json!(false)),
    ])?;
    let fields: Fields = file.fields()?;
    let [layers, hidden, heads] =
        [fields.n_layer, fields.n_embd, fields.n_head].map(|count| usize::from(count.get()));
    let nonlinearity = file.gelu("activation_function", Nonlinearity::TanhGelu)?;
    let norm_epsilon = fields.layer_norm_epsilon.unwrap_or(1e-5);
    let settings = [layers, heads, nonlinearity as usize, norm_epsilon.to_bits() as usize];
    Ok(Config {
        identity: hash_of(settings.map(|setting| setting as u64)),
        task: Task::Predicting { is_tied: fields.tie_word_embeddings.unwrap_or(true) },
        names: NAMES,
        vocabulary: fields.vocab_size.get() as usize,
        start_token: file.token("bos_token_id"),
        window: fields.n_positions.get() as usize,
        layers,
        hidden,
        intermediate: fields.n_inner.map_or(4 * hidden, |size| size.get() as usize),
        heads,
        key_heads: heads,
        head_size: head_size(hidden, heads)?,
        norm: NormKind::Standard,
        norm_epsilon,
        biases: Biases::All,
        nonlinearity,
        positions: Positions::Learned { name: "wpe", first_row: 0, segments: None },
    })
}
