//! Tells a model's file from an error page or a cut copy, without the network.
//!
//! This runs whenever a cached model opens, so it hashes nothing. That also leaves a user's own
//! change to a cached `config.json` alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::IgnoredAny;

use crate::neural::folder::{CONFIG_FILE, INDEX_FILE, TOKENIZER_FILE};
use crate::neural::tensors::TensorFile;

/// Whether `path` holds the kind of thing that a model's file called `name` does.
pub(super) fn suit_name(path: &Path, name: &str) -> bool {
    match name {
        CONFIG_FILE => is_json_with_key(path, "model_type"),
        TOKENIZER_FILE => is_json_with_key(path, "model"),
        INDEX_FILE => is_json_with_key(path, "weight_map"),
        _ => TensorFile::open(path).is_ok(),
    }
}

fn is_json_with_key(path: &Path, key: &str) -> bool {
    let Ok(text) = fs::read_to_string(path) else { return false };
    serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text.trim_start_matches('\u{feff}'))
        .is_ok_and(|object| object.contains_key(key))
}
