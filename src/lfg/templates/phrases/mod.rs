//! An f-structure seen through the grammar's data: phrases, their classes and their dependents.

mod classes;

use std::ops::Range;

use super::LfgGrammar;
use super::grammar::{OTHER, lists};
use super::tally::Budget;
use crate::Result;
use crate::lfg::structure::{Atom, Atoms, CONJUNCT, FStructure, PREDICATE, Value, Walk};

/// An f-structure, as opposed to an atom or a plain set.
pub(super) struct Phrase {
    pub(super) value: Value,
    /// Whether it bears a function in some other phrase.
    pub(super) is_dependent: bool,
    pub(super) lemma: Option<Atom>,
    pub(super) marker: Option<Atom>,
    pub(super) frame: Option<Atom>,
    pub(super) part_of_speech: Atom,
    pub(super) kind: Atom,
    pub(super) is_verb: bool,
    pub(super) is_passive: bool,
    pub(super) is_prepositional: bool,
    pub(super) is_relative_clause: bool,
    links: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Adjunct,
    CompoundPart,
    OpenComplement,
    Conjunct,
    Other,
}

/// A dependent. Each member of a set bears the set's function, but a coordination is one phrase.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) function: Atom,
    pub(super) role: Role,
    pub(super) phrase: usize,
    /// Whether the head's predicate takes it.
    pub(super) is_argument: bool,
}

/// A phrase that is out of place in a clause, such as its topic.
pub(super) struct Displaced {
    pub(super) clause: usize,
    pub(super) attribute: Atom,
    pub(super) phrase: usize,
}

#[derive(Default)]
pub(super) struct Phrases {
    /// All that the outermost f-structure leads to. Exports also hold values that nothing does.
    pub(super) values: Vec<Value>,
    pub(super) all: Vec<Phrase>,
    pub(super) displaced: Vec<Displaced>,
    links: Vec<Link>,
    /// By value.
    phrase_of: Vec<Option<usize>>,
    /// The grammar's functions that occur, in its order.
    functions: Vec<(Atom, Role)>,
    /// Phrases with names such as `isDef`, sorted.
    noun_phrase_kinds: Vec<(usize, Atom)>,
    walk: Walk,
    matcher: classes::Matcher,
    name: String,
}

impl Phrases {
    pub(super) fn links(&self, head: &Phrase) -> &[Link] {
        &self.links[head.links.clone()]
    }

    pub(super) fn of_value(&self, value: Value) -> Option<usize> {
        self.phrase_of[value.index()]
    }

    /// The word that marks the only argument of a prepositional phrase.
    pub(super) fn object_of_preposition(&self, phrase: usize) -> Option<Atom> {
        let phrase = Some(&self.all[phrase]).filter(|phrase| phrase.is_prepositional)?;
        let mut arguments = self.links(phrase).iter().filter(|link| link.is_argument);
        self.all[arguments.next().filter(|_| arguments.next().is_none())?.phrase].marker
    }

    pub(super) fn is_function(&self, attribute: Atom) -> bool {
        self.functions.iter().any(|function| function.0 == attribute)
    }

    pub(super) fn noun_phrase_kinds(&self, phrase: usize) -> impl Iterator<Item = Atom> {
        let rest =
            &self.noun_phrase_kinds[self.noun_phrase_kinds.partition_point(|it| it.0 < phrase)..];
        rest.iter().take_while(move |it| it.0 == phrase).map(|it| it.1)
    }

    pub(super) fn find(
        &mut self,
        graph: &FStructure,
        outermost: Option<Value>,
        grammar: &LfgGrammar,
        atoms: &mut Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        self.walk.reach(outermost, |value| graph.parts(value)).clone_into(&mut self.values);
        self.find_functions(grammar, atoms);
        self.find_phrases(graph, atoms);
        self.find_links(graph, atoms, budget)?;
        self.find_displaced(graph, grammar, atoms, budget)?;
        self.classify(graph, grammar, atoms);
        self.find_noun_phrase_kinds(graph, grammar, atoms);
        self.find_frames(graph, grammar, atoms);
        Ok(())
    }

