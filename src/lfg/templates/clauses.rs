//! The constituents of each clause or phrase, as its tree lines them up.
//!
//! The tree, not the f-structure, says where a constituent belongs. So a shared subject is in one
//! clause only, and an extraposed relative clause is in the clause that it ends.

use super::parsed_grammar::Role;
use super::phrase::Link;
use super::phrases::Phrases;
use super::placement::Placement;
use crate::lfg::structure::{Atom, Atoms, CStructure};

/// The highest node of a dependent.
#[derive(Clone, Copy)]
pub(super) struct Constituent {
    pub(super) position: Position,
    pub(super) phrase: usize,
    pub(super) function: Atom,
    /// The words between it and its head, if it stands outside its head's phrase.
    pub(super) displacement: Option<u32>,
    pub(super) words: u32,
    pub(super) has_digits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// The clause or phrase that it stands in.
    pub(super) container: usize,
    /// Whether one of the container's own words, such as its verb, comes earlier.
    pub(super) follows_head: bool,
    node: usize,
}

/// A function that a constituent bears. One that several heads share, such as the subject of a
/// control verb, gets the function that the nearest head gives it: the fields sort nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    displacement: Option<u32>,
    /// Whether the head is other than the container, as the verb of an open complement is.
    is_indirect: bool,
    /// Breaks ties alike in any order of the facts.
    function_hash: u64,
    function: Atom,
}

/// What the walk has found out about a phrase.
#[derive(Clone, Copy, Default)]
struct Found {
    is_open_complement: bool,
    /// The container of its constituents: itself, unless it is an open complement.
    domain: Option<usize>,
    position: Option<Position>,
    has_own_word: bool,
    claim: Option<Claim>,
}

#[derive(Default)]
pub(super) struct Clauses {
    /// By container, then from left to right.
    pub(super) constituents: Vec<Constituent>,
    /// By phrase.
    found: Vec<Found>,
    /// By node.
    domains: Vec<Option<usize>>,
    /// By node: how many earlier leaves start with a digit.
    numbers_before: Vec<u32>,
}

impl Clauses {
    pub(super) fn find(
        &mut self,
        tree: &CStructure,
        phrases: &Phrases,
        placement: &Placement,
        atoms: &Atoms,
    ) {
        self.found.clear();
        self.found.resize(phrases.all.len(), Found::default());
        for link in phrases.all.iter().flat_map(|head| phrases.links(head)) {
            self.found[link.phrase].is_open_complement |= link.role == Role::OpenComplement;
        }
        self.walk(tree, phrases, placement);
        self.count_numbers(tree, atoms);
        for (head, phrase) in phrases.all.iter().enumerate() {
            phrases.links(phrase).iter().for_each(|it| self.claim(head, it, placement, atoms));
        }
        self.constituents.clear();
        self.constituents.extend(self.found.iter().enumerate().filter_map(|(phrase, found)| {
            let (position, Claim { function, displacement, .. }) =
                found.position.zip(found.claim)?;
            let node = &tree.nodes[position.node];
            let words = node.words.end - node.words.start;
            let has_digits = self.numbers_before[node.end] > self.numbers_before[position.node];
            Some(Constituent { position, phrase, function, displacement, words, has_digits })
        }));
        self.constituents.sort_unstable_by_key(|constituent| constituent.position);
    }

    fn walk(&mut self, tree: &CStructure, phrases: &Phrases, placement: &Placement) {
        self.domains.clear();
        for (index, node) in tree.nodes.iter().enumerate() {
            let container = node.mother.and_then(|mother| self.domains[mother]);
            let phrase = placement.phrase_of[index].filter(|_| !node.words.is_empty());
            let domain = match (phrase, container) {
                (Some(phrase), None) => Some(*self.found[phrase].domain.get_or_insert(phrase)),
                (Some(phrase), Some(container)) if phrases.all[phrase].is_dependent => {
                    Some(self.enter(phrase, container, index))
                }
                _ => container,
            };
            self.domains.push(domain);
            if let Some(domain) = domain {
                self.found[domain].has_own_word |= node.is_leaf && !node.words.is_empty();
            }
        }
    }

    /// Returns the domain of a node that maps to a dependent.
    fn enter(&mut self, phrase: usize, container: usize, node: usize) -> usize {
        let follows_head = self.found[container].has_own_word;
        let found = &mut self.found[phrase];
        if found.domain.is_none() && !found.is_open_complement {
            found.position = Some(Position { container, follows_head, node });
        }
        *found.domain.get_or_insert(if found.is_open_complement { container } else { phrase })
    }

    fn count_numbers(&mut self, tree: &CStructure, atoms: &Atoms) {
        let is_number =
            |atom| atoms.symbol(atom).text.starts_with(|first: char| first.is_numeric());
        let mut count = 0;
        self.numbers_before.clear();
        self.numbers_before.push(count);
        self.numbers_before.extend(tree.nodes.iter().map(|node| {
            count += u32::from(node.is_leaf && is_number(node.label));
            count
        }));
    }

    fn claim(&mut self, head: usize, link: &Link, placement: &Placement, atoms: &Atoms) {
        let Some(Position { container, .. }) = self.found[link.phrase].position else { return };
        let gap = || placement.places[head].own.gap(placement.places[link.phrase].extent);
        let claim = Claim {
            displacement: (self.found[head].domain != Some(container)).then(gap),
            is_indirect: head != container,
            function_hash: atoms.symbol(link.function).hash,
            function: link.function,
        };
        let best = &mut self.found[link.phrase].claim;
        *best = Some(best.map_or(claim, |best| best.min(claim)));
    }
}
