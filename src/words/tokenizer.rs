//! Turns a sentence into the words that a model knows, with white space between them.
//!
//! Raw text is folded to the model's case and then split as Python splits it by
//! `\w+(?:['’]\w+)*|[^\w\s]`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::lm::vocabulary::{BEGIN, END, MARKERS};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Case {
    #[default]
    Keep,
    Lower,
    Upper,
}

impl Case {
    /// Appends `text` in this case.
    pub fn fold(self, text: &str, out: &mut String) {
        let (start, mut copied) = (out.len(), 0);
        if self != Self::Keep && !text.is_ascii() {
            while let Some(run) = text[copied..].bytes().position(|byte| !byte.is_ascii()) {
                let (before, rest) = text.split_at(copied + run);
                out.push_str(&before[copied..]);
                let mut after = rest.chars();
                match after.next().expect("a byte was found") {
                    letter if self == Self::Upper => out.extend(letter.to_uppercase()),
                    'Σ' if ends_cased_word(before, after.as_str()) => out.push('ς'),
                    letter => out.extend(letter.to_lowercase()),
                }
                copied = text.len() - after.as_str().len();
            }
        }
        out.push_str(&text[copied..]);
        match self {
            Self::Keep => {}
            Self::Lower => out[start..].make_ascii_lowercase(),
            Self::Upper => out[start..].make_ascii_uppercase(),
        }
    }
}

fn ends_cased_word(before: &str, after: &str) -> bool {
    let is_cased = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    before.ends_with(is_cased) && !after.starts_with(is_cased)
}

/// How a model's text was prepared. It is stored in the model's file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TokenizerSettings {
    /// Split at white space only, and leave case and clitics alone.
    pub tokenized: bool,
    pub case: Case,
    /// Endings to split off, each with the word that it becomes.
    pub clitics: Vec<(String, String)>,
    /// Write each run of the digits 0 to 9 as one `0`.
    pub normalize_numbers: bool,
    /// Words to replace.
    pub spelling: BTreeMap<String, String>,
}

pub(crate) struct Tokenizer {
    pub settings: TokenizerSettings,
    spelling: FxHashMap<String, String>,
}

impl Tokenizer {
    pub fn new(settings: TokenizerSettings) -> Self {
        Self { spelling: settings.spelling.clone().into_iter().collect(), settings }
    }

    /// Replaces `out` by the words of `sentence`, with separators between them.
    #[inline]
    pub fn tokenize(&self, sentence: &str, tokenized: bool, spare: &mut String, out: &mut String) {
        let sentence = without_markers(sentence);
        out.clear();
        if tokenized || self.settings.tokenized {
            out.push_str(sentence);
        } else {
            spare.clear();
            self.settings.case.fold(sentence, spare);
            self.split(spare, out);
        }
        if self.settings.normalize_numbers || !self.spelling.is_empty() {
            std::mem::swap(spare, out);
            out.clear();
            words(spare).for_each(|word| self.push_normalized(word, out));
        }
    }

    /// Copies `text`, with spaces around whatever is a word of its own.
    fn split(&self, text: &str, out: &mut String) {
        let (mut copied, mut at) = (0, 0);
        loop {
            at += text.as_bytes()[at..].iter().take_while(|&&byte| PLAIN[byte as usize]).count();
            let Some(mark) = text[at..].chars().next() else { break };
            let after = at + mark.len_utf8();
            if is_apostrophe(mark) && is_inside_word(&text[..at], &text[after..]) {
                if let Some((start, end, clitic)) = self.clitic_at(text, at) {
                    out.extend([&text[copied..start.max(copied)], " ", clitic]);
                    (copied, at) = (end, end);
                    continue;
                }
            } else if !is_word_char(mark) {
                out.push_str(&text[copied..at]);
                out.push(' ');
                if !is_space(mark) {
                    out.extend([mark, ' ']);
                }
                copied = after;
            }
            at = after;
        }
        out.push_str(&text[copied..]);
    }

    /// The span and the word of a clitic that has this apostrophe and ends a longer word.
    fn clitic_at(&self, text: &str, apostrophe: usize) -> Option<(usize, usize, &str)> {
        self.settings.clitics.iter().find_map(|(ending, word)| {
            let start = apostrophe.checked_sub(ending.find(is_apostrophe)?)?;
            let rest = text.get(start..)?.strip_prefix(ending.as_str())?;
            let goes_on =
                rest.strip_prefix(is_apostrophe).unwrap_or(rest).starts_with(is_word_char);
            let is_clitic = text[..start].ends_with(is_word_char) && !goes_on;
            is_clitic.then_some((start, start + ending.len(), word.as_str()))
        })
    }

    fn push_normalized(&self, word: &str, out: &mut String) {
        let word = self.spelling.get(word).map_or(word, String::as_str);
        if self.settings.normalize_numbers && word.bytes().any(|byte| byte.is_ascii_digit()) {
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

/// What separates tokenized words. Other white space can be part of a word in ARPA.
pub(crate) const SEPARATORS: [u8; 4] = *b" \t\n\r";

#[inline]
pub(crate) fn is_separator(byte: u8) -> bool {
    SEPARATORS.into_iter().any(|separator| separator == byte)
}

/// The words of tokenized text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| u8::try_from(character).is_ok_and(is_separator))
        .filter(|word| !word.is_empty())
}

/// Scoring adds the sentence markers, so any that the text has would count twice.
#[inline]
fn without_markers(sentence: &str) -> &str {
    let text = sentence.trim_ascii();
    let begun = text.strip_prefix(MARKERS[BEGIN as usize]);
    let begun = begun.filter(|rest| rest.bytes().next().is_none_or(is_separator));
    let ended = begun.unwrap_or(text).strip_suffix(MARKERS[END as usize]);
    let ended = ended.filter(|rest| rest.bytes().next_back().is_none_or(is_separator));
    ended.or(begun).unwrap_or(sentence)
}

/// The bytes that splitting copies as they are: ASCII word characters and the space.
static PLAIN: [bool; 256] = {
    let mut plain = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        plain[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b' ';
        byte += 1;
    }
    plain
};

fn is_inside_word(before: &str, after: &str) -> bool {
    before.ends_with(is_word_char) && after.starts_with(is_word_char)
}

fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’')
}

/// Python's `\w`, which unlike Rust's `is_alphanumeric` takes no combining marks.
#[inline]
fn is_word_char(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    let group = character.general_category_group();
    matches!(group, GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number)
}

/// Python's `\s`.
fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}
