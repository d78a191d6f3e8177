//! The files of a model's folder, named as Hugging Face names them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::{Error, ErrorKind, Result};

/// The file that describes the network.
pub(super) const CONFIG_FILE: &str = "config.json";
/// The file that describes the tokenizer.
pub(super) const TOKENIZER_FILE: &str = "tokenizer.json";
/// The weights, when they are in one file.
pub(super) const WEIGHTS_FILE: &str = "model.safetensors";
/// The list of weight files, when there are several.
pub(super) const INDEX_FILE: &str = "model.safetensors.index.json";

/// For a model that lacks one of its files.
pub(super) const REMEDY: &str = "a neural model is a folder with config.json, tokenizer.json and \
    model.safetensors; weights in .bin or GGUF files must be converted to safetensors";

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

/// The names of the files that should hold the weights of the model in `folder`.
pub(super) fn weight_files(folder: &Path) -> Result<BTreeSet<String>> {
    if folder.join(WEIGHTS_FILE).exists() || !folder.join(INDEX_FILE).exists() {
        return Ok(BTreeSet::from([WEIGHTS_FILE.to_owned()]));
    }
    read(folder, INDEX_FILE, |text| {
        let index: Index = serde_json::from_str(text).map_err(Error::bad_file)?;
        let names: BTreeSet<String> = index.weight_map.into_values().collect();
        match names.iter().find(|name| !stays_inside(name)) {
            Some(name) => Err(Error::bad_file(format!("{name:?} is outside the model's folder"))),
            None => Ok(names),
        }
    })
}

fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The path of a file that the model cannot do without.
pub(super) fn required(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    crate::base::guard::check_input(&path)?;
    let cause = match folder.metadata() {
        Ok(_) if path.is_file() => return Ok(path),
        Ok(found) if found.is_dir() => format!("there is no {name}"),
        Ok(_) => "not a folder".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Error::new(ErrorKind::Io, cause).with_remedy(REMEDY).in_file(folder))
}

/// Parses one of the model's text files, and names it in any error.
pub(super) fn read<T>(
    folder: &Path,
    name: &str,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let path = required(folder, name)?;
    let text = fs::read_to_string(&path).map_err(Error::from);
    text.and_then(|text| parse(text.trim_start_matches('\u{feff}')))
        .map_err(|error| error.in_file(path))
}
