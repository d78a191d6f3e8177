//! The published order templates. One phrase precedes another if its first word does.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::phrases::{Displaced, Link, Phrase, Phrases, Role};
use super::placement::Placement;
use super::tally::{ADD_PROP, AtomCounts, NUMERIC, Tally};
use crate::Result;
use crate::base::Symbol;
use crate::features::Sink;
use crate::lfg::structure::Atom;

const PRECEDES: Symbol<'_> = Symbol::constant("PRECEDES");
const VADJUNCT_PRECEDES: Symbol<'_> = Symbol::constant("VADJUNCT_PRECEDES");
const PATH: Symbol<'_> = Symbol::constant("PATH");
const DISTANCE_TO_ANTECEDENT: Symbol<'_> = Symbol::constant("DISTANCE-TO-ANTECEDENT");

/// Longer paths are not looked for.
const MAX_PATH: usize = 8;

#[derive(Clone, Copy, Default)]
struct Path([Option<Atom>; MAX_PATH]);

impl Path {
    fn functions(&self) -> impl DoubleEndedIterator<Item = Atom> {
        self.0.iter().flatten().copied()
    }
}

#[derive(Default)]
pub(super) struct OrderCounter {
    /// The dependents of one head that have words, sorted by their first.
    placed: Vec<(u32, Link)>,
    earlier: AtomCounts,
    /// The best path to each phrase found so far, and its length.
    paths: FxHashMap<usize, (usize, Path)>,
    queue: Vec<usize>,
}

impl OrderCounter {
    pub(super) fn count(
        &mut self,
        phrases: &Phrases,
        placement: &Placement,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        for (head, place) in phrases.all.iter().zip(&placement.places) {
            self.placed.clear();
            for &link in phrases.links(head) {
                let extent = placement.places[link.phrase].extent;
                self.placed.extend((!extent.is_empty()).then_some((extent.start, link)));
                let is_modifier = !link.is_argument && link.role != Role::Conjunct;
                if is_modifier && phrases.all[link.phrase].is_relative_clause {
                    tally.add(
                        &[DISTANCE_TO_ANTECEDENT, NUMERIC],
                        [],
                        place.own.gap(extent) as usize,
                    );
                }
            }
            if self.placed.len() > 1 {
                self.placed.sort_unstable_by_key(|placed| placed.0);
                self.count_precedence(head, phrases, tally)?;
            }
        }
        Ok(())
    }

    fn count_precedence(
        &mut self,
        head: &Phrase,
        phrases: &Phrases,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        self.count_pairs(&[ADD_PROP, PRECEDES], |link| Some(link.function), tally)?;
        if let Some(lemma) = head.lemma {
            let argument = |link: Link| link.is_argument.then_some(link.function);
            self.count_pairs(&[ADD_PROP, PRECEDES, tally.symbol(lemma)], argument, tally)?;
        }
        if head.is_verb {
            let preposition = |link: Link| {
                let adjunct = &phrases.all[link.phrase];
                adjunct.marker.filter(|_| link.role == Role::Adjunct && adjunct.is_prepositional)
            };
            self.count_pairs(&[ADD_PROP, VADJUNCT_PRECEDES], preposition, tally)?;
        }
        Ok(())
    }

    /// Counts `template a b` for each pair in which a dependent of class `a` precedes one of `b`.
    fn count_pairs(
        &mut self,
        template: &[Symbol<'_>],
        class: impl Fn(Link) -> Option<Atom>,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        self.earlier.clear();
        for tied in self.placed.chunk_by(|one, other| one.0 == other.0) {
            let classes = tied.iter().filter_map(|placed| class(placed.1));
            for later in classes.clone() {
                tally.budget.spend_on_features(self.earlier.iter().len())?;
                self.earlier.iter().for_each(|it| tally.add(template, [it.0, later], it.1));
            }
            classes.for_each(|class| self.earlier.increment(class));
        }
        Ok(())
    }

    pub(super) fn count_paths(
        &mut self,
        phrases: &Phrases,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        for displaced in &phrases.displaced {
            if let Some(path) = self.shortest_path(displaced, phrases, tally)? {
                let template = [ADD_PROP, PATH, tally.symbol(displaced.attribute)];
                tally.add_sequence(&template, path.functions(), 1);
            }
        }
        Ok(())
    }

    /// Of the shortest paths from the clause to the phrase, the first in alphabetical order.
    fn shortest_path(
        &mut self,
        displaced: &Displaced,
        phrases: &Phrases,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<Option<Path>> {
        self.queue.drain(..).for_each(|phrase| _ = self.paths.remove(&phrase));
        self.queue.push(displaced.clause);
        self.paths.insert(displaced.clause, (0, Path::default()));
        let mut done = 0;
        while let Some(&head) = self.queue.get(done) {
            let (length, mut path) = self.paths[&head];
            if head == displaced.phrase {
                return Ok((length > 0).then_some(path));
            }
            for link in phrases.links(&phrases.all[head]).iter().take_while(|_| length < MAX_PATH) {
                path.0[length] = Some(link.function);
                match self.paths.entry(link.phrase) {
                    Entry::Vacant(free) => {
                        free.insert((length + 1, path));
                        self.queue.push(link.phrase);
                    }
                    Entry::Occupied(mut known) => {
                        let text = |function| tally.symbol(function).text;
                        let is_earlier =
                            path.functions().map(text).lt(known.get().1.functions().map(text));
                        if known.get().0 == length + 1 && is_earlier {
                            known.insert((length + 1, path));
                        }
                    }
                }
                tally.budget.spend(1)?;
            }
            done += 1;
        }
        Ok(None)
    }
}
