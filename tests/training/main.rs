//! `train` and `tune`, as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod cross_validation;
#[cfg(target_os = "linux")]
mod generation;
mod leaks;
mod options;
mod real_data;
mod refusals;
mod strings_and_trees;
mod translation;
#[cfg(unix)]
mod tutorial;

use common::{Scratch, json_lines, run};

/// Trains `name` in the scratch folder. Returns its path, and what training said.
fn train(scratch: &Scratch, name: &str, arguments: &[&str]) -> (String, String) {
    let model = scratch.path(name);
    let notes = run(&[&["train", "-o", &model], arguments].concat()).notes;
    (model, notes)
}

fn evaluate(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&run(&[&["eval", "--json"], arguments].concat()).out).unwrap()
}

fn exact_match(arguments: &[&str]) -> f64 {
    evaluate(arguments)["exact_match"].as_f64().unwrap()
}

fn feature_names(model: &str) -> Vec<String> {
    realrank::Model::open(model).unwrap().features().map(|(name, _)| name.to_owned()).collect()
}

/// The number after `label` in what training said.
fn figure(notes: &str, label: &str) -> f64 {
    let after = notes.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {notes}")).1;
    after.split_whitespace().next().unwrap().parse().unwrap()
}
