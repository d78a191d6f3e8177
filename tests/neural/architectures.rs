//! Tiny models of the architectures beside Llama, and Llamas with rarer files.

use safetensors::Dtype;
use serde_json::{Map, Value, json};

use crate::tiny::{CONTEXT, HIDDEN, Tiny, VOCABULARY};

pub const ENCODER_LAYERS: usize = 6;
/// With an odd size, no processor computes an encoder in BF16.
pub const ODD: usize = 81;

type Shapes = Vec<(String, Vec<usize>)>;

impl Tiny {
    pub fn gpt2() -> Self {
        let config = json!({
            "model_type": "gpt2", "vocab_size": VOCABULARY, "n_positions": CONTEXT, "n_layer": 2,
            "n_embd": HIDDEN, "n_head": 6, "bos_token_id": 0, "eos_token_id": 0,
        });
        let mut shapes = vec![
            ("transformer.wte.weight".to_owned(), vec![VOCABULARY, HIDDEN]),
            ("transformer.wpe.weight".to_owned(), vec![CONTEXT, HIDDEN]),
        ];
        let mut add = |name: &str, shape: &[usize]| {
            shapes.push((format!("transformer.{name}.weight"), shape.to_vec()));
            shapes.push((format!("transformer.{name}.bias"), vec![shape[shape.len() - 1]]));
        };
        add("ln_f", &[HIDDEN]);
        for layer in 0..2 {
            add(&format!("h.{layer}.ln_1"), &[HIDDEN]);
            add(&format!("h.{layer}.ln_2"), &[HIDDEN]);
            add(&format!("h.{layer}.attn.c_attn"), &[HIDDEN, 3 * HIDDEN]);
            add(&format!("h.{layer}.attn.c_proj"), &[HIDDEN, HIDDEN]);
            add(&format!("h.{layer}.mlp.c_fc"), &[HIDDEN, 4 * HIDDEN]);
            add(&format!("h.{layer}.mlp.c_proj"), &[4 * HIDDEN, HIDDEN]);
        }
        Self::with_shapes(config, shapes, Dtype::F32)
    }

    /// BERT has the old names of its norms, and XLM-RoBERTa is saved without a head.
    pub fn encoder(model_type: &str, intermediate: usize) -> Self {
        let config = json!({
            "model_type": model_type, "vocab_size": VOCABULARY, "max_position_embeddings": CONTEXT,
            "num_hidden_layers": ENCODER_LAYERS, "hidden_size": HIDDEN, "num_attention_heads": 6,
            "intermediate_size": intermediate, "layer_norm_eps": 0.001, "pad_token_id": 3,
            "hidden_act": if model_type == "roberta" { "gelu_new" } else { "gelu" },
        });
        let (prefix, norm) = match model_type {
            "bert" => ("bert.", ["gamma", "beta"]),
            "roberta" => ("roberta.", ["weight", "bias"]),
            _ => ("", ["weight", "bias"]),
        };
        let mut shapes = encoder_shapes(intermediate, norm);
        shapes.iter_mut().for_each(|(name, _)| name.insert_str(0, prefix));
        let mut tiny = Self::with_shapes(config, shapes, Dtype::F32);
        tiny.tokenizer["post_processor"] =
            json!({"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["unused2", 2]});
        tiny
    }

    /// With a tokenizer of the SentencePiece kind, which puts a space before every text.
    pub fn sentencepiece(normalizer: Value, pre_tokenizer: Value) -> Self {
        let bytes = (0..=255).map(|byte| format!("<0x{byte:02X}>"));
        let tokens = ["<s>", "▁", "T", "▁T"].map(str::to_owned).into_iter().chain(bytes);
        let vocabulary: Map<_, _> = tokens.zip((0..).map(Value::from)).collect();
        let mut tiny = Self { dtype: Dtype::F32, ..Self::llama3() };
        tiny.tokenizer["model"] = json!({"type": "BPE", "vocab": vocabulary, "merges": [["▁", "T"]], "byte_fallback": true});
        tiny.tokenizer["normalizer"] = normalizer;
        tiny.tokenizer["pre_tokenizer"] = pre_tokenizer;
        tiny
    }
}

/// Each with the name under which `transformers`' scores for it are recorded.
pub fn language_models() -> Vec<(&'static str, Tiny)> {
    let changed = |change: fn(&mut Tiny)| {
        let mut tiny = Tiny { dtype: Dtype::F32, ..Tiny::llama3() };
        change(&mut tiny);
        tiny
    };
    let metaspace = json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"});
    let replace = |old, new| json!({"type": "Replace", "pattern": {"String": old}, "content": new});
    let in_turn = |normalizers: [Value; 2]| json!({"type": "Sequence", "normalizers": normalizers});
    let prepend = in_turn([json!({"type": "Prepend", "prepend": "▁"}), replace(" ", "▁")]);
    let strip = json!({"type": "Strip", "strip_left": true, "strip_right": true});
    vec![
        ("llama", Tiny { dtype: Dtype::F32, ..Tiny::llama() }),
        ("llama3", Tiny::llama3()),
        ("qwen2", Tiny::qwen2()),
        ("qwen3", Tiny::qwen3()),
        ("gpt2", Tiny::gpt2()),
        ("metaspace", Tiny::sentencepiece(Value::Null, metaspace.clone())),
        ("prepended-space", Tiny::sentencepiece(prepend, Value::Null)),
        ("no-newline", Tiny::sentencepiece(in_turn([replace("\n", " "), strip]), metaspace)),
        ("tied-with-a-head", changed(|tiny| tiny.config["tie_word_embeddings"] = json!(true))),
        (
            "tied-to-the-head",
            changed(|tiny| {
                tiny.config["tie_word_embeddings"] = json!(true);
                tiny.tensors.remove("model.embed_tokens.weight");
            }),
        ),
        ("two-ropes", changed(|tiny| tiny.config["rope_parameters"] = json!({"rope_theta": 50.0}))),
        (
            "defaults",
            changed(|tiny| {
                let config = tiny.config.as_object_mut().unwrap();
                config.retain(|key, _| key != "rms_norm_eps" && key != "max_position_embeddings");
            }),
        ),
    ]
}

fn encoder_shapes(intermediate: usize, norm: [&str; 2]) -> Shapes {
    let tables = [("word", VOCABULARY), ("position", CONTEXT), ("token_type", 2)];
    let table = |(kind, rows)| (format!("embeddings.{kind}_embeddings.weight"), vec![rows, HIDDEN]);
    let (mut shapes, mut norms) = (tables.map(table).to_vec(), vec!["embeddings".to_owned()]);
    for layer in 0..ENCODER_LAYERS {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        norms.extend(["attention.output", "output"].map(name));
        let square = ["self.query", "self.key", "self.value", "output.dense"]
            .map(|part| (format!("attention.{part}"), HIDDEN, HIDDEN));
        let wide = [
            ("intermediate.dense".to_owned(), intermediate, HIDDEN),
            ("output.dense".to_owned(), HIDDEN, intermediate),
        ];
        for (part, outputs, inputs) in square.into_iter().chain(wide) {
            shapes.push((name(&part) + ".weight", vec![outputs, inputs]));
            shapes.push((name(&part) + ".bias", vec![outputs]));
        }
    }
    for name in norms {
        shapes.extend(norm.map(|part| (format!("{name}.LayerNorm.{part}"), vec![HIDDEN])));
    }
    shapes
}
