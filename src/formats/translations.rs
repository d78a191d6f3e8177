//! What the readers of translations have in common.

use crate::base::error::excerpt;
use crate::{Error, Result};

/// A longer run of sentences without a hypothesis is a wrong id.
pub(super) const MAX_SKIPPED_IDS: u64 = 10_000;
/// SentencePiece's sign for the start of a word.
const WORD_START: char = '▁';

/// A decoder's tokens as a sentence: the pieces of each word joined, without the marks at its ends.
pub(super) fn sentence<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    let tokens: Vec<&str> = tokens.collect();
    let tokens = tokens.strip_prefix(&["<s>"]).unwrap_or(&tokens);
    let tokens = tokens.strip_suffix(&["</s>"]).unwrap_or(tokens);
    let has_word_starts = tokens.iter().any(|token| token.contains(WORD_START));
    let mut sentence = String::new();
    for token in tokens {
        match token.strip_suffix("@@") {
            _ if has_word_starts => sentence += &token.replace(WORD_START, " "),
            Some(piece) if !piece.is_empty() => sentence += piece,
            _ => sentence.extend([token, " "]),
        }
    }
    sentence.trim().to_owned()
}

/// A number, in which the lowest finite one stands for −∞, so that JSON can hold it.
pub(super) fn score(text: &str) -> Result<f64> {
    let text = text.trim();
    let value = text.parse().ok().filter(|&value: &f64| value < f64::INFINITY);
    value.map(|value| value.max(f64::MIN)).ok_or_else(|| {
        Error::syntax(format!("expected a finite number as a score, found {:?}", excerpt(text)))
    })
}

/// Whether most full stops that end a sentence stand apart, the sign that sacreBLEU looks for.
pub(super) fn are_tokenized<'a>(sentences: impl Iterator<Item = &'a String> + Clone) -> bool {
    let ending_in = |end| sentences.clone().filter(|sentence| sentence.ends_with(end)).count();
    2 * ending_in(" .") > ending_in(".")
}
