//! Turns a sentence into the words that a model knows, with white space between them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::atoms::Marks;
use super::blocks::run_length;
use super::case::Case;
use super::characters::{is_word_char, words};
use super::joining::Cuts;
use super::known::{Finder, KnownWords};
use super::splitting::{Splitter, Splitting};
use super::unicode::{has_no_marks, is_composed};
use super::{markers, restoring, version1};

/// How a model's text was prepared. It is stored in the model's file, and is part of its identity.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TokenizerSettings {
    /// Split at white space only, and leave case and clitics alone.
    pub tokenized: bool,
    pub case: Case,
    /// Endings that the splitting of version 1 cuts off, each with the word that it becomes.
    pub clitics: Vec<(String, String)>,
    /// Write each run of the digits 0 to 9 as one `0`.
    pub normalize_numbers: bool,
    /// Words to replace.
    pub spelling: BTreeMap<String, String>,
}

pub(crate) struct Tokenizer {
    pub settings: TokenizerSettings,
    /// `None` splits as format version 1 does.
    splitter: Option<Splitter>,
    spelling: FxHashMap<String, String>,
}

/// Buffers for tokenizing. They carry nothing from one sentence to the next.
#[derive(Default)]
pub(crate) struct TokenizerScratch {
    text: String,
    word: String,
    cuts: Cuts,
}

impl TokenizerScratch {
    /// The bytes that grow with the longest sentence.
    pub fn text_capacity(&self) -> usize {
        self.text.capacity() + self.word.capacity()
    }
}

impl Tokenizer {
    pub fn new(settings: TokenizerSettings, splitting: Option<&Splitting>) -> Self {
        let spelling = settings.spelling.clone().into_iter().collect();
        Self { settings, splitter: splitting.map(Splitter::new), spelling }
    }

    /// Whether [`Self::tokenize`] may leave a known word in another encoding of its letters.
    /// Looking for that only when a word is unknown keeps tokenized text fast.
    pub fn leaves_encodings(&self, tokenized: bool) -> bool {
        self.splitter.is_some() && (tokenized || self.settings.tokenized)
    }

    /// Whether it looks for words inside a run of a script without spaces.
    pub fn splits_unspaced_text(&self) -> bool {
        self.splitter.is_some() && !self.settings.tokenized
    }

    /// Replaces `out` by the words of `sentence`, with separators between them.
    #[inline]
    pub fn tokenize(
        &self,
        sentence: &str,
        tokenized: bool,
        known: &dyn KnownWords,
        scratch: &mut TokenizerScratch,
        out: &mut String,
    ) {
        let TokenizerScratch { text, word, cuts } = scratch;
        text.clear();
        out.clear();
        match (&self.splitter, tokenized || self.settings.tokenized) {
            (Some(_), true) if !self.spelling.is_empty() => {
                out.extend(markers::strip(sentence).nfc())
            }
            (Some(_), true) => out.push_str(markers::strip(sentence)),
            (Some(splitter), false) => {
                self.fold(markers::strip(sentence), splitter.marks, out, text);
                out.clear();
                if splitter.folds_unknown_words {
                    fold_unknown_words(text, known, out);
                    std::mem::swap(text, out);
                    out.clear();
                }
                if restoring::may_be_tokenized(text) {
                    restoring::restore(text, known, out);
                    std::mem::swap(text, out);
                    out.clear();
                }
                splitter.split(text, Finder { known, spare: word }, cuts, out);
            }
            (None, true) => out.push_str(version1::strip_markers(sentence)),
            (None, false) => {
                self.settings.case.fold(version1::strip_markers(sentence), text);
                version1::split(text, &self.settings.clitics, out);
            }
        }
        if !self.spelling.is_empty() || (self.settings.normalize_numbers && has_digit(out)) {
            std::mem::swap(text, out);
            out.clear();
            words(text).for_each(|word| self.push_normalized(word, out));
        }
    }

    /// Fills the empty `out` with `sentence` in the vocabulary's case and one encoding of letters.
    #[inline]
    fn fold(&self, sentence: &str, marks: Marks, spare: &mut String, out: &mut String) {
        let case = self.settings.case;
        if marks != Marks::Decomposed && has_no_marks(sentence) {
            return case.fold(sentence, out);
        }
        if is_composed(sentence) {
            case.fold(sentence, out);
        } else {
            spare.extend(sentence.nfc());
            case.fold(spare, out);
        }
        // A letter can have a composed form in one case only.
        if marks == Marks::Decomposed || !is_composed(out) {
            std::mem::swap(spare, out);
            out.clear();
            if marks == Marks::Decomposed {
                out.extend(spare.nfd())
            } else {
                out.extend(spare.nfc())
            }
        }
    }

    fn push_normalized(&self, word: &str, out: &mut String) {
        let word = self.spelling.get(word).map_or(word, String::as_str);
        if self.settings.normalize_numbers && has_digit(word) {
            for character in word.chars() {
                if !character.is_ascii_digit() {
                    out.push(character);
                } else if !out.ends_with('0') {
                    out.push('0');
                }
            }
        } else {
            out.push_str(word);
        }
        out.push(' ');
    }
}

/// Copies `text` in lower case, but for the words that are known as they are.
fn fold_unknown_words(text: &str, known: &dyn KnownWords, out: &mut String) {
    let stays = |word: &str| !word.contains(char::is_uppercase) || known.exact(word).is_some();
    for spaced in words(text) {
        if stays(spaced) {
            out.push_str(spaced);
        } else {
            for piece in spaced.split_inclusive(|character| !is_word_char(character)) {
                let word = piece.trim_end_matches(|character| !is_word_char(character));
                let case = if stays(word) { Case::Keep } else { Case::Lower };
                case.fold(piece, out);
            }
        }
        out.push(' ');
    }
}

fn has_digit(text: &str) -> bool {
    run_length(text.as_bytes(), 0, |byte| !byte.is_ascii_digit()) < text.len()
}
