//! Finds a line's fields. Decoders add others before, between and after the usual four.

use super::scores::WORD_SCORES;
use super::totals::Totals;
use crate::base::error::excerpt;
use crate::formats::translations::{score, sentence};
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
        if !(2..=MAX_FIELDS).contains(&all.len()) {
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

    pub(super) fn total(&self) -> Result<Option<f64>> {
        let total = |index: usize| match self.all[index].trim().parse() {
            // As a cost it rules the line out.
            Ok(f64::INFINITY) => Ok(f64::MAX),
            _ => score(self.all[index]),
        };
        self.total.map(total).transpose()
    }

    /// What a field after the total says of it.
    pub(super) fn stated_totals(&self) -> Option<Totals> {
        self.all[self.total?..].iter().find_map(|field| Totals::stated_by(field))
    }

    /// The words, without source spans, and with the pieces of a word joined.
    pub(super) fn sentence(&self) -> String {
        sentence(without_spans(self.all[self.hypothesis]))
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
    let word_scores = field.strip_prefix(WORD_SCORES).and_then(|rest| rest.strip_prefix('='));
    word_scores.is_some_and(|numbers| !numbers.contains('='))
        || !field.is_empty() && field.split_whitespace().all(|one| is_range(one) || is_soft(one))
}

/// The tokens outside spans such as `|0-1|` and, in Moses's enriched reports, `|0-1,wa=0-0 1-1 …|`.
fn without_spans(hypothesis: &str) -> impl Iterator<Item = &str> {
    let ends_in_span = hypothesis.trim_end().ends_with('|');
    let mut is_inside = false;
    hypothesis.split_whitespace().filter(move |token| {
        let is_closed = token.ends_with('|');
        let range = token.strip_prefix('|').and_then(|rest| rest.split_once([',', '|']));
        let opens = range.is_some_and(|(range, _)| is_range(range)) && (is_closed || ends_in_span);
        let is_word = !is_inside && !opens;
        is_inside = !is_word && !is_closed;
        is_word
    })
}

fn is_range(token: &str) -> bool {
    let is_index = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    token.split_once('-').is_some_and(|(from, to)| is_index(from) && is_index(to))
}
