//! Scores against those that `record.py` took from transformers.

use std::path::Path;

use realrank::lm::neural::NeuralModel;

use crate::common::{assert_close, project};
use crate::tiny::{Tiny, borrowed};

#[track_caller]
pub fn assert_matches_transformers(folder: &Path, name: &str) {
    let model = NeuralModel::open(folder).unwrap();
    let text = std::fs::read_to_string(project("tests/neural/transformers.json")).unwrap();
    let recorded: serde_json::Value = serde_json::from_str(&text).unwrap();
    let sentences: Vec<String> = serde_json::from_value(recorded["sentences"].clone()).unwrap();
    let found = model.ln_probs(&borrowed(&sentences)).unwrap();
    let expected: Vec<f64> = serde_json::from_value(recorded["ln_probs"][name].clone()).unwrap();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert_close(found, expected, 0.002);
    }
}

#[test]
fn tiny_models_match_transformers() {
    // They stay on disk for record.py.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("neural");
    let models = [("llama", Tiny::llama()), ("llama3", Tiny::llama3()), ("qwen2", Tiny::qwen2())];
    for (name, tiny) in &models {
        tiny.write(folder.join(name));
    }
    for (name, _) in models {
        assert_matches_transformers(&folder.join(name), name);
    }
}
