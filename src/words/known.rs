//! What splitting asks of a vocabulary, and the spellings that count as one word.

use unicode_normalization::UnicodeNormalization;

use super::unicode::{composed, is_composed, same_letters};

/// A word of a vocabulary.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub spelling: &'a str,
    /// Without context.
    pub log10_prob: f32,
}

pub(crate) trait KnownWords {
    /// The word with exactly these bytes.
    fn exact<'a>(&'a self, word: &'a str) -> Option<Known<'a>>;

    /// The likeliest word that has this [`plain_form`] and is spelt otherwise.
    fn respelt(&self, plain: &str) -> Option<Known<'_>>;
}

/// For splitting without a vocabulary.
pub(crate) struct NoWords;

impl KnownWords for NoWords {
    fn exact<'a>(&'a self, _: &'a str) -> Option<Known<'a>> {
        None
    }

    fn respelt(&self, _: &str) -> Option<Known<'_>> {
        None
    }
}

/// What the Penn Treebank writes for brackets, here in lower case.
pub(crate) const PENN_BRACKETS: [(&str, &str); 6] = [
    ("-lrb-", "("),
    ("-rrb-", ")"),
    ("-lsb-", "["),
    ("-rsb-", "]"),
    ("-lcb-", "{"),
    ("-rcb-", "}"),
];
/// What Moses writes for its special characters.
const MOSES_ESCAPES: [(&str, &str); 8] = [
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&#91;", "["),
    ("&#93;", "]"),
    ("&#124;", "|"),
    ("&amp;", "&"),
];

/// A vocabulary's word as running text has it: composed, unescaped, and with straight apostrophes.
pub(crate) fn plain_form(word: &str) -> String {
    let mut plain = composed(word).replace('’', "'");
    if plain.contains(['-', '&']) {
        for (escape, character) in PENN_BRACKETS.into_iter().chain(MOSES_ESCAPES) {
            plain = plain.replace(escape, character);
            plain = plain.replace(&escape.to_ascii_uppercase(), character);
        }
    }
    plain
}

/// Finds words in any of their spellings.
pub(super) struct Finder<'a> {
    pub known: &'a dyn KnownWords,
    pub spare: &'a mut String,
}

impl Finder<'_> {
    /// The vocabulary's word for a composed `word`.
    pub fn find<'a>(&'a mut self, word: &'a str) -> Option<Known<'a>> {
        let exact = self.known.exact(word);
        if exact.is_some() || !word.contains('’') {
            return exact.or_else(|| self.known.respelt(word));
        }
        self.spare.clear();
        self.spare.extend(word.chars().map(straightened));
        self.known.exact(self.spare).or_else(|| self.known.respelt(self.spare))
    }

    pub fn log10_prob(&mut self, word: &str) -> Option<f32> {
        self.find(word).map(|known| known.log10_prob)
    }
}

/// The vocabulary's word with the same letters as `word`, however they are encoded.
pub(crate) fn other_encoding<'a>(
    word: &str,
    known: &'a dyn KnownWords,
    spare: &'a mut String,
) -> Option<&'a str> {
    spare.clear();
    if is_composed(word) {
        spare.extend(word.chars().map(straightened));
    } else {
        spare.extend(word.nfc());
        if known.exact(spare).is_some() {
            return Some(spare);
        }
        spare.clear();
        spare.extend(word.nfc().map(straightened));
    }
    known.respelt(spare).map(|found| found.spelling).filter(|found| same_letters(found, word))
}

fn straightened(character: char) -> char {
    if character == '’' { '\'' } else { character }
}
