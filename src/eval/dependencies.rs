//! F-score over the dependency triples of f-structures, against the gold reading.

use std::collections::BTreeMap;
use std::iter::Sum;

use rustc_hash::FxHashMap;

use super::ties::winners;
use crate::Result;
use crate::data::Item;
use crate::lfg::xle::dependency_triples;

/// Triples in a reading, in the gold reading, and in both. Tied readings are averaged.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TripleCounts {
    pub found: f64,
    pub gold: f64,
    pub matched: f64,
}

/// Counts by the name of the relation.
pub(super) type RelationCounts = BTreeMap<String, TripleCounts>;

impl TripleCounts {
    pub fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            found: self.found + weight * other.found,
            gold: self.gold + weight * other.gold,
            matched: self.matched + weight * other.matched,
        }
    }

    pub fn precision(self) -> f64 {
        percent(self.matched, self.found)
    }

    pub fn recall(self) -> f64 {
        percent(self.matched, self.gold)
    }

    pub fn f_score(self) -> f64 {
        percent(2.0 * self.matched, self.found + self.gold)
    }
}

impl Sum for TripleCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, counts| sum.plus(counts, 1.0))
    }
}

/// Where there is nothing to get wrong, the result is perfect.
fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { 100.0 * part / whole } else { 100.0 }
}

/// The triples of an item's readings, each triple as a number.
pub(super) struct ReadingTriples {
    /// The relation of each numbered triple.
    relations: Vec<String>,
    /// Each reading's triples, sorted.
    triples: Vec<Vec<u32>>,
    /// For each reading, the gold reading that it is closest to.
    closest_gold: Vec<usize>,
}

impl ReadingTriples {
    /// `None` unless every candidate is an XLE reading and one is gold.
    pub fn of(item: &Item) -> Result<Option<Self>> {
        let candidates = &item.candidates;
        let mut gold: Vec<_> = (0..candidates.len()).filter(|&at| candidates[at].gold).collect();
        let terms: Option<Vec<_>> = candidates.iter().map(|each| each.xle()).collect();
        let Some(terms) = terms.filter(|_| !gold.is_empty()) else { return Ok(None) };

        let mut readings = Self::number_triples(&terms)?;
        gold.sort_by_key(|&index| &readings.triples[index]);
        gold.dedup_by_key(|index| &readings.triples[*index]);
        for triples in &readings.triples {
            let (closest, _) = gold
                .iter()
                .map(|&index| (index, count(triples, &readings.triples[index]).f_score()))
                .max_by(|(_, one), (_, other)| one.total_cmp(other))
                .expect("a reading is gold");
            readings.closest_gold.push(closest);
        }
        Ok(Some(readings))
    }

    fn number_triples(terms: &[&str]) -> Result<Self> {
        let mut numbers = FxHashMap::default();
        let (mut relations, mut triples) = (Vec::new(), Vec::new());
        for (index, term) in terms.iter().enumerate() {
            let mut numbered = Vec::new();
            for triple in dependency_triples(term).map_err(|error| error.in_candidate(index))? {
                numbered.push(*numbers.entry(triple).or_insert_with_key(|triple| {
                    relations.push(triple.relation.clone());
                    relations.len() as u32 - 1
                }));
            }
            numbered.sort_unstable();
            triples.push(numbered);
        }
        Ok(Self { relations, triples, closest_gold: Vec::new() })
    }

    /// The mean counts of the readings with the best score.
    pub fn count_best(&self, scores: &[f64]) -> RelationCounts {
        let best = winners(scores);
        let mut by_triple = vec![TripleCounts::default(); self.relations.len()];
        for &index in &best {
            let gold = &self.triples[self.closest_gold[index]];
            align(&self.triples[index], gold, |triple, counts| {
                by_triple[triple as usize] = by_triple[triple as usize].plus(counts, 1.0);
            });
        }
        let mut by_relation = RelationCounts::new();
        for (relation, counts) in self.relations.iter().zip(by_triple) {
            let sum = by_relation.entry(relation.clone()).or_default();
            *sum = sum.plus(counts, 1.0 / best.len() as f64);
        }
        by_relation
    }
}

fn count(found: &[u32], gold: &[u32]) -> TripleCounts {
    let mut sum = TripleCounts::default();
    align(found, gold, |_, counts| sum = sum.plus(counts, 1.0));
    sum
}

/// Pairs off two sorted lists, so that a repeated triple matches only as often as both have it.
fn align(mut found: &[u32], mut gold: &[u32], mut visit: impl FnMut(u32, TripleCounts)) {
    while let Some(&next) = found.first().into_iter().chain(gold.first()).min() {
        let take = |list: &mut &[u32]| match list.strip_prefix(&[next]) {
            Some(rest) => {
                *list = rest;
                1.0
            }
            None => 0.0,
        };
        let (found, gold) = (take(&mut found), take(&mut gold));
        visit(next, TripleCounts { found, gold, matched: found * gold });
    }
}
