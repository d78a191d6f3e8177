//! A lexicon in the layout of a model file.

use std::collections::BTreeMap;

use crate::base::{Bucket, Table};
use crate::features::{LexicalTypes, TemplateSet};
use crate::strings::{StringTemplate, StringTemplates, word_hash};
use crate::{Error, Result};

/// Lexical entries with their lexical types.
pub type Lexicon = BTreeMap<String, String>;

#[derive(Default)]
pub(crate) struct StoredLexicon {
    pub(super) places: Vec<Bucket>,
    /// Lines of entry, tab and type.
    pub(super) text: String,
    pub(super) entries: usize,
}

impl StoredLexicon {
    /// Lays out `lexicon` so that the walker of `templates` finds its entries, and that of strings
    /// its words.
    pub(crate) fn new(
        lexicon: &Lexicon,
        templates: Option<&dyn TemplateSet>,
        of_strings: &StringTemplates,
    ) -> Result<Self> {
        let has_words = of_strings.contains(&StringTemplate::WordClasses);
        if templates.is_none() && !has_words {
            return Ok(Self::default());
        }
        let mut text = String::new();
        // Two spellings of one entry have one hash.
        let mut places = BTreeMap::new();
        for (entry, lexical_type) in lexicon {
            text.extend([entry, "\t"]);
            let place = (text.len() as u64) << 32 | lexical_type.len() as u64;
            let of_entry = templates.map(|templates| templates.entry_hash(entry));
            for hash in of_entry.into_iter().chain(has_words.then(|| word_hash(entry))) {
                places.entry(hash).or_insert(place);
            }
            text.extend([lexical_type, "\n"]);
        }
        if u32::try_from(text.len()).is_err() {
            return Err(Error::limit("the lexicon is larger than 4 GiB"));
        }
        let entries = places.len();
        Ok(Self { places: Table::build(&Vec::from_iter(places))?, text, entries })
    }

    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only training needs it"))]
    pub(crate) fn types(&self) -> LexicalTypes<'_> {
        LexicalTypes { places: Table(&self.places), text: self.text.as_bytes() }
    }
}
