//! Scores and states against those that `record.py` took from transformers.

use std::path::Path;

use realrank::neural::{NeuralModel, hub};
use safetensors::Dtype;
use serde_json::Value;

use crate::architectures::{ENCODER_LAYERS, ODD, language_models};
use crate::common::project;
use crate::tiny::Tiny;

/// In single precision only the order of the sums differs.
const F32_TOLERANCE: f64 = 0.002;
/// With weights in BF16, some processors round the activations to it as well.
const BF16_MEAN_TOLERANCE: f64 = 0.1;

/// What is recorded of a state: every number with an index that is a multiple of this.
const STRIDE: usize = 24;

fn recorded() -> Value {
    let text = std::fs::read_to_string(project("tests/neural/transformers.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn sentences(recorded: &Value) -> Vec<&str> {
    recorded["sentences"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

/// How far each sentence's score is from the recorded one.
fn errors(model: &NeuralModel, recorded_as: &str) -> Vec<f64> {
    let recorded = recorded();
    let expected = &recorded["ln_probs"][recorded_as];
    let found = model.ln_probs(&sentences(&recorded)).unwrap().into_iter().enumerate();
    found.map(|(index, found)| (found - expected[index].as_f64().unwrap()).abs()).collect()
}

/// The largest distance of a sentence's last states from the recorded ones, over their length.
fn relative_error(model: &NeuralModel, layers: usize, recorded_as: &str) -> f64 {
    let recorded = recorded();
    let found = model.summed_states(&sentences(&recorded), layers - 1..layers).unwrap();
    let error = |(index, found): (usize, &Vec<f32>)| {
        let expected = recorded["states"][recorded_as][index].as_str().unwrap().split(' ');
        let (mut distance, mut length) = (0.0, 0.0);
        for (expected, &found) in expected.zip(found.iter().step_by(STRIDE)) {
            let expected: f64 = expected.parse().unwrap();
            distance += (expected - f64::from(found)).powi(2);
            length += expected.powi(2);
        }
        f64::sqrt(distance / length)
    };
    found.iter().enumerate().map(error).max_by(f64::total_cmp).unwrap()
}

/// Writes the models where they stay for record.py, and opens them.
fn kept(models: &[(&str, Tiny)]) -> Vec<NeuralModel> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("neural");
    models.iter().for_each(|(name, tiny)| tiny.write(folder.join(name)));
    models.iter().map(|(name, _)| NeuralModel::open(folder.join(name)).unwrap()).collect()
}

fn downloaded(name: &str) -> NeuralModel {
    NeuralModel::open(hub::resolve(name, |_| Ok(())).unwrap()).unwrap()
}

#[track_caller]
fn assert_close_in_bf16(errors: &[f64]) {
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(mean < BF16_MEAN_TOLERANCE, "{errors:?}");
}

#[test]
fn tiny_language_models_match_transformers() {
    let models = language_models();
    for (model, (name, tiny)) in kept(&models).iter().zip(models) {
        let exact = errors(model, name);
        assert!(exact.iter().all(|&error| error < F32_TOLERANCE), "{name}: {exact:?}");
        assert_close_in_bf16(&errors(&Tiny { dtype: Dtype::BF16, ..tiny }.open(), name));
    }
}

#[test]
fn tiny_encoders_match_transformers() {
    let exact = ["bert", "roberta", "xlm-roberta"].map(|name| (name, Tiny::encoder(name, ODD)));
    let models = [&exact[..], &[("rounded-bert", Tiny::encoder("bert", 80))]].concat();
    for (model, (name, _)) in kept(&models).iter().zip(models) {
        let error = relative_error(model, ENCODER_LAYERS, name);
        assert!(error < if name == "rounded-bert" { 0.03 } else { 1e-4 }, "{name}: {error}");
    }
}

#[test]
#[ignore = "needs a download"]
fn real_language_models_match_transformers() {
    let (smollm2, gpt2) = ("HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2");
    assert_close_in_bf16(&errors(&downloaded(smollm2), smollm2));
    let exact = errors(&downloaded(gpt2), gpt2);
    assert!(exact.iter().all(|&error| error < F32_TOLERANCE), "{exact:?}");
}

#[test]
#[ignore = "needs a download"]
fn real_encoders_match_transformers() {
    for name in
        ["FacebookAI/xlm-roberta-base", "FacebookAI/roberta-base", "google-bert/bert-base-cased"]
    {
        let error = relative_error(&downloaded(name), 12, name);
        assert!(error < 0.03, "{name}: {error}");
    }
}
