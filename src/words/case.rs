//! Folding text to the case of a vocabulary.

use serde::{Deserialize, Serialize};

use super::blocks::run_length;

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
        if self == Self::Keep {
            return out.push_str(text);
        }
        let start = out.len();
        self.fold_all_but_ascii(text, out);
        // Whole vectors are folded much faster than the bytes that would be left over.
        const FILLER: &str = "                                ";
        let end = out.len();
        out.push_str(FILLER);
        let whole_vectors = &mut out[start..][..(end - start).next_multiple_of(FILLER.len())];
        if self == Self::Lower {
            whole_vectors.make_ascii_lowercase();
        } else {
            whole_vectors.make_ascii_uppercase();
        }
        out.truncate(end);
    }

    fn fold_all_but_ascii(self, text: &str, out: &mut String) {
        let mut copied = 0;
        loop {
            let run = run_length(text.as_bytes(), copied, |byte| byte.is_ascii());
            let (before, rest) = text.split_at(copied + run);
            out.push_str(&before[copied..]);
            let mut after = rest.chars();
            match after.next() {
                None => break,
                Some(letter) if self == Self::Upper => out.extend(letter.to_uppercase()),
                Some(letter) if letter.is_lowercase() => out.push(letter),
                Some('Σ') if ends_cased_word(before, after.as_str()) => out.push('ς'),
                Some(letter) => out.extend(letter.to_lowercase()),
            }
            copied = text.len() - after.as_str().len();
        }
    }
}

fn ends_cased_word(before: &str, after: &str) -> bool {
    let is_cased = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    before.ends_with(is_cased) && !after.starts_with(is_cased)
}
