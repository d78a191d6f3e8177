//! Applies the grammar's paths and tests to the phrases of an f-structure.

use super::parsed_grammar::{ParsedClass, ParsedGrammar, PathTest};
use super::phrase::Phrase;
use crate::lfg::structure::{Atom, Atoms, FStructure, Value};

pub(super) struct Classifier<'a> {
    pub(super) graph: &'a FStructure,
    pub(super) atoms: &'a mut Atoms,
    pub(super) phrases: &'a mut [Phrase],
    /// A buffer for the attributes of one test.
    pub(super) path: &'a mut Vec<Atom>,
}

impl Classifier<'_> {
    pub(super) fn classify(&mut self, grammar: &ParsedGrammar) {
        self.for_each_passing(&grammar.verb, |_, phrase| phrase.is_verb = true);
        self.for_each_passing(&grammar.passive, |_, phrase| phrase.is_passive = true);
        self.for_each_passing(&grammar.preposition, |_, phrase| phrase.is_prepositional = true);
        self.for_each_passing(&grammar.relative_clause, |_, it| it.is_relative_clause = true);

        // From the last class to the first, so that the first that fits remains.
        for class in grammar.parts_of_speech.iter().rev() {
            let name = self.atoms.intern(&class.name);
            self.for_each_passing(&class.tests, |_, phrase| phrase.part_of_speech = name);
        }
        for class in grammar.phrase_kinds.iter().rev() {
            let name = self.atoms.intern(&class.name);
            self.for_each_passing(&class.tests, |_, phrase| phrase.kind = name);
        }

        let graph = self.graph;
        for path in &grammar.marker {
            self.follow(path, |_, phrase, end| phrase.marker = phrase.marker.or(graph.atom(end)));
        }
        self.follow(&grammar.frame, |_, phrase, end| phrase.frame = graph.atom(end));
    }

    /// Fills `members` with each phrase's index and each of the `classes` that it is in, sorted.
    pub(super) fn find_members(
        &mut self,
        classes: &[ParsedClass],
        members: &mut Vec<(usize, Atom)>,
    ) {
        members.clear();
        for class in classes {
            let name = self.atoms.intern(&class.name);
            self.for_each_passing(&class.tests, |index, _| members.push((index, name)));
        }
        members.sort_unstable();
        members.dedup();
    }

    fn for_each_passing(&mut self, tests: &[PathTest], mut visit: impl FnMut(usize, &mut Phrase)) {
        for test in tests {
            self.follow(test, |index, phrase, _| visit(index, phrase));
        }
    }

    /// Shows `visit` each phrase that passes `test`, with its index and the path's value.
    fn follow(&mut self, test: &PathTest, mut visit: impl FnMut(usize, &mut Phrase, Value)) {
        // A name that is not among the atoms occurs nowhere in the f-structure.
        self.path.clear();
        for attribute in &test.path {
            let Some(attribute) = self.atoms.find(attribute) else { return };
            self.path.push(attribute);
        }
        let wanted = test.value.as_ref().and_then(|value| self.atoms.find(value));
        if self.path.is_empty() || (test.value.is_some() && wanted.is_none()) {
            return;
        }
        let graph = self.graph;
        for (index, phrase) in self.phrases.iter_mut().enumerate() {
            let end = self.path.iter().try_fold(phrase.value, |owner, &it| graph.get(owner, it));
            if let Some(end) = end
                && (wanted.is_none() || wanted == graph.atom(end))
            {
                visit(index, phrase, end);
            }
        }
    }
}
