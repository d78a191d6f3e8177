//! BERT (Devlin et al. 2019). RoBERTa and XLM-RoBERTa differ only in where positions start.

use std::num::{NonZeroU16, NonZeroU32};

use serde::Deserialize;
use serde_json::json;

use super::{ConfigFile, head_size};
use crate::Result;
use crate::neural::config::{Biases, Config, Names, NormKind, Positions, Projections, Task};
use crate::neural::identity::hash_of;
use crate::neural::nonlinearity::Nonlinearity;

const NAMES: Names = Names {
    prefixes: &["bert.", "roberta."],
    tokens: "embeddings.word_embeddings",
    outer_norm: "embeddings.LayerNorm",
    layers: "encoder.layer",
    attention_norm: "attention.output.LayerNorm",
    projections: Projections::Apart([
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
    ]),
    head_norms: None,
    attention_output: "attention.output.dense",
    feed_forward_norm: "output.LayerNorm",
    gate: None,
    up: "intermediate.dense",
    down: "output.dense",
    is_transposed: false,
};

#[derive(Deserialize)]
struct Fields {
    vocab_size: NonZeroU32,
    max_position_embeddings: NonZeroU32,
    num_hidden_layers: NonZeroU16,
    hidden_size: NonZeroU16,
    intermediate_size: NonZeroU32,
    num_attention_heads: NonZeroU16,
    type_vocab_size: Option<NonZeroU16>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u32>,
}

pub(super) fn describe(file: &ConfigFile<'_>) -> Result<Config> {
    file.require(&[
        ("position_embedding_type", json!("absolute")),
        ("is_decoder", json!(false)),
        ("add_cross_attention", json!(false)),
    ])?;
    let fields: Fields = file.fields()?;
    let [layers, hidden, heads] =
        [fields.num_hidden_layers, fields.hidden_size, fields.num_attention_heads]
            .map(|count| usize::from(count.get()));
    let nonlinearity = file.gelu("hidden_act", Nonlinearity::Gelu)?;
    let norm_epsilon = fields.layer_norm_eps.unwrap_or(1e-12);
    let first_row = match file.json["model_type"].as_str() {
        Some("bert") => 0,
        _ => fields.pad_token_id.unwrap_or(1) as usize + 1,
    };
    let window = (fields.max_position_embeddings.get() as usize).checked_sub(first_row);
    let segments = fields.type_vocab_size.map_or(2, |count| count.get().into());
    let settings =
        [layers, heads, nonlinearity as usize, norm_epsilon.to_bits() as usize, first_row];
    Ok(Config {
        identity: hash_of(settings.map(|setting| setting as u64)),
        task: Task::Encoding,
        names: NAMES,
        vocabulary: fields.vocab_size.get() as usize,
        start_token: None,
        window: window.ok_or_else(|| file.unsupported("pad_token_id"))?,
        layers,
        hidden,
        intermediate: fields.intermediate_size.get() as usize,
        heads,
        key_heads: heads,
        head_size: head_size(hidden, heads)?,
        norm: NormKind::Standard,
        norm_epsilon,
        biases: Biases::All,
        nonlinearity,
        positions: Positions::Learned {
            name: "embeddings.position_embeddings",
            first_row,
            segments: Some(("embeddings.token_type_embeddings", segments)),
        },
    })
}
