//! From the words of a text to their ids.

use std::cell::RefCell;

use crate::lm::vocabulary::{UNKNOWN, Vocabulary, WordId, WordKey};
use crate::words::known::{KnownWords, other_encoding};

pub(super) struct Dictionary<'a> {
    pub vocabulary: Vocabulary<'a>,
    /// Set if an unknown word may be a known one with its letters encoded otherwise.
    pub other_encodings: Option<&'a dyn KnownWords>,
    pub spare: &'a RefCell<String>,
}

impl Dictionary<'_> {
    pub fn id(&self, word: &[u8]) -> WordId {
        match self.vocabulary.id(word) {
            UNKNOWN => self.id_in_other_encoding(word),
            id => id,
        }
    }

    #[inline]
    pub fn id_of_key(&self, key: WordKey) -> WordId {
        match self.vocabulary.id_of_key(key) {
            UNKNOWN if !key.is_ascii() => key.with_text(|word| self.id_in_other_encoding(word)),
            id => id,
        }
    }

    #[cold]
    fn id_in_other_encoding(&self, word: &[u8]) -> WordId {
        let Some(known) = self.other_encodings.filter(|_| !word.is_ascii()) else { return UNKNOWN };
        let mut spare = self.spare.borrow_mut();
        let found =
            str::from_utf8(word).ok().and_then(|word| other_encoding(word, known, &mut spare));
        found.map_or(UNKNOWN, |word| self.vocabulary.id(word.as_bytes()))
    }
}
