//! An item as every input format delivers it: the candidates for one input, with their labels.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::base::limits::{MAX_CANDIDATES, MAX_ITEM_BYTES, MAX_STRUCTURE_BYTES};
use crate::{Candidate, Error, NamedValue, Result, Structure, StructureKind};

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
    /// The original sentence, or several translations.
    pub references: Vec<String>,
    /// The original sentence's derivation.
    pub reference_derivation: Option<String>,
    /// Whether the strings are already split into tokens by white space.
    pub tokenized: bool,
    /// Whether it is a translation n-best list, judged by BLEU against the references.
    pub is_nbest: bool,
    /// Whether its source says which candidates are gold, even if it says that none is.
    pub has_gold_marks: bool,
    /// The candidates, in the input's order.
    pub candidates: Vec<ItemCandidate>,
    /// The file that it came from, for messages.
    pub file: Option<Arc<Path>>,
    /// The line on which it starts, for messages.
    pub line: Option<u64>,
    /// What it takes to write scores back to where it came from.
    pub origin: Origin,
    /// Something that its source says about it, and that the user should hear.
    pub warning: Option<String>,
}

/// The part of an item's source that the item's other fields do not keep.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    /// Nothing is kept.
    #[default]
    Unspecified,
    /// A row of a profile's `parse` table. The item's `file` is the profile.
    Profile {
        /// The row's key.
        parse_id: i64,
    },
    /// An n-best list.
    Nbest {
        /// Each candidate's line as it was spelt.
        lines: Vec<String>,
    },
}

/// A [`Candidate`] that owns its text, with its labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemCandidate {
    /// The sentence.
    pub string: Option<String>,
    /// Its analysis.
    pub structure: Option<ItemStructure>,
    /// Whether it is a right answer.
    pub gold: bool,
    /// The caller's own numbers.
    pub features: Vec<NamedValue<'static>>,
    /// The base log-score.
    pub base: Option<f64>,
    /// What its source calls it: a result id, choice names or a file name.
    pub name: Option<String>,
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

impl ItemCandidate {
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
        }
    }

    fn check(&self) -> Result<()> {
        let structure = self.structure.as_ref().map(|structure| &structure.text);
        if self.string.is_none() && structure.is_none() {
            let kinds: Vec<_> = StructureKind::ALL.iter().map(|kind| kind.name()).collect();
            let kinds = kinds.join(r#"" or ""#);
            return Err(Error::syntax(format!(r#"it has no "string", "{kinds}""#)));
        }
        self.string.iter().chain(structure).try_for_each(|text| check_text_bytes(text.len()))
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

    /// Whether any candidate is gold.
    pub fn has_gold(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.gold)
    }

    /// Makes gold those candidates, and only those, whose string is the `same` as a reference.
    pub(crate) fn mark_references(&mut self, same: fn(&str, &str) -> bool) {
        let matches =
            |string: &str| self.references.iter().any(|reference| same(string, reference));
        for candidate in &mut self.candidates {
            candidate.gold = candidate.string.as_deref().is_some_and(matches);
        }
        self.has_gold_marks = true;
    }

    /// Refuses a candidate with nothing to rank, and anything beyond the [`limits`](crate::base::limits).
    pub(crate) fn check(&self) -> Result<()> {
        check_candidate_count(self.candidates.len())?;
        let mut originals = self.references.iter().chain(&self.reference_derivation);
        originals.try_for_each(|text| check_text_bytes(text.len()))?;
        let mut candidates = self.candidates.iter().enumerate();
        candidates
            .try_for_each(|(index, one)| one.check().map_err(|error| error.in_candidate(index)))
    }
}

pub(crate) fn check_candidate_count(count: usize) -> Result<()> {
    if count > MAX_CANDIDATES {
        let cause = format!("the list is longer than the limit of {MAX_CANDIDATES} candidates");
        return Err(Error::limit(cause));
    }
    Ok(())
}

pub(crate) fn check_text_bytes(length: usize) -> Result<()> {
    if length > MAX_STRUCTURE_BYTES {
        let limit = MAX_STRUCTURE_BYTES >> 20;
        return Err(Error::limit(format!("its text is longer than the limit of {limit} MiB")));
    }
    Ok(())
}

pub(crate) fn check_item_bytes(length: usize) -> Result<()> {
    if length > MAX_ITEM_BYTES {
        let limit = MAX_ITEM_BYTES >> 20;
        return Err(Error::limit(format!("the item is longer than the limit of {limit} MiB")));
    }
    Ok(())
}

/// Whether two sentences have the same words, whatever their case and punctuation.
pub(crate) fn same_words(one: &str, other: &str) -> bool {
    fn words(sentence: &str) -> impl Iterator<Item = char> {
        let kept = |c: &char| {
            !c.is_whitespace()
                && *c != '`'
                && c.general_category_group() != GeneralCategoryGroup::Punctuation
        };
        sentence.chars().filter(kept).flat_map(char::to_lowercase)
    }
    words(one).eq(words(other))
}
