//! Whether a model was built from a text that has a given sentence.
//!
//! Such a model lists every n-gram of the sentence. So does any other if the sentence is short or
//! follows a template, but then the model's own probabilities show that this was to be expected.

use super::layout::Sections;
use super::scoring::Scoring;
use super::table::{LANES, NO_SLOT, NgramKey, NgramWeights, Slot, TOP_LANES};
use super::vocabulary::{BEGIN, END, WordId};
use crate::words::characters::words;
use crate::words::tokenizer::TokenizerScratch;

/// Shorter sentences recur in any text.
const MIN_WORDS: usize = 5;
/// A new sentence must have less than this chance of finding all its n-grams listed.
const MAX_CHANCE: f64 = 0.01;
/// The likeliest words have the lowest ids, and trying all would take too long.
const TRIED_WORDS: WordId = 1000;

/// An n-gram that the model lists.
#[derive(Clone, Copy)]
struct Ngram {
    length: usize,
    slot: Slot,
    weights: NgramWeights,
}

pub(super) fn has_seen(scoring: &Scoring, ngram_counts: &[u64], sentence: &str) -> bool {
    let (sections, ids) = (scoring.sections, word_ids(scoring, sentence));
    let order = telling_order(ngram_counts);
    if ids.len() < MIN_WORDS + [BEGIN, END].len() || order < 2 {
        return false;
    }
    let context_and_word = |at: usize| {
        let context = Ngram::find(sections, &ids[(at + 1).saturating_sub(order)..at])?;
        context.followed_by(sections, ids[at]).map(|_| (context, ids[at]))
    };
    let Some(ngrams) = (1..ids.len()).map(context_and_word).collect::<Option<Vec<_>>>() else {
        return false;
    };
    // At the highest order of an interpolated model, a back-off weight is the chance of a new word.
    // Its probabilities would mislead, since they include what lower orders have memorised.
    let is_interpolated = ngrams.iter().all(|(context, _)| context.weights.log10_backoff < 0.0);
    let goes_by_backoff = is_interpolated && order == ngram_counts.len();
    let mut chance = 1.0;
    ngrams.into_iter().any(|(context, word)| {
        let by_backoff = 1.0 - probability(context.weights.log10_backoff);
        chance *= match goes_by_backoff {
            true => by_backoff,
            false => by_backoff.max(context.listed_probability(sections, word)),
        };
        chance < MAX_CHANCE
    })
}

/// With the sentence markers.
fn word_ids(scoring: &Scoring, sentence: &str) -> Vec<WordId> {
    let (mut text, scratch) = (String::new(), &mut TokenizerScratch::default());
    scoring.tokenizer.tokenize(sentence, scoring.tokenized, scoring.known, scratch, &mut text);
    let vocabulary = scoring.sections.vocabulary();
    let ids = words(&text).map(|word| vocabulary.id(word.as_bytes()));
    [BEGIN].into_iter().chain(ids).chain([END]).collect()
}

/// The highest order before one that pruning has cut to less than half the size of the last.
fn telling_order(ngram_counts: &[u64]) -> usize {
    1 + ngram_counts.windows(2).take_while(|pair| pair[1] >= pair[0] / 2).count()
}

fn probability(log10: f32) -> f64 {
    10f64.powf(log10.into())
}

impl Ngram {
    fn find(sections: Sections, ids: &[WordId]) -> Option<Self> {
        let (&slot, rest) = ids.split_first()?;
        let unigram = Self { length: 1, slot, weights: *sections.unigrams().get(slot as usize)? };
        rest.iter().try_fold(unigram, |ngram, &word| ngram.followed_by(sections, word))
    }

    fn followed_by(self, sections: Sections, word: WordId) -> Option<Self> {
        let (length, key) = (self.length + 1, NgramKey::new(self.slot, word));
        let table = sections.table(length);
        let (slot, weights) = match table.lanes {
            LANES => table.find::<LANES>(key, table.home(key)),
            _ => table.find::<TOP_LANES>(key, table.home(key)),
        };
        (slot != NO_SLOT).then_some(Self { length, slot, weights })
    }

    /// The summed probability of the words that it lists as next: `word`, and the likeliest others.
    fn listed_probability(self, sections: Sections, word: WordId) -> f64 {
        // Some toolkits give the start marker a probability, though it follows nothing.
        let tried = (0..TRIED_WORDS).filter(|&id| id != word && id != BEGIN).chain([word]);
        let listed = tried.filter_map(|id| self.followed_by(sections, id));
        listed.map(|ngram| probability(ngram.weights.log10_prob)).sum()
    }
}
