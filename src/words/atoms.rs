//! The words of a text when no vocabulary says otherwise.
//!
//! An *atom* is a run of letters and numbers with any apostrophes inside it, one character of a
//! script that is written without spaces, or one other character.

use serde::{Deserialize, Serialize};

use super::characters::{is_apostrophe, is_mark, is_unspaced, is_word_char};

/// Where accents and vowel signs go that Unicode encodes apart from their letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Marks {
    /// Each belongs to the atom before it.
    #[default]
    Attached,
    /// Each is an atom.
    Apart,
    /// Each is an atom, and so is the accent of a composed letter.
    Decomposed,
}

/// The atoms of `text`, which has no white space.
pub(super) fn atoms(mut text: &str, marks: Marks) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let atom;
        (atom, text) = text.split_at(atom_length(text, first, marks));
        Some(atom)
    })
}

fn atom_length(text: &str, first: char, marks: Marks) -> usize {
    let is_attached = |next: char| marks == Marks::Attached && !next.is_ascii() && is_mark(next);
    let mut rest = &text[first.len_utf8()..];
    if is_spaced_letter(first) {
        loop {
            rest = rest.trim_start_matches(|next| is_spaced_letter(next) || is_attached(next));
            match rest.strip_prefix(is_apostrophe) {
                Some(more) if more.starts_with(is_spaced_letter) => rest = more,
                _ => break,
            }
        }
    } else if !first.is_ascii() {
        rest = rest.trim_start_matches(is_attached);
    }
    text.len() - rest.len()
}

/// A word character of a script that puts spaces between words.
#[inline]
pub(super) fn is_spaced_letter(character: char) -> bool {
    !is_unspaced(character) && is_word_char(character)
}
