//! The architectures. Each file reads its kind of `config.json`, and describes the one network.
//! Whatever would be computed wrongly is refused.

mod bert;
mod gpt2;
mod llama;

use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::config::Config;
use super::folder::{self, CONFIG_FILE};
use super::nonlinearity::Nonlinearity;
use crate::base::error::excerpt;
use crate::{Error, Result};

/// The text of a `config.json`, and what it says.
struct ConfigFile<'a> {
    text: &'a str,
    json: Value,
}

pub(super) fn read_config(folder: &Path) -> Result<Config> {
    folder::read(folder, CONFIG_FILE, |text| {
        let file = ConfigFile { text, json: serde_json::from_str(text).map_err(Error::bad_file)? };
        file.require(&[("quantization_config", Value::Null)])?;
        match file.json["model_type"].as_str() {
            Some("llama" | "qwen2" | "qwen3") => llama::describe(&file),
            Some("gpt2") => gpt2::describe(&file),
            Some("bert" | "roberta" | "xlm-roberta") => bert::describe(&file),
            _ => Err(file.unsupported("model_type")),
        }
    })
}

impl ConfigFile<'_> {
    /// From the text, so that an error has its line.
    fn fields<Fields: DeserializeOwned>(&self) -> Result<Fields> {
        serde_json::from_str(self.text).map_err(Error::bad_file)
    }

    /// Refuses a setting that is given, and is not the usual one.
    fn require(&self, usual: &[(&str, Value)]) -> Result<()> {
        let differs =
            |(key, value): &&(&str, Value)| !self.json[key].is_null() && self.json[key] != *value;
        usual.iter().find(differs).map_or(Ok(()), |(key, _)| Err(self.unsupported(key)))
    }

    /// One of the two forms of GELU, by the names that `transformers` has for them.
    fn gelu(&self, key: &str, default: Nonlinearity) -> Result<Nonlinearity> {
        match self.json[key].as_str() {
            None => Ok(default),
            Some("gelu") => Ok(Nonlinearity::Gelu),
            Some("gelu_new" | "gelu_fast" | "gelu_pytorch_tanh") => Ok(Nonlinearity::TanhGelu),
            Some(_) => Err(self.unsupported(key)),
        }
    }

    fn token(&self, key: &str) -> Option<u32> {
        self.json[key].as_u64()?.try_into().ok()
    }

    fn unsupported(&self, key: &str) -> Error {
        unsupported(format!("{key} {}", self.json[key]))
    }
}

/// The size of a head, where the heads divide the state among them.
fn head_size(hidden: usize, heads: usize) -> Result<usize> {
    if !hidden.is_multiple_of(heads) {
        return Err(unsupported(format!("attention with {heads} heads in a state of {hidden}")));
    }
    Ok(hidden / heads)
}

fn unsupported(what: impl Display) -> Error {
    Error::bad_file(format!("{} is not supported", excerpt(&what.to_string()))).with_remedy(
        "use a llama, qwen2, qwen3 or gpt2 language model, such as HuggingFaceTB/SmolLM2-135M, or a \
         bert, roberta or xlm-roberta encoder, such as FacebookAI/xlm-roberta-base",
    )
}
