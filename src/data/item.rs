//! An item as every input format delivers it: the candidates for one input, with their labels.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Candidate, Error, ForestTree, NamedValue, Structure, StructureKind};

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

impl From<u64> for ItemId {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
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
    /// The text before each candidate, for a neural model: earlier sentences, or a prompt.
    pub context: Option<String>,
    /// The original sentence, or several translations.
    pub references: Vec<String>,
    /// The original sentence's derivation.
    pub reference_derivation: Option<String>,
    /// Whether the strings are already split into tokens by white space.
    pub tokenized: bool,
    /// Whether the references are already split into tokens, so that BLEU must not split them.
    pub references_tokenized: bool,
    /// Whether the candidates are translations. They are judged by how close they come to the
    /// references, and none is expected to equal one.
    pub is_nbest: bool,
    /// Whether the search for its candidates stopped at a limit, so that some may be missing.
    pub is_incomplete: bool,
    /// Whether its source says which candidates are gold, even if it says that none is.
    pub has_gold_marks: bool,
    /// The candidates, in the input's order.
    pub candidates: Vec<ItemCandidate>,
    /// The file that it came from, for messages.
    pub file: Option<Arc<Path>>,
    /// The line on which it starts, for messages.
    pub line: Option<u64>,
    /// Its place among the items that a host gave from memory, for messages.
    pub index: Option<usize>,
    /// The key of its row, where its source is a database.
    pub source_key: Option<i64>,
    /// Each candidate's line as it was spelt, where its source has a line for each.
    pub source_lines: Vec<String>,
    /// The meaning that it was generated from, where its source tells.
    pub meaning: Option<Meaning>,
    /// The user's own keys, where the reader was asked to keep them.
    pub own_keys: OwnKeys,
}

/// One of the meanings of a sentence, each of which the generator was given in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning {
    /// Which one it is, from 0.
    pub index: usize,
    /// How many there are.
    pub count: usize,
}

/// Members of a JSON object as they were spelt, each after a comma: `,"a":1,"b":[]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnKeys(pub(crate) String);

/// A [`Candidate`] that owns its text, with its labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemCandidate {
    /// The sentence.
    pub string: Option<String>,
    /// Whether `string` was made from its tree, with a space between each two words.
    pub is_spaced: bool,
    /// Its analysis.
    pub structure: Option<ItemStructure>,
    /// The meaning that a parser found for it.
    pub mrs: Option<String>,
    /// Whether it is a right answer.
    pub gold: bool,
    /// The caller's own numbers.
    pub features: Vec<NamedValue<'static>>,
    /// The base log-score.
    pub base: Option<f64>,
    /// What its source calls it: a result id, choice names or a file name.
    pub name: Option<String>,
    /// The user's own keys, where the reader was asked to keep them.
    pub own_keys: OwnKeys,
}

/// A [`Structure`] that owns its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemStructure {
    /// How the text is read.
    pub kind: StructureKind,
    /// The text.
    pub text: String,
}

impl ItemStructure {
    /// A DELPH-IN derivation.
    pub fn derivation(text: String) -> Self {
        Self { kind: StructureKind::Derivation, text }
    }

    /// An XLE Prolog term with one reading.
    pub fn xle(text: String) -> Self {
        Self { kind: StructureKind::Xle, text }
    }

    /// The view that a ranker takes.
    pub fn borrowed(&self) -> Structure<'_> {
        Structure::new(self.kind, &self.text)
    }
}

impl From<String> for ItemCandidate {
    fn from(string: String) -> Self {
        Self { string: Some(string), ..Self::default() }
    }
}

impl From<ForestTree> for ItemCandidate {
    fn from(ForestTree { string, derivation, .. }: ForestTree) -> Self {
        Self { structure: derivation.map(ItemStructure::derivation), ..string.into() }
    }
}

impl ItemCandidate {
    /// Its string for people to read. One that was made from its tree is spelt as in print.
    pub fn printed(&self) -> Option<Cow<'_, str>> {
        self.borrowed().printed()
    }

    /// Its string as a neural model reads it.
    #[cfg(feature = "train")]
    pub(crate) fn running_text(&self) -> Option<Cow<'_, str>> {
        self.borrowed().running_text()
    }

    /// The text of its structure, if that is of this kind.
    pub fn structure_text(&self, kind: StructureKind) -> Option<&str> {
        let structure = self.structure.as_ref()?;
        (structure.kind == kind).then_some(&structure.text)
    }

    /// Its structure, if that is a derivation.
    pub fn derivation(&self) -> Option<&str> {
        self.structure_text(StructureKind::Derivation)
    }

    /// Its structure, if that is an XLE term.
    pub fn xle(&self) -> Option<&str> {
        self.structure_text(StructureKind::Xle)
    }

    /// The view that a ranker takes.
    pub fn borrowed(&self) -> Candidate<'_> {
        Candidate {
            string: self.string.as_deref(),
            structure: self.structure.as_ref().map(ItemStructure::borrowed),
            features: &self.features,
            base: self.base,
            is_spaced: self.is_spaced,
        }
    }
}

impl Item {
    /// Roughly the memory that its candidates take.
    #[cfg(feature = "train")]
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |it: &ItemCandidate| {
            let structure = it.structure.as_ref().map_or(0, |structure| structure.text.len());
            let texts = it.string.iter().chain(&it.mrs).map(String::len).sum::<usize>() + structure;
            2 * (size_of_val(it) + size_of_val(&it.features[..])) + texts
        };
        self.candidates.iter().map(bytes).sum()
    }

    /// The list that a ranker takes.
    pub fn borrowed(&self) -> Vec<Candidate<'_>> {
        self.candidates.iter().map(ItemCandidate::borrowed).collect()
    }

    /// Adds this item's file, line, index and id to an error.
    pub fn locate(&self, mut error: Error) -> Error {
        if let Some(file) = &self.file {
            error = error.in_file(file);
        }
        if let Some(line) = self.line {
            error = error.at_line(line);
        }
        if let Some(index) = self.index {
            error = error.at_item_index(index);
        }
        error.in_item(&self.id)
    }

    /// About how many bytes it takes.
    #[cfg(feature = "train")]
    pub(crate) fn size_in_memory(&self) -> usize {
        let size = |candidate: &ItemCandidate| {
            let structure = candidate.structure.as_ref().map(|structure| &structure.text);
            let texts: usize = candidate.string.iter().chain(structure).map(String::len).sum();
            let names: usize = candidate.features.iter().map(|feature| feature.name.len()).sum();
            size_of_val(candidate) + size_of_val(&candidate.features[..]) + texts + names
        };
        self.context.as_ref().map_or(0, String::len)
            + self.candidates.iter().map(size).sum::<usize>()
    }

    /// Whether any candidate is gold.
    pub fn has_gold(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.gold)
    }
}
