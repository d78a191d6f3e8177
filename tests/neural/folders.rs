//! Opening: what makes a model the same one, and the folders that are refused.

use std::fs;

use realrank::Result;
use realrank::lm::neural::NeuralModel;
use safetensors::Dtype;
use serde_json::json;

use crate::common::Scratch;
use crate::tiny::Tiny;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

#[track_caller]
fn assert_refused(opened: Result<NeuralModel>, expected: &[&str]) {
    let message = opened.unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{expected:?} in {message:?}");
}

#[test]
fn identity_is_the_one_that_trained_cascades_hold() {
    // From realrank 0.1.0.
    assert_eq!(Tiny::llama().open().identity(), 0x1103_e4ba_c875_ae6e);
    assert_eq!(Tiny::llama3().open().identity(), 0xe884_e7df_14e0_cd65);
    assert_eq!(Tiny::qwen2().open().identity(), 0x552d_7ecd_8b38_141f);
}

#[test]
fn identity_ignores_place_shards_and_line_ends() {
    let scratch = Scratch::new();
    let mut tiny = Tiny { shards: 2, ..Tiny::llama() };
    tiny.config["transformers_version"] = json!("9.9");
    tiny.write(scratch.path("modèle 2"));
    for name in ["config.json", "tokenizer.json", "model.safetensors.index.json"] {
        let name = format!("modèle 2/{name}");
        let text = fs::read_to_string(scratch.path(&name)).unwrap();
        scratch.write(&name, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    }
    let (moved, original) =
        (NeuralModel::open(scratch.path("modèle 2")).unwrap(), Tiny::llama().open());
    assert_eq!(moved.identity(), original.identity());
    assert_eq!(moved.ln_probs(&["a dog"]).unwrap(), original.ln_probs(&["a dog"]).unwrap());
}

#[test]
fn identity_follows_weights_configuration_and_tokenizer() {
    let changes: [fn(&mut Tiny); 5] = [
        |tiny| tiny.config["rope_theta"] = json!(1001),
        |tiny| tiny.config["rms_norm_eps"] = json!(0.02),
        |tiny| tiny.config["num_hidden_layers"] = json!(1),
        |tiny| tiny.tokenizer["pre_tokenizer"]["add_prefix_space"] = json!(true),
        |tiny| tiny.tensors.get_mut("model.norm.weight").unwrap().values[0] += 1.0,
    ];
    let original = Tiny::llama().open().identity();
    for (index, change) in changes.into_iter().enumerate() {
        let mut tiny = Tiny::llama();
        change(&mut tiny);
        assert_ne!(tiny.open().identity(), original, "change {index}");
    }
}

#[test]
fn a_missing_or_cut_file_is_named() {
    let scratch = Scratch::new();
    let folder = scratch.path("tiny");
    assert_refused(NeuralModel::open(&folder), &[&folder, "is a folder with config.json"]);
    for name in FILES {
        Tiny::llama().write(&folder);
        let path = format!("{folder}{}{name}", std::path::MAIN_SEPARATOR);
        assert_refused(NeuralModel::open(&path), &[&path, "not a folder"]);
        let whole = fs::read(&path).unwrap();
        for length in [0, 5, whole.len() / 2, whole.len() - 2] {
            fs::write(&path, &whole[..length]).unwrap();
            assert_refused(NeuralModel::open(&folder), &[&path]);
        }
        fs::remove_file(&path).unwrap();
        assert_refused(NeuralModel::open(&folder), &[&folder, &format!("there is no {name}")]);
    }
}

#[test]
fn a_configuration_that_cannot_be_followed_is_refused() {
    for (key, value, cause) in [
        ("model_type", json!("t5"), "model_type \"t5\" is not supported"),
        ("hidden_act", json!("gelu"), "hidden_act \"gelu\" is not supported"),
        ("attention_bias", json!(true), "attention_bias true is not supported"),
        ("quantization_config", json!({"bits": 4}), "quantization_config"),
        ("rope_scaling", json!({"type": "yarn"}), "rope_type \"yarn\" is not supported"),
        ("num_key_value_heads", json!(4), "4 key heads"),
        ("num_attention_heads", json!(0), "config.json"),
        ("vocab_size", json!(u32::MAX), "config.json implies"),
        ("intermediate_size", json!(81), "gate_proj.weight has the shape [80, 72]"),
        ("num_hidden_layers", json!(u16::MAX), "no tensor layers.2."),
        ("tie_word_embeddings", json!(false), "no tensor lm_head.weight"),
    ] {
        let mut tiny = Tiny::llama();
        tiny.config[key] = value;
        assert_refused(tiny.try_open(), &[cause]);
    }
}

#[test]
fn quantized_weights_are_refused() {
    assert_refused(Tiny { dtype: Dtype::U8, ..Tiny::llama() }.try_open(), &["type U8"]);
}

#[test]
fn shards_must_be_in_the_folder() {
    let scratch = Scratch::new();
    Tiny::qwen2().write(scratch.path("tiny"));
    let index = json!({"weight_map": {"lm_head.weight": "../other.safetensors"}});
    scratch.write("tiny/model.safetensors.index.json", index.to_string());
    assert_refused(NeuralModel::open(scratch.path("tiny")), &["index.json", "outside"]);
}