    fn find_functions(&mut self, grammar: &LfgGrammar, atoms: &Atoms) {
        let roles = [
            (&grammar.adjuncts, Role::Adjunct),
            (&grammar.compound_parts, Role::CompoundPart),
            (&grammar.open_complements, Role::OpenComplement),
        ];
        self.functions.clear();
        for name in &grammar.functions {
            let Some(function) = atoms.find(name).filter(|&it| !self.is_function(it)) else {
                continue;
            };
            let role = roles.iter().find(|it| lists(it.0, name)).map_or(Role::Other, |it| it.1);
            self.functions.push((function, role));
        }
    }

    fn find_phrases(&mut self, graph: &FStructure, atoms: &mut Atoms) {
        let (predicate, other) = (atoms.find(PREDICATE), atoms.intern(OTHER));
        self.all.clear();
        self.phrase_of.clear();
        self.phrase_of.resize(graph.size(), None);
        for &value in &self.values {
            let is_plain =
                graph.members(value).len() == 0 && graph.attributes(value).next().is_some();
            if is_plain || graph.is_coordination(value, atoms) {
                self.phrase_of[value.index()] = Some(self.all.len());
                self.all.push(Phrase {
                    value,
                    is_dependent: false,
                    lemma: predicate.and_then(|it| graph.atom(graph.get(value, it)?)),
                    marker: None,
                    frame: None,
                    part_of_speech: other,
                    kind: other,
                    is_verb: false,
                    is_passive: false,
                    is_prepositional: false,
                    is_relative_clause: false,
                    links: 0..0,
                });
            }
        }
    }

    fn find_links(
        &mut self,
        graph: &FStructure,
        atoms: &mut Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        let (conjunct, predicate) = (atoms.intern(CONJUNCT), atoms.find(PREDICATE));
        let phrase_of = &self.phrase_of;
        self.links.clear();
        for head in &mut self.all {
            let (owner, start) = (head.value, self.links.len());
            let predicate = predicate.and_then(|it| graph.get(owner, it));
            let functions =
                self.functions.iter().filter_map(|&it| Some((it, graph.get(owner, it.0)?)));
            let conjuncts = graph.members(owner).map(|member| ((conjunct, Role::Conjunct), member));
            for ((function, role), value) in functions.chain(conjuncts) {
                // Behind a preposition without meaning, the argument is that preposition's object.
                let inner = self.functions.iter().filter_map(|it| graph.get(value, it.0));
                let mut fillers = [value].into_iter().chain(inner.filter(|_| role == Role::Other));
                let is_argument =
                    predicate.is_some_and(|it| fillers.any(|x| graph.has_argument(it, x)));
                let is_set = |value: &Value| phrase_of[value.index()].is_none();
                let members =
                    |set| Some(set).filter(is_set).into_iter().flat_map(|it| graph.members(it));
                for &filler in self.walk.reach([value], members) {
                    budget.spend_on_features(1 + members(filler).count())?;
                    let link = |phrase| Link { function, role, phrase, is_argument };
                    self.links.extend(phrase_of[filler.index()].map(link));
                }
            }
            head.links = start..self.links.len();
        }
        self.links.iter().for_each(|link| self.all[link.phrase].is_dependent = true);
        Ok(())
    }

    fn find_displaced(
        &mut self,
        graph: &FStructure,
        grammar: &LfgGrammar,
        atoms: &Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        self.displaced.clear();
        for attribute in grammar.displaced.iter().filter_map(|name| atoms.find(name)) {
            for (clause, owner) in self.all.iter().enumerate() {
                let Some(value) = graph.get(owner.value, attribute) else { continue };
                budget.spend_on_features(graph.members(value).len())?;
                let displaced = |phrase| Displaced { clause, attribute, phrase };
                match self.phrase_of[value.index()] {
                    Some(phrase) => self.displaced.push(displaced(phrase)),
                    None => self.displaced.extend(
                        graph
                            .members(value)
                            .filter_map(|it| self.phrase_of[it.index()])
                            .map(displaced),
                    ),
                }
            }
        }
        Ok(())
    }
}
