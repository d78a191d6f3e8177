//! Tiny models with fixed random weights, and sentences for them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use realrank::lm::neural::NeuralModel;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::Scratch;

pub const CONTEXT: usize = 400;
/// More than one block of the output layer.
pub const VOCABULARY: usize = 900;
pub const HIDDEN: usize = 72;
const INTERMEDIATE: usize = 80;
const HEAD_SIZE: usize = 12;
const LAYERS: usize = 2;

#[derive(Clone)]
pub struct Tiny {
    pub config: Value,
    pub tokenizer: Value,
    pub tensors: BTreeMap<String, Tensor>,
    pub dtype: Dtype,
    pub shards: usize,
}

#[derive(Clone)]
pub struct Tensor {
    shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Tiny {
    /// Shaped like SmolLM2.
    pub fn llama() -> Self {
        Self::new(json!({"tie_word_embeddings": true, "rope_theta": 1000}), Dtype::BF16)
    }

    /// With Llama 3's rotary scaling, a start token, an output layer of its own and wide heads.
    pub fn llama3() -> Self {
        let rope = json!({
            "rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
            "original_max_position_embeddings": 64,
        });
        let mut tiny = Self::new(json!({"rope_scaling": rope, "head_dim": 16}), Dtype::F16);
        let sentence = json!({"Sequence": {"id": "A", "type_id": 0}});
        tiny.tokenizer["post_processor"] = json!({
            "type": "TemplateProcessing",
            "single": [{"SpecialToken": {"id": "<s>", "type_id": 0}}, sentence],
            "pair": [sentence, {"Sequence": {"id": "B", "type_id": 0}}],
            "special_tokens": {"<s>": {"id": "<s>", "ids": [0], "tokens": ["<s>"]}},
        });
        tiny
    }

    /// With biases, in three files, configured as transformers 5 does it.
    pub fn qwen2() -> Self {
        let rope = json!({"rope_type": "default", "rope_theta": 500.0});
        let settings = json!({"model_type": "qwen2", "rope_parameters": rope});
        Self { shards: 3, ..Self::new(settings, Dtype::F32) }
    }

    /// With normalized heads that are wider than the states imply.
    pub fn qwen3() -> Self {
        let settings = json!({"model_type": "qwen3", "head_dim": 20, "rope_theta": 2000});
        Self::new(settings, Dtype::F32)
    }

    fn new(settings: Value, dtype: Dtype) -> Self {
        let mut config = json!({
            "model_type": "llama", "vocab_size": VOCABULARY, "max_position_embeddings": CONTEXT,
            "hidden_size": HIDDEN, "intermediate_size": INTERMEDIATE, "num_hidden_layers": LAYERS,
            "num_attention_heads": HIDDEN / HEAD_SIZE, "num_key_value_heads": 2,
            "rms_norm_eps": 0.01, "tie_word_embeddings": false,
        });
        config.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        let shapes = shapes(&config);
        Self::with_shapes(config, shapes, dtype)
    }

    pub fn with_shapes(config: Value, shapes: Vec<(String, Vec<usize>)>, dtype: Dtype) -> Self {
        let tensor = |(name, shape): (String, Vec<usize>)| {
            let tensor = random(&name, &shape);
            (name, tensor)
        };
        let tensors = shapes.into_iter().map(tensor).collect();
        Self { config, tokenizer: tokenizer(), tensors, dtype, shards: 1 }
    }

    pub fn write(&self, folder: impl AsRef<Path>) {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).unwrap();
        let write =
            |name, json: &Value| fs::write(folder.join(name), format!("{json:#}\n")).unwrap();
        write("config.json", &self.config);
        write("tokenizer.json", &self.tokenizer);
        let mut weight_map = BTreeMap::new();
        for shard in 0..self.shards {
            let file = match self.shards {
                1 => "model.safetensors".to_owned(),
                _ => format!("model-{shard}.safetensors"),
            };
            let part = self.tensors.iter().skip(shard).step_by(self.shards);
            let bytes: Vec<_> = part.clone().map(|(_, tensor)| tensor.bytes(self.dtype)).collect();
            let views = part.clone().zip(&bytes).map(|((name, tensor), bytes)| {
                (name, TensorView::new(self.dtype, tensor.shape.clone(), bytes).unwrap())
            });
            safetensors::serialize_to_file(views, None, &folder.join(&file)).unwrap();
            weight_map.extend(part.map(|(name, _)| (name, file.clone())));
        }
        if self.shards > 1 {
            write(
                "model.safetensors.index.json",
                &json!({"metadata": {}, "weight_map": weight_map}),
            );
        }
    }

    pub fn try_open(&self) -> realrank::Result<NeuralModel> {
        let scratch = Scratch::new();
        self.write(scratch.path("tiny"));
        NeuralModel::open(scratch.path("tiny"))
    }

