//! An item as every input format delivers it: the candidates for one input, with their labels.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Candidate, Error, NamedValue, Structure};

/// An item's name, kept as the input spelt it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ItemId {
    /// A JSON number.
    Number(serde_json::Number),
    /// Anything else.
    Text(String),
}

impl Default for ItemId {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

/// The candidates for one input.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Its name, or its position from 1 where the input gives none.
    pub id: ItemId,
    /// Items of one group always fall in the same fold.
    pub group: Option<String>,
    /// The original sentence, or several translations.
    pub references: Vec<String>,
    /// The original sentence's derivation.
    pub reference_derivation: Option<String>,
    /// Whether the strings are already split into tokens by white space.
    pub tokenized: bool,
    /// The candidates, in the input's order.
    pub candidates: Vec<ItemCandidate>,
    /// The file that it came from, for messages.
    pub file: Option<Arc<Path>>,
    /// The line on which it starts, for messages.
    pub line: Option<u64>,
}

/// A [`Candidate`] that owns its text, with its labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemCandidate {
    /// The sentence.
    pub string: Option<String>,
    /// A DELPH-IN derivation.
    pub derivation: Option<String>,
    /// An XLE Prolog term with one reading.
    pub xle: Option<String>,
    /// Whether it is a right answer.
    pub gold: bool,
    /// The caller's own numbers.
    pub features: Vec<NamedValue<'static>>,
    /// The base log-score.
    pub base: Option<f64>,
    /// What its source calls it: a result id, choice names or a file name.
    pub name: Option<String>,
}

impl ItemCandidate {
    /// The view that a ranker takes.
    pub fn borrowed(&self) -> Candidate<'_> {
        let derivation = self.derivation.as_deref().map(Structure::Derivation);
        Candidate {
            string: self.string.as_deref(),
            structure: derivation.or(self.xle.as_deref().map(Structure::Xle)),
            features: &self.features,
            base: self.base,
        }
    }
}

impl Item {
    /// The list that a ranker takes.
    pub fn borrowed(&self) -> Vec<Candidate<'_>> {
        self.candidates.iter().map(ItemCandidate::borrowed).collect()
    }

    /// Adds this item's file, line and id to an error.
    pub fn locate(&self, mut error: Error) -> Error {
        if let Some(file) = &self.file {
            error = error.in_file(file);
        }
        if let Some(line) = self.line {
            error = error.at_line(line);
        }
        error.in_item(&self.id)
    }
}
