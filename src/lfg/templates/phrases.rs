//! An f-structure seen through the grammar's data: phrases, their classes and their dependents.

use super::budget::Budget;
use super::classes::Classifier;
use super::grammar::OTHER;
use super::parsed_grammar::{ParsedGrammar, Role};
use super::phrase::{Link, Phrase};
use crate::Result;
use crate::lfg::structure::{Atom, Atoms, CONJUNCT, FStructure, PREDICATE, Traversal, Value};

/// A phrase that is out of place in a clause, such as its topic.
pub(super) struct Displaced {
    pub(super) clause: usize,
    pub(super) attribute: Atom,
    pub(super) phrase: usize,
}

#[derive(Clone, Copy)]
struct Function {
    attribute: Atom,
    role: Role,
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
    functions: Vec<Function>,
    /// Phrases with names such as `isDef`, sorted.
    noun_phrase_kinds: Vec<(usize, Atom)>,
    traversal: Traversal,
    path_buffer: Vec<Atom>,
    frame_buffer: String,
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
        let phrase = &self.all[phrase];
        if !phrase.is_prepositional {
            return None;
        }
        let mut arguments = self.links(phrase).iter().filter(|link| link.is_argument);
        match (arguments.next(), arguments.next()) {
            (Some(only), None) => self.all[only.phrase].marker,
            _ => None,
        }
    }

    pub(super) fn is_function(&self, attribute: Atom) -> bool {
        self.functions.iter().any(|function| function.attribute == attribute)
    }

    pub(super) fn noun_phrase_kinds(&self, phrase: usize) -> impl Iterator<Item = Atom> {
        let start = self.noun_phrase_kinds.partition_point(|&(owner, _)| owner < phrase);
        let rest = self.noun_phrase_kinds[start..].iter();
        rest.take_while(move |&&(owner, _)| owner == phrase).map(|&(_, kind)| kind)
    }

    pub(super) fn find(
        &mut self,
        graph: &FStructure,
        outermost: Option<Value>,
        grammar: &ParsedGrammar,
        atoms: &mut Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        self.traversal.reach(outermost, |value| graph.parts(value)).clone_into(&mut self.values);
        self.find_functions(grammar, atoms);
        self.find_phrases(graph, atoms);
        self.find_links(graph, atoms, budget)?;
        self.find_displaced(graph, grammar, atoms, budget)?;
        let mut classifier =
            Classifier { graph, atoms, phrases: &mut self.all, path: &mut self.path_buffer };
        classifier.classify(grammar);
        classifier.find_members(&grammar.noun_phrases, &mut self.noun_phrase_kinds);
        self.fill_in_frames(atoms);
        Ok(())
    }

    fn find_functions(&mut self, grammar: &ParsedGrammar, atoms: &Atoms) {
        self.functions.clear();
        for (name, role) in &grammar.functions {
            if let Some(attribute) = atoms.find(name) {
                self.functions.push(Function { attribute, role: *role });
            }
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
                let lemma = predicate.and_then(|it| graph.atom(graph.get(value, it)?));
                self.phrase_of[value.index()] = Some(self.all.len());
                self.all.push(Phrase::unclassified(value, lemma, other));
            }
        }
    }

    fn find_links(
        &mut self,
        graph: &FStructure,
        atoms: &mut Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        let conjunct = Function { attribute: atoms.intern(CONJUNCT), role: Role::Conjunct };
        let predicate_attribute = atoms.find(PREDICATE);
        self.links.clear();
        for head in 0..self.all.len() {
            let (owner, start) = (self.all[head].value, self.links.len());
            let predicate = predicate_attribute.and_then(|attribute| graph.get(owner, attribute));
            for index in 0..self.functions.len() {
                let function = self.functions[index];
                if let Some(value) = graph.get(owner, function.attribute) {
                    self.add_links(predicate, function, value, graph, budget)?;
                }
            }
            for member in graph.members(owner) {
                self.add_links(predicate, conjunct, member, graph, budget)?;
            }
            self.all[head].links = start..self.links.len();
        }
        self.links.iter().for_each(|link| self.all[link.phrase].is_dependent = true);
        Ok(())
    }

    /// Links a head to `value` if that is a phrase, or to the phrases in it if it is a plain set.
    fn add_links(
        &mut self,
        predicate: Option<Value>,
        function: Function,
        value: Value,
        graph: &FStructure,
        budget: &mut Budget,
    ) -> Result<()> {
        let Function { attribute, role } = function;
        let is_argument = predicate.is_some_and(|it| self.is_argument(it, role, value, graph));
        let members_of_plain_set = |value: Value| {
            let is_phrase = self.phrase_of[value.index()].is_some();
            (!is_phrase).then(|| graph.members(value)).into_iter().flatten()
        };
        for &filler in self.traversal.reach([value], members_of_plain_set) {
            budget.spend_on_features(1 + members_of_plain_set(filler).count())?;
            if let Some(phrase) = self.phrase_of[filler.index()] {
                self.links.push(Link { function: attribute, role, phrase, is_argument });
            }
        }
        Ok(())
    }

    fn is_argument(&self, predicate: Value, role: Role, value: Value, graph: &FStructure) -> bool {
        // Where a preposition has no meaning, the predicate takes that preposition's object.
        let mut inner = self.functions.iter().filter_map(|it| graph.get(value, it.attribute));
        graph.has_argument(predicate, value)
            || (role == Role::Other && inner.any(|object| graph.has_argument(predicate, object)))
    }

    fn find_displaced(
        &mut self,
        graph: &FStructure,
        grammar: &ParsedGrammar,
        atoms: &Atoms,
        budget: &mut Budget,
    ) -> Result<()> {
        self.displaced.clear();
        for attribute in grammar.displaced.iter().filter_map(|name| atoms.find(name)) {
            for (clause, owner) in self.all.iter().enumerate() {
                let Some(value) = graph.get(owner.value, attribute) else { continue };
                budget.spend_on_features(graph.members(value).len())?;
                let displaced = |value: Value| {
                    Some(Displaced { clause, attribute, phrase: self.phrase_of[value.index()]? })
                };
                match displaced(value) {
                    Some(whole) => self.displaced.push(whole),
                    None => self.displaced.extend(graph.members(value).filter_map(displaced)),
                }
            }
        }
        Ok(())
    }

    /// Where the grammar names no frame, it is the functions of the arguments, as in `SUBJ-OBJ`.
    fn fill_in_frames(&mut self, atoms: &mut Atoms) {
        for phrase in self.all.iter_mut().filter(|phrase| phrase.frame.is_none()) {
            let links = self.links[phrase.links.clone()].chunk_by(|a, b| a.function == b.function);
            self.frame_buffer.clear();
            for argument in links.map(|links| links[0]).filter(|link| link.is_argument) {
                self.frame_buffer.extend(["-", atoms.text(argument.function)]);
            }
            phrase.frame = self.frame_buffer.strip_prefix('-').map(|frame| atoms.intern(frame));
        }
    }
}
