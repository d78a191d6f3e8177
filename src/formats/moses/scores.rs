//! The field of named scores, in each of its spellings.

use rustc_hash::FxHashMap;

use crate::formats::translations::score;
use crate::{Error, NamedValue, Result};

/// The label of numbers that have none.
const UNLABELLED: &str = "score";
/// Marian's label for a score of each word. Their number varies, so they are no features.
pub(super) const WORD_SCORES: &str = "WordScores";
/// A label is copied for each of its numbers.
const MAX_REPEATED_LABEL_BYTES: usize = 256;

enum Token<'a> {
    /// `lm:` or `LM0=`, which owns every number up to the next label.
    Label(&'a str),
    /// `lm_0=-3.04`.
    Pair(&'a str, &'a str),
    Number(&'a str),
}

impl<'a> Token<'a> {
    fn of(token: &'a str) -> Self {
        match (token.strip_suffix([':', '=']), token.rsplit_once('=')) {
            (Some(label), _) => Self::Label(label),
            (None, Some((name, value))) => Self::Pair(name, value),
            (None, None) => Self::Number(token),
        }
    }
}

/// A label with one number is its name; the numbers of `lm: -4 -5` are `lm_0` and `lm_1`.
pub(super) fn parse(field: &str) -> Result<Vec<NamedValue<'static>>> {
    let mut label = UNLABELLED;
    let mut values = Vec::new();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for token in field.split_whitespace() {
        let (name, text) = match Token::of(token) {
            Token::Label(next) => {
                label = next;
                continue;
            }
            Token::Pair(name, text) => (name, text),
            Token::Number(_) if label == WORD_SCORES => continue,
            Token::Number(text) => (label, text),
        };
        let count = counts.entry(name).or_default();
        if *count > 0 && name.len() > MAX_REPEATED_LABEL_BYTES {
            let cause =
                format!("a label is longer than the limit of {MAX_REPEATED_LABEL_BYTES} bytes");
            return Err(Error::limit(cause));
        }
        values.push((name, *count, score(text)?));
        *count += 1;
    }
    let named = values.into_iter().map(|(label, index, value)| {
        let name = if counts[label] == 1 { label.to_owned() } else { format!("{label}_{index}") };
        NamedValue { name: name.into(), value }
    });
    Ok(named.collect())
}

/// One more score, spelt as those in `field` are. `None` for a field that shows no spelling.
pub(super) fn spell_like(field: &str, name: &str, value: f64) -> Option<String> {
    let first = field.split_whitespace().next()?;
    Some(match Token::of(first) {
        Token::Label(label) => format!("{name}{} {value}", &first[label.len()..]),
        Token::Pair(..) => format!("{name}={value}"),
        Token::Number(_) => value.to_string(),
    })
}
