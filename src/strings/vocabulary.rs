//! The symbols of the words that an item's strings have, each made once.

use crate::base::{Recent, StoredSymbol, Symbol, SymbolStore, hash_text};
use crate::features::{LexicalTypes, quote};

/// Words of up to this many letters are mostly function words, and are their own shape.
const LONGEST_SHORT_WORD: usize = 4;
const LETTERS_OF_AN_ENDING: usize = 2;
/// Only words this short, such as articles, take their form from the next word.
const LONGEST_LEANING_WORD: usize = 2;

/// Its symbols are in double quotes, but for a class from the lexicon.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) form: StoredSymbol,
    /// `"-ly"` for `"loudly"`, and `"0"` for a number.
    pub(super) shape: StoredSymbol,
    pub(super) class: StoredSymbol,
    pub(super) is_mark: bool,
    pub(super) may_lean: bool,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    words: Recent<Word, 1024>,
    symbols: SymbolStore,
    shape: String,
}

impl Vocabulary {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.symbols.clear();
    }

    pub(super) fn size(&self) -> usize {
        self.words.len() + self.symbols.bytes() / 16
    }

    #[inline]
    pub(super) fn symbol(&self, stored: StoredSymbol) -> Symbol<'_> {
        self.symbols.get(stored)
    }

    /// Stands for one end of the sentence.
    pub(super) fn marker(&mut self, marker: Symbol<'_>) -> Word {
        let form = self.symbols.add(marker);
        Word { form, shape: form, class: form, is_mark: false, may_lean: false }
    }

    #[inline]
    pub(super) fn word(&mut self, text: &str, lexicon: LexicalTypes<'_>) -> Word {
        let hash = hash_text(text.as_bytes());
        match self.words.find(hash) {
            Some((_, &known)) => known,
            None => self.add(hash, text, lexicon),
        }
    }

    /// What tells how a word starts to be spoken: its first letter, or the first digit or pair of a
    /// number, as in "8" for 800 and "18" for 1800.
    pub(super) fn onset(&mut self, word: Word) -> StoredSymbol {
        let text = self.symbols.get(word.form).text.trim_start_matches('"');
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        self.shape.clear();
        self.shape.extend(text.chars().take(if digits > 0 && digits % 2 == 0 { 2 } else { 1 }));
        add_quoted(&mut self.symbols, &self.shape)
    }

    #[inline(never)]
    fn add(&mut self, hash: u64, text: &str, lexicon: LexicalTypes<'_>) -> Word {
        let form = add_quoted(&mut self.symbols, text);
        let mut starts_from_the_end = text.char_indices().rev().map(|(start, _)| start);
        let shape = if text.starts_with(char::is_numeric) {
            add_quoted(&mut self.symbols, "0")
        } else if starts_from_the_end.clone().nth(LONGEST_SHORT_WORD).is_some() {
            let ending = starts_from_the_end.nth(LETTERS_OF_AN_ENDING - 1).unwrap_or(0);
            self.shape.clear();
            self.shape.extend(["-", &text[ending..]]);
            add_quoted(&mut self.symbols, &self.shape)
        } else {
            form
        };
        let class = lexicon.of(hash).map_or(shape, |class| self.symbols.add(Symbol::new(class)));
        let may_lean = text.len() <= LONGEST_LEANING_WORD && text.starts_with(char::is_alphabetic);
        let word = Word { form, shape, class, is_mark: is_mark(text), may_lean };
        self.words.push(hash, word);
        word
    }
}

/// The hash by which a word is found in a lexicon.
#[cfg(feature = "formats")]
pub(crate) fn word_hash(word: &str) -> u64 {
    hash_text(word.to_lowercase().as_bytes())
}

pub(super) fn is_mark(word: &str) -> bool {
    !word.contains(char::is_alphanumeric)
}

fn add_quoted(symbols: &mut SymbolStore, text: &str) -> StoredSymbol {
    symbols.add_written(|out| quote(text, out), |quoted| hash_text(quoted.as_bytes()))
}
