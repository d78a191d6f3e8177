//! BLEU (Papineni et al. 2002), computed as sacrebleu does.

use std::array;
use std::iter::Sum;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::words::{Sentences, Word};
use crate::base::Stop;
use crate::data::Item;

const ORDERS: usize = 4;

/// What BLEU is computed from. The counts of sentences add up to those of their corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BleuCounts {
    matched: [f64; ORDERS],
    total: [f64; ORDERS],
    reference_words: f64,
}

/// The counts of each candidate against the item's references, or else against its gold strings.
/// An item with neither has zero counts, and so adds nothing to a corpus.
pub fn bleu_counts(item: &Item) -> Vec<BleuCounts> {
    let sentences = Sentences::of(item, &Stop::default()).expect("nothing stops it");
    let references = References::new(sentences.bleu_references());
    sentences.candidates.iter().map(|words| references.count(words)).collect()
}

impl BleuCounts {
    /// BLEU from 0 to 100. The k-th order without a match counts 1/2ᵏ of one, as in mteval.
    pub fn corpus_bleu(&self) -> f64 {
        let mut stand_in = 1.0;
        self.bleu(array::from_fn(|order| {
            if self.matched[order] > 0.0 {
                return self.matched[order] / self.total[order];
            }
            stand_in /= 2.0;
            if self.total[order] > 0.0 { stand_in / self.total[order] } else { 0.0 }
        }))
    }

    /// BLEU from 0 to 100, with one added to the counts of orders 2 to 4 (Lin and Och 2004).
    pub fn sentence_bleu(&self) -> f64 {
        self.bleu(array::from_fn(|order| {
            let added = if order == 0 { 0.0 } else { 1.0 };
            (self.matched[order] + added) / (self.total[order] + added)
        }))
    }

    /// NEVA (Forsbom 2003) from 0 to 1: the arithmetic mean of the orders that the sentence has.
    pub(super) fn neva(&self) -> f64 {
        let orders = self.total.iter().take_while(|&&total| total > 0.0).count();
        let sum: f64 = (0..orders).map(|order| self.matched[order] / self.total[order]).sum();
        self.brevity_penalty() * sum / orders.max(1) as f64
    }

    fn bleu(&self, precisions: [f64; ORDERS]) -> f64 {
        if self.matched[0] <= 0.0 {
            return 0.0;
        }
        let product: f64 = precisions.iter().product();
        100.0 * self.brevity_penalty() * product.powf(1.0 / ORDERS as f64)
    }

    fn brevity_penalty(&self) -> f64 {
        (1.0 - self.reference_words / self.total[0]).min(0.0).exp()
    }
}

impl Counts for BleuCounts {
    fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            matched: array::from_fn(|order| operation(self.matched[order], other.matched[order])),
            total: array::from_fn(|order| operation(self.total[order], other.total[order])),
            reference_words: operation(self.reference_words, other.reference_words),
        }
    }

    fn corpus_score(&self) -> f64 {
        self.corpus_bleu()
    }

    fn sentence_score(&self) -> f64 {
        self.sentence_bleu()
    }
}

impl Sum for BleuCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        Self::total(counts)
    }
}

/// The n-grams of some references, each with its largest count in any one of them.
pub(super) struct References<'a> {
    ngrams: FxHashMap<&'a [Word], u32>,
    lengths: Vec<usize>,
}

impl<'a> References<'a> {
    pub fn new(references: &'a [Vec<Word>]) -> Self {
        let mut ngrams = FxHashMap::default();
        for (ngram, count) in references.iter().flat_map(|words| count_ngrams(words)) {
            let most = ngrams.entry(ngram).or_default();
            *most = count.max(*most);
        }
        let mut lengths: Vec<_> = references.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        lengths.dedup();
        Self { ngrams, lengths }
    }

    pub fn count(&self, words: &[Word]) -> BleuCounts {
        // The lengths ascend, so the shorter of two equally close references wins.
        let closest = self.lengths.iter().min_by_key(|length| length.abs_diff(words.len()));
        let Some(&closest) = closest else { return BleuCounts::default() };
        let mut counts = BleuCounts { reference_words: closest as f64, ..BleuCounts::default() };
        for (ngram, count) in count_ngrams(words) {
            let allowed = self.ngrams.get(ngram).copied().unwrap_or(0);
            counts.matched[ngram.len() - 1] += f64::from(count.min(allowed));
            counts.total[ngram.len() - 1] += f64::from(count);
        }
        counts
    }
}

fn count_ngrams(words: &[Word]) -> FxHashMap<&[Word], u32> {
    let mut counts = FxHashMap::with_capacity_and_hasher(ORDERS * words.len(), Default::default());
    for ngram in (1..=ORDERS).flat_map(|order| words.windows(order)) {
        *counts.entry(ngram).or_default() += 1;
    }
    counts
}
