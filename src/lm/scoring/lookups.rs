//! Finds the probability of every node, one order at a time.
//!
//! Each order asks the memory for all its buckets before it reads any, so the waits overlap. A
//! file lists the context and the suffix of each of its n-grams, so an n-gram is worth looking for
//! only if the order below found both.

use std::hint::select_unpredictable;

use super::dictionary::Dictionary;
use super::graph::{Node, NodeId, ROOT};
use super::sum::Sum;
use crate::base::prefetch;
use crate::lm::layout::Sections;
use crate::lm::table::{LANES, NO_SLOT, NgramKey, Slot, TOP_LANES, Table};
use crate::lm::vocabulary::{UNKNOWN, WordId};

/// What is known of a node after the orders so far.
#[derive(Clone, Copy)]
struct Match {
    word: WordId,
    log10_prob: f32,
    /// Of the n-gram of the last order that ends here, if it is listed; else `NO_SLOT` and zero.
    slot: Slot,
    log10_backoff: f32,
}

#[derive(Clone, Copy, Default)]
struct Query {
    key: NgramKey,
    /// The bucket where the search starts.
    home: u32,
    node: NodeId,
}

#[derive(Default)]
pub(super) struct Lookups {
    matches: Vec<Match>,
    queries: Vec<Query>,
    terms: Vec<Sum>,
}

impl Lookups {
    pub fn run(
        &mut self,
        sections: Sections,
        dictionary: &Dictionary,
        unknown_log10_prob: Option<f32>,
        nodes: &[Node],
    ) {
        self.find_words(sections, dictionary, nodes);
        if let Some(log10_prob) = unknown_log10_prob {
            for found in self.matches.iter_mut().filter(|found| found.word == UNKNOWN) {
                *found = Match { word: UNKNOWN, log10_prob, slot: NO_SLOT, log10_backoff: 0.0 };
            }
        }
        if self.queries.len() < nodes.len() {
            self.queries.resize(nodes.len(), Query::default());
        }
        for length in 2..=sections.order {
            let table = sections.table(length);
            let asked = self.back_off_and_ask(table, nodes);
            match table.lanes {
                LANES => self.answer::<LANES>(table, asked),
                _ => self.answer::<TOP_LANES>(table, asked),
            }
        }
        self.terms.clear();
        self.terms.extend(self.matches.iter().map(|found| {
            Sum([f64::from(found.log10_prob), f64::from(u8::from(found.word == UNKNOWN))])
        }));
    }

    /// What each node of the last run adds to a sentence.
    pub fn terms(&self) -> &[Sum] {
        &self.terms
    }

    fn find_words(&mut self, sections: Sections, dictionary: &Dictionary, nodes: &[Node]) {
        let (vocabulary, unigrams) = (sections.vocabulary(), sections.unigrams());
        nodes.iter().for_each(|node| vocabulary.prefetch(node.word));
        self.matches.clear();
        self.matches.extend(nodes.iter().map(|node| {
            let word = dictionary.id_of_key(node.word);
            prefetch(unigrams, word as usize);
            Match { word, log10_prob: 0.0, slot: word, log10_backoff: 0.0 }
        }));
        for found in &mut self.matches {
            let weights = unigrams.get(found.word as usize).unwrap_or(&unigrams[UNKNOWN as usize]);
            (found.log10_prob, found.log10_backoff) = (weights.log10_prob, weights.log10_backoff);
        }
    }

    /// Treats every n-gram of this order as unlisted, and queues those that may not be. Returns
    /// their number. Going backwards, a node is cleared only after all that follow it have read it.
    fn back_off_and_ask(&mut self, table: Table, nodes: &[Node]) -> usize {
        let mut asked = 0;
        for (id, node) in nodes.iter().enumerate().skip(1).rev() {
            let context = self.matches[node.previous as usize];
            let found = &mut self.matches[id];
            let key = NgramKey::new(context.slot, found.word);
            let may_be_listed = (context.slot != NO_SLOT) & (found.slot != NO_SLOT);
            self.queries[asked] = Query { key, home: 0, node: id as NodeId };
            asked += usize::from(may_be_listed);
            found.log10_prob += context.log10_backoff;
            (found.slot, found.log10_backoff) = (NO_SLOT, 0.0);
        }
        let root = &mut self.matches[ROOT as usize];
        (root.slot, root.log10_backoff) = (NO_SLOT, 0.0);
        // In a loop this short, many more requests are under way at once.
        for query in &mut self.queries[..asked] {
            let home = table.home(query.key);
            table.prefetch(home);
            query.home = home as u32;
        }
        asked
    }

    fn answer<const N: usize>(&mut self, table: Table, asked: usize) {
        for query in &self.queries[..asked] {
            let (slot, weights) = table.find::<N>(query.key, query.home as usize);
            let found = &mut self.matches[query.node as usize];
            // Choosing between integers needs no branch, where choosing between floats would.
            let choose = |listed: f32, unlisted: f32| {
                let bits =
                    select_unpredictable(slot != NO_SLOT, listed.to_bits(), unlisted.to_bits());
                f32::from_bits(bits)
            };
            found.log10_prob = choose(weights.log10_prob, found.log10_prob);
            found.log10_backoff = choose(weights.log10_backoff, 0.0);
            found.slot = slot;
        }
    }
}
