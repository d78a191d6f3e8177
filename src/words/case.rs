//! Folding text to the case of a vocabulary.

use serde::{Deserialize, Serialize};

/// Files of format version 1 store a variant's position, so the order is fixed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
