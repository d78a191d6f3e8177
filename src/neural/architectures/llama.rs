//! Llama (Touvron et al. 2023). Qwen2 adds biases to it, and Qwen3 normalizes each head.

use std::f64::consts::TAU;
use std::num::{NonZeroU16, NonZeroU32};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{ConfigFile, unsupported};
use crate::neural::config::{Biases, Config, Names, NormKind, Positions, Projections, Task};
use crate::neural::identity::hash_of;
use crate::neural::nonlinearity::Nonlinearity;
use crate::{Error, Result};

/// What `transformers` assumes when `head_dim` is not given.
const QWEN3_HEAD_SIZE: usize = 128;

const NAMES: Names = Names {
    prefixes: &["model."],
    tokens: "embed_tokens",
    outer_norm: "norm",
    layers: "layers",
    attention_norm: "input_layernorm",
    projections: Projections::Apart(["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"]),
    head_norms: None,
    attention_output: "self_attn.o_proj",
    feed_forward_norm: "post_attention_layernorm",
    gate: Some("mlp.gate_proj"),
    up: "mlp.up_proj",
    down: "mlp.down_proj",
    is_transposed: false,
};

#[derive(Deserialize)]
struct Fields {
    vocab_size: NonZeroU32,
    max_position_embeddings: Option<NonZeroU32>,
    num_hidden_layers: NonZeroU16,
    hidden_size: NonZeroU16,
    intermediate_size: NonZeroU32,
    num_attention_heads: NonZeroU16,
    num_key_value_heads: Option<NonZeroU16>,
    head_dim: Option<NonZeroU16>,
    rms_norm_eps: Option<f32>,
    #[serde(default)]
    tie_word_embeddings: bool,
}

#[derive(Deserialize)]
struct Llama3Scaling {
    factor: f64,
    low_freq_factor: f64,
    high_freq_factor: f64,
    original_max_position_embeddings: f64,
}

pub(super) fn describe(file: &ConfigFile<'_>) -> Result<Config> {
    file.require(&[
        ("hidden_act", json!("silu")),
        ("attention_bias", json!(false)),
        ("mlp_bias", json!(false)),
        ("rope_interleaved", json!(false)),
        ("use_sliding_window", json!(false)),
    ])?;
    let fields: Fields = file.fields()?;
    let (is_qwen2, is_qwen3) =
        (file.json["model_type"] == "qwen2", file.json["model_type"] == "qwen3");
    let size = |count: NonZeroU16| usize::from(count.get());
    let (hidden, heads) = (size(fields.hidden_size), size(fields.num_attention_heads));
    let key_heads = fields.num_key_value_heads.map_or(heads, size);
    let usual_head_size = if is_qwen3 { QWEN3_HEAD_SIZE } else { hidden / heads };
    let head_size = fields.head_dim.map_or(usual_head_size, size);
    if !heads.is_multiple_of(key_heads) || head_size == 0 || !head_size.is_multiple_of(2) {
        return Err(unsupported(format!(
            "attention with {heads} heads of size {head_size} and {key_heads} key heads"
        )));
    }
    let usual_window = if is_qwen2 || is_qwen3 { 32_768 } else { 2048 };
    let (layers, is_tied) = (size(fields.num_hidden_layers), fields.tie_word_embeddings);
    let (frequencies, norm_epsilon) =
        (frequencies(&file.json, head_size)?, fields.rms_norm_eps.unwrap_or(1e-6));
    let counts = [layers as u64, is_tied.into(), u64::from(is_qwen2) + 2 * u64::from(is_qwen3)];
    // In single precision, so that the last bit of a platform's `powf` does not count.
    let reals = frequencies.iter().map(|&frequency| frequency as f32).chain([norm_epsilon]);
    Ok(Config {
        identity: hash_of(counts.into_iter().chain(reals.map(|real| real.to_bits().into()))),
        task: Task::Predicting { is_tied },
        names: Names {
            head_norms: is_qwen3.then_some(["self_attn.q_norm", "self_attn.k_norm"]),
            ..NAMES
        },
        vocabulary: fields.vocab_size.get() as usize,
        start_token: file.token("bos_token_id"),
        window: fields.max_position_embeddings.map_or(usual_window, NonZeroU32::get) as usize,
        layers,
        hidden,
        intermediate: fields.intermediate_size.get() as usize,
        heads,
        key_heads,
        head_size,
        norm: NormKind::RootMeanSquare,
        norm_epsilon,
        biases: if is_qwen2 { Biases::OfProjections } else { Biases::None },
        nonlinearity: Nonlinearity::Silu,
        positions: Positions::Rotary(frequencies),
    })
}

fn frequencies(json: &Value, head_size: usize) -> Result<Vec<f64>> {
    // transformers 5 writes rope_parameters, and lets the older rope_scaling overrule it.
    let has_scaling = json["rope_scaling"].as_object().is_some_and(|scaling| !scaling.is_empty());
    let rope = &json[if has_scaling { "rope_scaling" } else { "rope_parameters" }];
    let theta = rope["rope_theta"].as_f64().or(json["rope_theta"].as_f64()).unwrap_or(10_000.0);
    let plain = (0..head_size / 2).map(|pair| theta.powf(-2.0 * pair as f64 / head_size as f64));
    match rope["rope_type"].as_str().or(rope["type"].as_str()) {
        None | Some("default") => Ok(plain.collect()),
        Some("llama3") => {
            let scaling = Llama3Scaling::deserialize(rope).map_err(Error::bad_file)?;
            Ok(plain.map(|frequency| scaling.apply(frequency)).collect())
        }
        Some(other) => Err(unsupported(format!("rope_type {other:?}"))),
    }
}

impl Llama3Scaling {
    /// Slows the slow rotations by `factor`, keeps the fast ones and blends those between.
    fn apply(&self, frequency: f64) -> f64 {
        let turns = self.original_max_position_embeddings * frequency / TAU;
        let kept = (turns - self.low_freq_factor) / (self.high_freq_factor - self.low_freq_factor);
        let kept = kept.clamp(0.0, 1.0);
        frequency * (kept + (1.0 - kept) / self.factor)
    }
}
