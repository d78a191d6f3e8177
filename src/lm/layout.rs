//! What a language model file holds, and in which section. See `docs/lm-file-format.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::respellings::Respelling;
use super::table::{Bucket, NgramWeights, Table};
use super::vocabulary::{MARKERS, Vocabulary, WordRow};
use crate::base::Container;
use crate::base::limits::MAX_ORDER;
use crate::words::case::Case;
use crate::words::splitting::Splitting;
use crate::words::tokenizer::TokenizerSettings;
use crate::{Error, Result};

const WORD_ROWS: usize = 0;
const WORD_OFFSETS: usize = 1;
const WORD_TEXT: usize = 2;
const UNIGRAMS: usize = 3;
/// The bigram table. Each higher order follows, and then the respellings.
const BIGRAMS: usize = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    pub identity: u64,
    /// The number of n-grams of each order, from unigrams up.
    pub counts: Vec<u64>,
    pub tokenizer: TokenizerSettings,
    /// `None` splits as format version 1 does.
    pub splitting: Option<Splitting>,
}

/// The header of format version 1, which is read by position.
#[derive(Deserialize)]
pub(super) struct Version1Header {
    identity: u64,
    counts: Vec<u64>,
    tokenized: bool,
    case: Case,
    clitics: Vec<(String, String)>,
    normalize_numbers: bool,
    spelling: BTreeMap<String, String>,
}

impl From<Version1Header> for Header {
    fn from(header: Version1Header) -> Self {
        let tokenizer = TokenizerSettings {
            tokenized: header.tokenized,
            case: header.case,
            clitics: header.clitics,
            normalize_numbers: header.normalize_numbers,
            spelling: header.spelling,
        };
        Self { identity: header.identity, counts: header.counts, tokenizer, splitting: None }
    }
}

/// The sections of a file. Their shapes are checked, but their contents may be anything.
#[derive(Clone, Copy)]
pub(super) struct Sections<'a> {
    pub container: &'a Container,
    pub order: usize,
}

impl<'a> Sections<'a> {
    pub fn check(self) -> Result<()> {
        let file = self.container;
        let words = file.try_section::<NgramWeights>(UNIGRAMS)?.len();
        let mut sound = (1..=MAX_ORDER).contains(&self.order)
            && words >= MARKERS.len()
            && file.try_section::<u32>(WORD_OFFSETS)?.len() == words + 1
            && !file.try_section::<WordRow>(WORD_ROWS)?.is_empty();
        for length in 2..=self.order {
            sound &= !file.try_section::<Bucket>(BIGRAMS + length - 2)?.is_empty();
        }
        sound.then_some(()).ok_or_else(|| Error::bad_file("the file's header is damaged"))
    }

    pub fn vocabulary(self) -> Vocabulary<'a> {
        Vocabulary {
            rows: self.container.section(WORD_ROWS),
            offsets: self.container.section(WORD_OFFSETS),
            text: self.container.section(WORD_TEXT),
        }
    }

    pub fn unigrams(self) -> &'a [NgramWeights] {
        self.container.section(UNIGRAMS)
    }

    /// `None` in a file of format version 1.
    pub fn respellings(self) -> Option<&'a [Respelling]> {
        self.container.try_section(BIGRAMS + self.order - 1).ok()
    }

    /// The table of n-grams with `length` words, from two up.
    pub fn table(self, length: usize) -> Table<'a> {
        Table::new(self.container.section(BIGRAMS + length - 2), length == self.order)
    }
}
