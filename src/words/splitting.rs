//! Splits running text as a vocabulary needs.
//!
//! White space always ends a word, and so does ASCII punctuation that no known word has inside it.
//! Most text needs no more. Any other stretch goes to the [`Joiner`], which consults the vocabulary.

use serde::{Deserialize, Serialize};

use super::atoms::{Marks, atoms};
use super::blocks::run_length;
use super::characters::{is_plain, is_space, is_word_char};
use super::joining::{Cuts, Joiner};
use super::known::Finder;
use super::markers;

/// Thai and Khmer put it between words.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// What a vocabulary's words show of how its text was split. The default is for one of atoms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Splitting {
    pub marks: Marks,
    /// The ASCII punctuation of the words that are several atoms or are respelt.
    pub punctuation: String,
    /// The bytes of the longest word that has to be joined, or 0 if none has.
    pub longest_compound: u8,
    /// Write a word in lower case unless the vocabulary has it as it is.
    pub folds_unknown_words: bool,
}

/// A [`Splitting`], ready for use.
pub(super) struct Splitter {
    pub marks: Marks,
    pub folds_unknown_words: bool,
    longest_compound: usize,
    /// By byte, whether it is ASCII punctuation that is always a word of its own.
    stands_alone: [bool; 256],
}

impl Splitter {
    pub fn new(splitting: &Splitting) -> Self {
        let stands_alone = std::array::from_fn(|index| {
            let (byte, character) = (index as u8, char::from(index as u8));
            let may_be_in_word = is_plain(byte) || byte == b'\'' || !byte.is_ascii();
            !may_be_in_word && !is_space(character) && !splitting.punctuation.contains(character)
        });
        Self {
            marks: splitting.marks,
            folds_unknown_words: splitting.folds_unknown_words,
            longest_compound: splitting.longest_compound.into(),
            stands_alone,
        }
    }

    /// Copies `text`, with spaces around whatever is a word of its own.
    #[inline]
    pub fn split(&self, text: &str, finder: Finder, cuts: &mut Cuts, out: &mut String) {
        let bytes = text.as_bytes();
        let closing = text.trim_end_matches(|last| !is_word_char(last)).len();
        let longest_compound = self.longest_compound;
        let mut joiner = Joiner { text, closing, longest_compound, finder, cuts };
        let mut copied = 0;
        loop {
            let at = copied + run_length(bytes, copied, is_plain);
            let Some(&byte) = bytes.get(at) else { break };
            if self.stands_alone[usize::from(byte)] && byte != b'<' {
                out.push_str(&text[copied..at]);
                out.push(' ');
                out.push(char::from(byte));
                copied = at + 1;
            } else {
                copied = self.split_around(&mut joiner, copied, at, out);
            }
            out.push(' ');
        }
        out.push_str(&text[copied..]);
    }

    /// Copies the text from `copied` to the end of the words around `at`, and returns that end.
    #[inline(never)]
    fn split_around(
        &self,
        joiner: &mut Joiner,
        copied: usize,
        at: usize,
        out: &mut String,
    ) -> usize {
        let text = joiner.text;
        let (plain, rest) = (&text[copied..at], &text[at..]);
        if let Some(marker) = markers::leading(rest.as_bytes()) {
            out.extend([plain, " ", marker]);
            return at + marker.len();
        }
        let first = rest.chars().next().expect("a byte was found");
        if self.ends_words(rest, first) {
            out.extend([plain, " "]);
            if !self.is_gap(first) {
                out.push(first);
            }
            return at + first.len_utf8();
        }
        let start = copied + plain.rfind(' ').map_or(0, |space| space + 1);
        let found =
            rest.char_indices().find(|&(index, next)| self.ends_words(&rest[index..], next));
        let end = found.map_or(text.len(), |(index, _)| at + index);
        out.push_str(&text[copied..start]);
        joiner.join(start, atoms(&text[start..end], self.marks), out);
        end
    }

    /// Whether no word reaches into `rest`, which starts with `next`.
    fn ends_words(&self, rest: &str, next: char) -> bool {
        self.is_gap(next)
            || self.stands_alone[usize::from(rest.as_bytes()[0])]
            || (next == '<' && markers::leading(rest.as_bytes()).is_some())
    }

    fn is_gap(&self, character: char) -> bool {
        is_space(character) || (character == ZERO_WIDTH_SPACE && self.marks == Marks::Attached)
    }
}
