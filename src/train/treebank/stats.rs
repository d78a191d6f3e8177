//! The size and difficulty of a treebank.

use std::collections::BTreeMap;

use crate::data::Item;
use crate::eval::{Bin, sentence_length};

/// Counts over all items, and by number of candidates.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// Every item.
    pub overall: Counts,
    /// The bins that hold an item.
    pub bins: BTreeMap<Bin, Counts>,
}

impl Stats {
    /// Counts an item.
    pub fn add(&mut self, item: &Item) {
        self.overall.add(item);
        self.bins.entry(Bin::of(item.candidates.len())).or_default().add(item);
    }
}

/// Sums over some items.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// How many there are.
    pub items: usize,
    /// Words of each item's reference, or else of a gold or the first candidate.
    pub words: usize,
    /// All their candidates.
    pub candidates: usize,
    /// The gold ones.
    pub gold: usize,
    random_hits: f64,
}

impl Counts {
    /// Counts an item.
    pub fn add(&mut self, item: &Item) {
        let mut gold = item.candidates.iter().filter(|candidate| candidate.gold).peekable();
        let typical = gold.peek().copied().or(item.candidates.first());
        let sentence = item.references.first().or_else(|| typical?.string.as_ref());
        let gold = gold.count();
        self.items += 1;
        self.words += sentence.map_or(0, |sentence| sentence_length(item, sentence));
        self.candidates += item.candidates.len();
        self.gold += gold;
        self.random_hits += gold as f64 / item.candidates.len().max(1) as f64;
    }

    /// The exact match of a random choice, in percent.
    pub fn random_baseline(&self) -> f64 {
        100.0 * self.random_hits / self.items.max(1) as f64
    }
}