    pub fn open(&self) -> NeuralModel {
        self.try_open().unwrap()
    }
}

impl Tensor {
    fn bytes(&self, dtype: Dtype) -> Vec<u8> {
        let mut bytes = Vec::new();
        for value in &self.values {
            match dtype {
                Dtype::F32 => bytes.extend(value.to_le_bytes()),
                Dtype::BF16 => bytes.extend(&value.to_le_bytes()[2..]),
                Dtype::F16 => {
                    // Scaling by 2⁻¹¹² moves the exponent's bias from 127 to 15.
                    let magnitude = (value.abs() * f32::from_bits(15 << 23)).to_bits() >> 13;
                    let sign = u16::from(value.is_sign_negative()) << 15;
                    bytes.extend((sign | magnitude as u16).to_le_bytes());
                }
                _ => bytes.push(*value as u8),
            }
        }
        bytes
    }
}

fn shapes(config: &Value) -> Vec<(String, Vec<usize>)> {
    let head_size = config["head_dim"].as_u64().map_or(HEAD_SIZE, |size| size as usize);
    let (queries, keys) = (HIDDEN / HEAD_SIZE * head_size, 2 * head_size);
    let mut layer = vec![
        ("input_layernorm.weight", vec![HIDDEN]),
        ("self_attn.q_proj.weight", vec![queries, HIDDEN]),
        ("self_attn.k_proj.weight", vec![keys, HIDDEN]),
        ("self_attn.v_proj.weight", vec![keys, HIDDEN]),
        ("self_attn.o_proj.weight", vec![HIDDEN, queries]),
        ("post_attention_layernorm.weight", vec![HIDDEN]),
        ("mlp.gate_proj.weight", vec![INTERMEDIATE, HIDDEN]),
        ("mlp.up_proj.weight", vec![INTERMEDIATE, HIDDEN]),
        ("mlp.down_proj.weight", vec![HIDDEN, INTERMEDIATE]),
    ];
    if config["model_type"] == "qwen2" {
        layer.push(("self_attn.q_proj.bias", vec![queries]));
        layer.push(("self_attn.k_proj.bias", vec![keys]));
        layer.push(("self_attn.v_proj.bias", vec![keys]));
    }
    if config["model_type"] == "qwen3" {
        layer.push(("self_attn.q_norm.weight", vec![head_size]));
        layer.push(("self_attn.k_norm.weight", vec![head_size]));
    }
    let mut all = vec![
        ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY, HIDDEN]),
        ("model.norm.weight".to_owned(), vec![HIDDEN]),
    ];
    if config["tie_word_embeddings"] == false {
        all.push(("lm_head.weight".to_owned(), vec![VOCABULARY, HIDDEN]));
    }
    for index in 0..LAYERS {
        let named = layer.iter().cloned();
        all.extend(named.map(|(name, shape)| (format!("model.layers.{index}.{name}"), shape)));
    }
    all
}

/// Multiples of a power of two, which every number type holds exactly.
fn random(name: &str, shape: &[usize]) -> Tensor {
    let is_norm = name.to_lowercase().contains("norm") || name.contains("ln_");
    let middle =
        if is_norm && !name.ends_with("bias") && !name.ends_with("beta") { 1.0 } else { 0.0 };
    let value = |index| (xxh3_64_with_seed(name.as_bytes(), index) % 65) as f32 / 128.0 - 0.25;
    let count = shape.iter().product::<usize>() as u64;
    let values = (0..count).map(|index| middle + value(index)).collect();
    Tensor { shape: shape.to_vec(), values }
}

/// A token for each byte, spread over the whole vocabulary, and the special token `<s>`.
fn tokenizer() -> Value {
    let mut bytes = Vec::from_iter(ByteLevel::alphabet());
    bytes.sort_unstable();
    let mut tokens: Vec<String> = (0..VOCABULARY).map(|id| format!("unused{id}")).collect();
    tokens[0] = "<s>".to_owned();
    for (index, byte) in bytes.iter().enumerate() {
        tokens[1 + index * 131 % (VOCABULARY - 1)] = byte.to_string();
    }
    let vocabulary: BTreeMap<String, usize> = tokens.into_iter().zip(0..).collect();
    json!({
        "version": "1.0",
        "added_tokens": [{
            "id": 0, "content": "<s>", "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        }],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    })
}

/// Sentences of few words, so that many start alike and some are equal or empty.
pub fn sentences(seed: u64, count: usize) -> Vec<String> {
    let words = ["a", "dog", "dogs", "på"];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sentence = || {
        let chosen: Vec<_> =
            (0..random.u8(..7)).map(|_| words[random.usize(..words.len())]).collect();
        chosen.join(" ")
    };
    (0..count).map(|_| sentence()).collect()
}

pub fn borrowed(sentences: &[String]) -> Vec<&str> {
    sentences.iter().map(String::as_str).collect()
}
