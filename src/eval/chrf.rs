//! chrF against an item's references, computed as sacreBLEU does.

use std::array;
use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::words::{candidate_texts, normalized};
use crate::Result;
use crate::base::{Stop, memory};
use crate::consensus::chrf::{ORDERS, f_score, ngram_count};
use crate::consensus::ngrams::Texts;
use crate::consensus::overlap::Overlap;
use crate::data::Item;

/// So many candidates' n-grams stay in the processor's cache.
const CANDIDATES_AT_ONCE: usize = 256;

/// What chrF is computed from, by order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ChrfCounts {
    matched: [f64; ORDERS],
    total: [f64; ORDERS],
    in_reference: [f64; ORDERS],
}

/// The counts of each candidate against the closest of the item's references, or else of its gold
/// strings. An item with neither has zero counts, and so adds nothing to a corpus.
pub(crate) fn chrf_counts(item: &Item, stop: &Stop) -> Result<Vec<ChrfCounts>> {
    let (mut places, mut distinct) = (FxHashMap::default(), Vec::<Cow<'_, str>>::new());
    let mut place_of_each = memory::with_capacity(item.candidates.len())?;
    for text in candidate_texts(item) {
        stop.check_at(place_of_each.len())?;
        place_of_each.push(*places.entry(text).or_insert_with_key(|text| {
            distinct.push(normalized(item, text).into_owned().into());
            distinct.len() - 1
        }));
    }
    let mut references: Vec<_> = item.references.iter().map(|it| normalized(item, it)).collect();
    if references.is_empty() {
        let gold = item.candidates.iter().zip(&place_of_each).filter(|(it, _)| it.gold);
        references.extend(gold.map(|(_, &place)| Cow::Borrowed(&*distinct[place])));
        references.sort_unstable();
        references.dedup();
    }
    references.retain(|reference| !reference.trim().is_empty());

    let mut of_distinct = memory::with_capacity(distinct.len())?;
    for candidates in distinct.chunks(CANDIDATES_AT_ONCE.max(references.len())) {
        let texts = Texts::new(references.iter().chain(candidates).map(AsRef::as_ref), stop)?;
        let mut overlap = Overlap::new(&texts, references.len(), stop)?;
        for text in references.len()..references.len() + candidates.len() {
            stop.check()?;
            let matches = overlap.matches(text);
            let against = |reference: usize| {
                let matched = array::from_fn(|order| matches[order][reference].into());
                ChrfCounts::new(matched, texts.range(text).len(), texts.range(reference).len())
            };
            let closest = (0..references.len()).map(against).reduce(|best, next| {
                if next.sentence_score() > best.sentence_score() { next } else { best }
            });
            of_distinct.push(closest.unwrap_or_default());
        }
    }
    let mut counts = memory::with_capacity(place_of_each.len())?;
    counts.extend(place_of_each.into_iter().map(|place| of_distinct[place]));
    Ok(counts)
}

impl ChrfCounts {
    fn new(matched: [f64; ORDERS], length: usize, reference_length: usize) -> Self {
        let in_reference = array::from_fn(|order| ngram_count(reference_length, order) as f64);
        // An order that the reference is too short for is not held against the candidate.
        let total = array::from_fn(|order| match order < reference_length {
            true => ngram_count(length, order) as f64,
            false => 0.0,
        });
        Self { matched, total, in_reference }
    }
}

impl Counts for ChrfCounts {
    fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        let each = |one: [f64; ORDERS], other: [f64; ORDERS]| {
            array::from_fn(|order| operation(one[order], other[order]))
        };
        Self {
            matched: each(self.matched, other.matched),
            total: each(self.total, other.total),
            in_reference: each(self.in_reference, other.in_reference),
        }
    }

    fn corpus_score(&self) -> f64 {
        let orders = (0..ORDERS).filter(|&it| self.total[it] > 0.0 && self.in_reference[it] > 0.0);
        let shares_of =
            |all: [f64; ORDERS]| orders.clone().map(|it| self.matched[it] / all[it]).sum();
        f_score(shares_of(self.total), shares_of(self.in_reference), orders.clone().count())
    }

    fn sentence_score(&self) -> f64 {
        self.corpus_score()
    }
}
