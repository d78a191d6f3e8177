//! How close each candidate's string is to the right ones.

use rustc_hash::FxHashMap;

use super::BleuCounts;
use super::bleu::References;
use super::chrf::{ChrfCounts, chrf_counts};
use super::words::{Sentences, Word};
use crate::data::Item;
use crate::{Error, Result, Stop};

/// Edit distance takes a step for each pair of a candidate's word and a right answer's word.
const MAX_WORD_PAIRS: u64 = 2_000_000_000;
/// What starting on a sentence costs, in words.
const WORDS_PER_SENTENCE: usize = 8;

/// The string measures, one entry per candidate.
#[derive(Default)]
pub(super) struct StringMeasures {
    pub word_accuracy: Vec<f64>,
    pub neva: Vec<f64>,
    pub bleu: Vec<BleuCounts>,
    pub chrf: Vec<ChrfCounts>,
}

impl StringMeasures {
    /// `None` if a candidate has no string, or the item has nothing to compare with.
    pub fn of(item: &Item, stop: &Stop) -> Result<Option<Self>> {
        let sentences = Sentences::of(item, stop)?;
        let answers = sentences.right_answers();
        if answers.is_empty() || item.candidates.iter().any(|each| each.string.is_none()) {
            return Ok(None);
        }
        check_size(&sentences.candidates, answers)?;
        let bleu_references = References::new(sentences.bleu_references());
        let each_answer: Vec<_> = answers.chunks(1).map(References::new).collect();
        let compare = |words: &Vec<Word>| {
            if answers.binary_search(words).is_ok() {
                return (1.0, 1.0, bleu_references.count(words));
            }
            let accuracies = answers.iter().map(|answer| word_accuracy(words, answer));
            let nevas = each_answer.iter().map(|answer| answer.count(words).neva());
            (largest(accuracies), largest(nevas), bleu_references.count(words))
        };

        let mut known = FxHashMap::default();
        let mut measures = Self { chrf: chrf_counts(item, stop)?, ..Self::default() };
        for words in &sentences.candidates {
            stop.check()?;
            let &mut (accuracy, neva, bleu) = known.entry(words).or_insert_with(|| compare(words));
            measures.word_accuracy.push(accuracy);
            measures.neva.push(neva);
            measures.bleu.push(bleu);
        }
        Ok(Some(measures))
    }
}

fn word_accuracy(words: &Vec<Word>, answer: &Vec<Word>) -> f64 {
    1.0 - strsim::generic_levenshtein(words, answer) as f64 / answer.len() as f64
}

pub(super) fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::NEG_INFINITY, f64::max)
}

fn check_size(candidates: &[Vec<Word>], answers: &[Vec<Word>]) -> Result<()> {
    let words = |sentences: &[Vec<Word>]| {
        sentences.iter().map(|words| words.len() + WORDS_PER_SENTENCE).sum::<usize>() as u64
    };
    let (found, expected) = (words(candidates), words(answers));
    if found.saturating_mul(expected) > MAX_WORD_PAIRS {
        return Err(Error::limit(format!(
            "{found} words of candidates and {expected} words of gold strings or references \
             are too many to compare; counting {WORDS_PER_SENTENCE} more for each sentence, their product may be at most {MAX_WORD_PAIRS}"
        )));
    }
    Ok(())
}
