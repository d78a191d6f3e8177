//! The constituents of each clause or phrase, as its tree lines them up.
//!
//! The tree, not the f-structure, says where a constituent belongs. So a shared subject is in one
//! clause only, and an extraposed relative clause is in the clause that it ends.

use super::phrases::{Link, Phrases, Role};
use super::placement::Placement;
use super::tally::Symbols;
use crate::structure::lfg::{Atom, CStructure};

/// The highest node of a dependent.
#[derive(Clone, Copy)]
pub(super) struct Constituent {
    /// The clause or phrase that it stands in.
    pub(super) host: usize,
    pub(super) phrase: usize,
    pub(super) function: Atom,
    /// Whether it depends on something else than its host.
    pub(super) is_displaced: bool,
    pub(super) words: u32,
    /// How many of the host's own words, such as verbs, come before it.
    pub(super) own_words_before: u32,
    node: usize,
}

/// What the walk has found out about a phrase.
#[derive(Clone, Copy, Default)]
struct Found {
    /// The phrase whose constituents its own count as. Not itself if it is an open complement.
    domain: Option<usize>,
    constituent: Option<usize>,
    own_words: u32,
    /// The best claim on it so far: lower is better.
    claim: Option<(bool, bool, u64)>,
    is_open_complement: bool,
}

#[derive(Default)]
pub(super) struct Clauses {
    /// By host, then from left to right.
    pub(super) constituents: Vec<Constituent>,
    found: Vec<Found>,
    /// By node.
    domains: Vec<Option<usize>>,
}

impl Clauses {
    /// How many words of `host` are in none of its constituents.
    pub(super) fn own_words(&self, host: usize) -> u32 {
        self.found[host].own_words
    }

    pub(super) fn find(
        &mut self,
        tree: &CStructure,
        phrases: &Phrases,
        placement: &Placement,
        symbols: &Symbols,
    ) {
        self.found.clear();
        self.found.resize(phrases.all.len(), Found::default());
        for link in phrases.all.iter().flat_map(|head| phrases.links(head)) {
            self.found[link.phrase].is_open_complement |= link.role == Role::OpenComplement;
        }
        self.walk(tree, phrases, placement);
        for (head, phrase) in phrases.all.iter().enumerate() {
            phrases.links(phrase).iter().for_each(|link| self.claim(head, link, symbols));
        }
        self.constituents.sort_unstable_by_key(|it| (it.host, it.node));
    }

    fn walk(&mut self, tree: &CStructure, phrases: &Phrases, placement: &Placement) {
        self.constituents.clear();
        self.domains.clear();
        let mut words_seen = 0;
        for (index, node) in tree.nodes.iter().enumerate() {
            let host = node.mother.and_then(|mother| self.domains[mother]);
            let phrase = placement.phrase_of[index].filter(|_| !node.words.is_empty());
            let domain = match (phrase, host) {
                (Some(phrase), None) => Some(*self.found[phrase].domain.get_or_insert(phrase)),
                (Some(phrase), Some(host)) if phrases.all[phrase].is_dependent => {
                    Some(self.enter(phrase, host, index, tree))
                }
                _ => host,
            };
            self.domains.push(domain);
            if let Some(domain) = domain.filter(|_| node.is_leaf && node.words.end > words_seen) {
                self.found[domain].own_words += 1;
                words_seen = node.words.end;
            }
        }
    }

    /// Returns the domain of a node that maps to a dependent.
    fn enter(&mut self, phrase: usize, host: usize, node: usize, tree: &CStructure) -> usize {
        let own_words_before = self.found[host].own_words;
        let found = &mut self.found[phrase];
        if found.domain.is_none() && !found.is_open_complement {
            let (function, words) = (tree.nodes[node].label, tree.nodes[node].words);
            found.constituent = Some(self.constituents.len());
            self.constituents.push(Constituent {
                host,
                phrase,
                function,
                is_displaced: false,
                words: words.end - words.start,
                own_words_before,
                node,
            });
        }
        *found.domain.get_or_insert(if found.is_open_complement { host } else { phrase })
    }

    /// Of a constituent's functions, the one nearest to its host counts.
    fn claim(&mut self, head: usize, link: &Link, symbols: &Symbols) {
        let Some(index) = self.found[link.phrase].constituent else { return };
        let constituent = &mut self.constituents[index];
        let is_displaced = self.found[head].domain != Some(constituent.host);
        let claim = (is_displaced, head != constituent.host, symbols.of(link.function).hash);
        let best = &mut self.found[link.phrase].claim;
        if best.is_none_or(|best| claim < best) {
            *best = Some(claim);
            (constituent.function, constituent.is_displaced) = (link.function, is_displaced);
        }
    }
}
