//! The published order templates. One phrase precedes another if its first word does.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::atom_counts::AtomCounts;
use super::catalog::{
    DISTANCE_TO_ANTECEDENT, NUMERIC, PATH, PRECEDES, PRECEDES_FOR_LEMMA, PropertyTemplate,
    VADJUNCT_PRECEDES,
};
use super::emitter::{Emitter, feature_value};
use super::parsed_grammar::Role;
use super::phrase::{Link, Phrase};
use super::phrases::{Displaced, Phrases};
use super::placement::Placement;
use crate::Result;
use crate::features::Sink;
use crate::lfg::structure::{Atom, Atoms};

/// Longer paths are not looked for.
const MAX_PATH: usize = 8;

#[derive(Clone, Copy, Default)]
struct FunctionPath {
    length: usize,
    functions: [Option<Atom>; MAX_PATH],
}

impl FunctionPath {
    fn functions(&self) -> impl DoubleEndedIterator<Item = Atom> {
        self.functions.iter().flatten().copied()
    }

    fn followed_by(mut self, function: Atom) -> Self {
        self.functions[self.length] = Some(function);
        self.length += 1;
        self
    }
}

/// A dependent that has words.
struct Placed {
    first_word: u32,
    link: Link,
}

#[derive(Default)]
pub(super) struct OrderCounter {
    /// The dependents of one head, from left to right.
    placed: Vec<Placed>,
    earlier: AtomCounts,
    /// The best path to each phrase found so far.
    paths: FxHashMap<usize, FunctionPath>,
    queue: Vec<usize>,
}

impl OrderCounter {
    pub(super) fn count(
        &mut self,
        phrases: &Phrases,
        placement: &Placement,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        for (head, place) in phrases.all.iter().zip(&placement.places) {
            self.placed.clear();
            for &link in phrases.links(head) {
                let extent = placement.places[link.phrase].extent;
                if !extent.is_empty() {
                    self.placed.push(Placed { first_word: extent.start, link });
                }
                let is_modifier = !link.is_argument && link.role != Role::Conjunct;
                if is_modifier && phrases.all[link.phrase].is_relative_clause {
                    let distance = feature_value(place.own.gap(extent) as usize);
                    if distance > 0 {
                        out.add_symbols(DISTANCE_TO_ANTECEDENT, [NUMERIC], distance);
                    }
                }
            }
            if self.placed.len() > 1 {
                self.placed.sort_unstable_by_key(|placed| placed.first_word);
                self.count_precedence(head, phrases, out)?;
            }
        }
        Ok(())
    }

    fn count_precedence(
        &mut self,
        head: &Phrase,
        phrases: &Phrases,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        self.count_pairs(PRECEDES, None, |link| Some(link.function), out)?;
        if let Some(lemma) = head.lemma {
            let argument = |link: Link| link.is_argument.then_some(link.function);
            self.count_pairs(PRECEDES_FOR_LEMMA, Some(lemma), argument, out)?;
        }
        if head.is_verb {
            let preposition = |link: Link| {
                let adjunct = &phrases.all[link.phrase];
                adjunct.marker.filter(|_| link.role == Role::Adjunct && adjunct.is_prepositional)
            };
            self.count_pairs(VADJUNCT_PRECEDES, None, preposition, out)?;
        }
        Ok(())
    }

    /// Counts `template a b`, with any `lemma` before `a`, for each pair in which a dependent of
    /// class `a` precedes one of class `b`.
    fn count_pairs(
        &mut self,
        template: &PropertyTemplate,
        lemma: Option<Atom>,
        class: impl Fn(Link) -> Option<Atom>,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        self.earlier.clear();
        for tied in self.placed.chunk_by(|one, other| one.first_word == other.first_word) {
            let classes = tied.iter().filter_map(|placed| class(placed.link));
            for later in classes.clone() {
                out.budget.spend_on_features(self.earlier.iter().len())?;
                for (earlier, times) in self.earlier.iter() {
                    match lemma {
                        Some(lemma) => out.add(template, [lemma, earlier, later], times),
                        None => out.add(template, [earlier, later], times),
                    }
                }
            }
            classes.for_each(|class| self.earlier.increment(class));
        }
        Ok(())
    }

    pub(super) fn count_paths(
        &mut self,
        phrases: &Phrases,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        for displaced in &phrases.displaced {
            if let Some(path) = self.shortest_path(displaced, phrases, out)? {
                out.add(PATH, [displaced.attribute].into_iter().chain(path.functions()), 1);
            }
        }
        Ok(())
    }

    /// Of the shortest paths from the clause to the phrase, the first in alphabetical order.
    fn shortest_path(
        &mut self,
        displaced: &Displaced,
        phrases: &Phrases,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<Option<FunctionPath>> {
        self.queue.drain(..).for_each(|phrase| _ = self.paths.remove(&phrase));
        self.queue.push(displaced.clause);
        self.paths.insert(displaced.clause, FunctionPath::default());
        let mut done = 0;
        while let Some(&head) = self.queue.get(done) {
            let so_far = self.paths[&head];
            if head == displaced.phrase {
                return Ok((so_far.length > 0).then_some(so_far));
            }
            if so_far.length < MAX_PATH {
                for link in phrases.links(&phrases.all[head]) {
                    self.offer_path(link.phrase, so_far.followed_by(link.function), out.atoms);
                    out.budget.spend(1)?;
                }
            }
            done += 1;
        }
        Ok(None)
    }

    fn offer_path(&mut self, phrase: usize, path: FunctionPath, atoms: &Atoms) {
        match self.paths.entry(phrase) {
            Entry::Vacant(free) => {
                free.insert(path);
                self.queue.push(phrase);
            }
            Entry::Occupied(mut known) => {
                let text = |function| atoms.symbol(function).text;
                let is_earlier = path.functions().map(text).lt(known.get().functions().map(text));
                if known.get().length == path.length && is_earlier {
                    known.insert(path);
                }
            }
        }
    }
}
