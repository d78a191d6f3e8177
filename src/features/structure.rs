//! The interface of a kind of structure: a [`TemplateSet`] says what is counted, and its [`Walker`]
//! reads each candidate's text and counts it. `src/kinds.rs` lists the kinds.
#![cfg_attr(not(feature = "train"), allow(dead_code, reason = "import and training use the rest"))]

use std::fmt::Display;
use std::ops::ControlFlow;

use super::identity::{Feature, TemplateId};
use super::numeric::NumericNames;
use super::sink::Sink;
use super::tally::AnyTally;
use crate::base::{Symbol, Table, hash_text, short_text};
use crate::{Candidate, Result, StructureKind};

/// The templates that a model has for one kind of structure. They are stored in its file.
pub(crate) trait TemplateSet: Display {
    /// The kinds that its walker reads.
    fn kinds(&self) -> &'static [StructureKind];

    /// Fails if the templates are beyond the limits.
    fn walker(&self) -> Result<Box<dyn AnyWalker>>;

    /// The name of every group of templates that this kind has, on or off.
    fn groups(&self) -> Vec<&'static str>;

    /// Switches one of [`Self::groups`] on or off.
    fn switch(&mut self, group: &str, on: bool);

    fn has_group(&self, group: &str) -> bool;

    /// Whether a template that a wider set has is in this one too.
    fn has_template(&self, template: TemplateId) -> bool {
        self.has_group(template.group)
    }

    /// The feature that a user's text names, spelt as the templates spell it.
    fn parse_feature(&self, name: &str) -> Result<Feature>;

    /// As [`Self::parse_feature`], and switches on whatever it takes to count that feature.
    fn import_feature(&mut self, name: &str) -> Result<Feature>;

    /// Whether these templates name words by their lexical types.
    fn needs_lexical_types(&self) -> bool {
        false
    }

    /// The hashes of the rules that imported features name, and whether they name lexical types.
    fn grammar_of(&self, _imported: &mut dyn Iterator<Item = &Feature>) -> (Vec<u64>, bool) {
        (Vec::new(), false)
    }

    /// The hash under which the walker asks [`LexicalTypes`] for this entry.
    fn entry_hash(&self, entry: &str) -> u64 {
        hash_text(entry.as_bytes())
    }

    fn numeric_names(&self) -> &'static NumericNames {
        &NumericNames::USUAL
    }
}

/// A [`TemplateSet`] at work, with one thread's buffers. What it has read stays until
/// [`Self::forget`], so that later candidates can share it.
pub(crate) trait Walker: Send {
    /// Stands for a structure in the walker's buffers.
    type Structure;

    /// Reads the structure of `list[index]`, which is of one of the set's kinds.
    fn read(
        &mut self,
        list: &[Candidate<'_>],
        index: usize,
        lexicon: LexicalTypes<'_>,
    ) -> Result<Self::Structure>;

    /// Runs the templates. After an error a block may still be open in `sink`.
    fn walk(&mut self, structure: Self::Structure, sink: &mut impl Sink) -> Result<()>;

    fn forget(&mut self);

    /// A rough count of the things that it holds.
    fn size(&self) -> usize;

    /// Whether lists of one candidate may follow each other without [`Self::forget`]. If so, the
    /// two methods below look at the last of them only.
    fn outlasts_its_list(&self) -> bool {
        false
    }

    /// Shows `visit` the grammar rules of what it holds, until that has seen enough.
    fn for_each_rule(&self, _visit: &mut dyn FnMut(Symbol<'_>) -> ControlFlow<()>) {}

    /// Shows `visit` the lexical entries that have no type, and returns whether any entry has one.
    fn for_each_untyped_entry(&self, _visit: &mut dyn FnMut(&str)) -> bool {
        false
    }
}

/// A [`Walker`] of any kind. Each call covers a whole candidate, so it costs no speed.
pub(crate) trait AnyWalker: Send {
    /// Reads the structure of `list[index]`, and walks it.
    fn count(
        &mut self,
        list: &[Candidate<'_>],
        index: usize,
        lexicon: LexicalTypes<'_>,
        tally: AnyTally<'_>,
    ) -> Result<()>;

    fn forget(&mut self);
    fn size(&self) -> usize;
    fn outlasts_its_list(&self) -> bool;
    fn for_each_rule(&self, visit: &mut dyn FnMut(Symbol<'_>) -> ControlFlow<()>);
    fn for_each_untyped_entry(&self, visit: &mut dyn FnMut(&str)) -> bool;
}

impl<Kind: Walker> AnyWalker for Kind {
    fn count(
        &mut self,
        list: &[Candidate<'_>],
        index: usize,
        lexicon: LexicalTypes<'_>,
        tally: AnyTally<'_>,
    ) -> Result<()> {
        let structure = self.read(list, index, lexicon)?;
        match tally {
            AnyTally::Keys(tally) => self.walk(structure, tally),
            AnyTally::Names(tally) => self.walk(structure, tally),
        }
    }

    fn forget(&mut self) {
        Walker::forget(self);
    }

    fn size(&self) -> usize {
        Walker::size(self)
    }

    fn outlasts_its_list(&self) -> bool {
        Walker::outlasts_its_list(self)
    }

    fn for_each_rule(&self, visit: &mut dyn FnMut(Symbol<'_>) -> ControlFlow<()>) {
        Walker::for_each_rule(self, visit);
    }

    fn for_each_untyped_entry(&self, visit: &mut dyn FnMut(&str)) -> bool {
        Walker::for_each_untyped_entry(self, visit)
    }
}

/// A lexicon as a model file holds it.
#[derive(Clone, Copy)]
pub(crate) struct LexicalTypes<'a> {
    /// From an entry's hash to the offset (high half) and length of its type in `text`.
    pub(crate) places: Table<'a>,
    pub(crate) text: &'a [u8],
}

impl<'a> LexicalTypes<'a> {
    pub(crate) const NONE: Self = Self { places: Table(&[]), text: &[] };

    /// The lexical type of the entry with this hash.
    #[inline]
    pub(crate) fn of(self, entry: u64) -> Option<&'a str> {
        let place = self.places.get(entry);
        let (offset, length) = ((place >> 32) as usize, place as u32 as usize);
        let name = self.text.get(offset..)?.get(..length)?;
        short_text(name).ok().filter(|name| !name.is_empty())
    }
}
