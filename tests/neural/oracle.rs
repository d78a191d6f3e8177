//! The command's scores against those that `record.py` took from transformers.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{assert_close, json_lines, project, run_on};
use crate::tiny::Tiny;

#[track_caller]
fn assert_matches_transformers(name_or_folder: &str, recorded_as: &str) {
    let text = std::fs::read_to_string(project("tests/neural/transformers.json")).unwrap();
    let recorded: Value = serde_json::from_str(&text).unwrap();
    let sentences = recorded["sentences"].as_array().unwrap();
    let candidates: Vec<_> = sentences.iter().map(|string| json!({"string": string})).collect();
    let item = json!({"candidates": candidates}).to_string();
    let printed = run_on(&["rank", "--json", "--neural", name_or_folder, "-"], item);
    let (found, expected) =
        (&json_lines(&printed.out)[0]["scores"], &recorded["ln_probs"][recorded_as]);
    // A ranker puts an empty string last, whatever its probability.
    for index in (0..sentences.len()).filter(|&index| sentences[index] != "") {
        assert_close(found[index].as_f64().unwrap(), expected[index].as_f64().unwrap(), 0.002);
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
        assert_matches_transformers(folder.join(name).to_str().unwrap(), name);
    }
}

#[test]
#[ignore = "needs a download"]
fn smollm2_matches_transformers() {
    let name = "HuggingFaceTB/SmolLM2-135M";
    assert_matches_transformers(name, name);
}
