//! Applies the grammar's paths and tests to the phrases.

use super::{Phrase, Phrases};
use crate::lfg::structure::{Atom, Atoms, FStructure, Value};
use crate::lfg::templates::{LfgClass, LfgGrammar};

#[derive(Default)]
pub(super) struct Matcher {
    path: Vec<Atom>,
}

impl Matcher {
    /// Calls `found` with each phrase that passes `test`, its index, and the value at the path.
    fn each(
        &mut self,
        test: &str,
        (graph, atoms): (&FStructure, &Atoms),
        phrases: &mut [Phrase],
        mut found: impl FnMut(&mut Phrase, usize, Value),
    ) {
        let (path, wanted) = match test.split_once('=') {
            Some((path, value)) => (path, Some(atoms.find(value.trim()))),
            None => (test, None),
        };
        self.path.clear();
        let mut attributes = path.split_ascii_whitespace();
        let occurs = attributes.all(|it| atoms.find(it).map(|atom| self.path.push(atom)).is_some());
        if !occurs || self.path.is_empty() || wanted == Some(None) {
            return;
        }
        for (index, phrase) in phrases.iter_mut().enumerate() {
            let end = self.path.iter().try_fold(phrase.value, |owner, &it| graph.get(owner, it));
            if let Some(end) = end.filter(|&end| wanted.is_none_or(|it| it == graph.atom(end))) {
                found(phrase, index, end);
            }
        }
    }
}

impl Phrases {
    pub(super) fn classify(&mut self, graph: &FStructure, grammar: &LfgGrammar, atoms: &mut Atoms) {
        let mut flag = |tests: &[String], field: fn(&mut Phrase) -> &mut bool| {
            for test in tests {
                self.matcher
                    .each(test, (graph, atoms), &mut self.all, |it, _, _| *field(it) = true);
            }
        };
        flag(&grammar.verb, |phrase| &mut phrase.is_verb);
        flag(&grammar.passive, |phrase| &mut phrase.is_passive);
        flag(&grammar.preposition, |phrase| &mut phrase.is_prepositional);
        flag(&grammar.relative_clause, |phrase| &mut phrase.is_relative_clause);

        // From the last to the first, so that the first that fits remains.
        let mut assign = |classes: &[LfgClass], field: fn(&mut Phrase) -> &mut Atom| {
            for class in classes.iter().rev() {
                let name = atoms.intern(&class.name);
                for test in &class.tests {
                    self.matcher
                        .each(test, (graph, atoms), &mut self.all, |it, _, _| *field(it) = name);
                }
            }
        };
        assign(&grammar.parts_of_speech, |phrase| &mut phrase.part_of_speech);
        assign(&grammar.phrase_kinds, |phrase| &mut phrase.kind);
        for path in &grammar.marker {
            self.matcher.each(path, (graph, atoms), &mut self.all, |phrase, _, value| {
                phrase.marker = phrase.marker.or(graph.atom(value));
            });
        }
    }

    pub(super) fn find_noun_phrase_kinds(
        &mut self,
        graph: &FStructure,
        grammar: &LfgGrammar,
        atoms: &mut Atoms,
    ) {
        self.noun_phrase_kinds.clear();
        for class in &grammar.noun_phrases {
            self.name.clear();
            self.name.extend(["is", &class.name]);
            let name = atoms.intern(&self.name);
            for test in &class.tests {
                self.matcher.each(test, (graph, atoms), &mut self.all, |_, index, _| {
                    self.noun_phrase_kinds.push((index, name));
                });
            }
        }
        self.noun_phrase_kinds.sort_unstable();
        self.noun_phrase_kinds.dedup();
    }

    /// Where the grammar names no frame, it is the functions of the arguments, as in `SUBJ-OBJ`.
    pub(super) fn find_frames(
        &mut self,
        graph: &FStructure,
        grammar: &LfgGrammar,
        atoms: &mut Atoms,
    ) {
        self.matcher.each(&grammar.frame, (graph, atoms), &mut self.all, |phrase, _, value| {
            phrase.frame = graph.atom(value);
        });
        for phrase in self.all.iter_mut().filter(|phrase| phrase.frame.is_none()) {
            let links = self.links[phrase.links.clone()].chunk_by(|a, b| a.function == b.function);
            self.name.clear();
            for argument in links.map(|links| links[0]).filter(|link| link.is_argument) {
                self.name.extend(["-", atoms.text(argument.function)]);
            }
            phrase.frame = self.name.strip_prefix('-').map(|frame| atoms.intern(frame));
        }
    }
}
