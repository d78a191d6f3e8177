//! How a reader names the preterminals of a tree.

use super::graph::{SharedTrees, WordParts};
use super::spelling::Matching;
use crate::base::StoredSymbol;
use crate::features::LexicalTypes;

pub(crate) struct Labelling<'a> {
    /// For trees that do not give their words' types.
    pub(crate) lexicon: LexicalTypes<'a>,
    /// Whether a preterminal's label is its entry rather than the entry's type.
    pub(crate) by_entry: bool,
    pub(crate) matching: Matching,
    /// Whether the templates need each word's [`WordParts`].
    pub(crate) with_parts: bool,
}

impl Labelling<'_> {
    /// For showing a tree.
    pub(crate) const BY_TYPE: Self = Self {
        lexicon: LexicalTypes::NONE,
        by_entry: false,
        matching: Matching::NAMES,
        with_parts: false,
    };

    #[inline]
    pub(crate) fn label_and_parts(
        &self,
        trees: &mut SharedTrees,
        entry: StoredSymbol,
        lexical_type: StoredSymbol,
        form: StoredSymbol,
    ) -> (StoredSymbol, WordParts) {
        let label = if self.by_entry { entry } else { lexical_type };
        match self.with_parts {
            true => (label, trees.add_parts(label, form, self.matching)),
            false => (label, WordParts::default()),
        }
    }
}
