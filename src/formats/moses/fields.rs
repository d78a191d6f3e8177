//! Finds a line's fields. Decoders add others before, between and after the usual four.

use crate::base::error::excerpt;
use crate::{Error, Result};

pub(super) const SEPARATOR: &str = "|||";
const MAX_FIELDS: usize = 32;

pub(super) struct Fields<'a> {
    /// Every field, with its white space.
    pub(super) all: Vec<&'a str>,
    hypothesis: usize,
    pub(super) scores: Option<usize>,
    pub(super) total: Option<usize>,
}

impl<'a> Fields<'a> {
    pub(super) fn split(line: &'a str) -> Result<Self> {
        let all: Vec<&str> = line.split(SEPARATOR).take(MAX_FIELDS + 1).collect();
        if !(3..=MAX_FIELDS).contains(&all.len()) {
            return Err(malformed(line));
        }
        // A hypothesis or a lone score may be a number too, but nothing after the total is.
        let total = (2..all.len()).rfind(|&index| all[index].trim().parse::<f64>().is_ok());
        let before_total = total.unwrap_or(all.len());
        let scores = (2..before_total).next_back().filter(|&index| !is_annotation(all[index]));
        let mut hypothesis = scores.unwrap_or(before_total) - 1;
        while hypothesis > 1 && is_annotation(all[hypothesis]) {
            hypothesis -= 1;
        }
        // Only the source sentence may come before it.
        if hypothesis > 2 {
            return Err(malformed(line));
        }
        Ok(Self { all, hypothesis, scores, total })
    }

    /// The words, without source spans, and with the pieces of a word joined.
    pub(super) fn sentence(&self) -> String {
        let mut sentence = String::new();
        for token in self.all[self.hypothesis].split_whitespace().filter(|token| !is_span(token)) {
            match token.strip_suffix("@@") {
                Some(piece) if !piece.is_empty() => sentence.push_str(piece),
                _ => sentence.extend([token, " "]),
            }
        }
        sentence.truncate(sentence.trim_end().len());
        sentence
    }
}

pub(super) fn sentence_id(line: &str) -> Result<u64> {
    let id = line.split_once('|').and_then(|(id, _)| id.trim().parse().ok());
    id.ok_or_else(|| malformed(line))
}

fn malformed(line: &str) -> Error {
    let found = excerpt(line);
    Error::syntax(format!("expected `id ||| hypothesis ||| scores ||| total`, found {found:?}"))
}

/// Marian's scores for each word, or a word alignment, hard (`0-1`) or soft (`0.9,0.1`).
fn is_annotation(field: &str) -> bool {
    let is_soft = |token: &str| {
        token.contains(',')
            && token.contains('.')
            && token.split(',').all(|weight| weight.parse::<f64>().is_ok())
    };
    let field = field.trim();
    field.starts_with("WordScores=")
        || !field.is_empty() && field.split_whitespace().all(|one| is_range(one) || is_soft(one))
}

/// `|0-1|`, or `|0-1,wa=…|` in Moses's enriched reports.
fn is_span(token: &str) -> bool {
    let inside = token.strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    inside.and_then(|inside| inside.split(',').next()).is_some_and(is_range)
}

fn is_range(token: &str) -> bool {
    let is_index = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    token.split_once('-').is_some_and(|(from, to)| is_index(from) && is_index(to))
}
