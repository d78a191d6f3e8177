//! The `fs_` templates, `lex_subcat` and `verb_arg`.

use std::collections::BTreeSet;

use super::atom_counts::AtomCounts;
use super::budget::Budget;
use super::catalog::{
    FS_ADJ_ATTRS, FS_ATTR_VAL, FS_ATTRS, FS_AUNT_SUB_ATTRS, FS_SUB_ATTRS, LEX_SUBCAT, VERB_ARG,
};
use super::emitter::{Emitter, feature_value};
use super::phrases::Phrases;
use super::settings::{ListedProperty, Lists};
use crate::Result;
use crate::base::Symbol;
use crate::features::{Sink, symbols_of};
use crate::lfg::structure::{Atom, Atoms, FStructure, Traversal, Value};

/// The length of a list of one attribute.
const ONE: Symbol<'_> = Symbol::constant("1");

/// One occurrence of an attribute.
#[derive(Clone, Copy)]
struct Occurrence {
    attribute: Atom,
    owner: Value,
    value: Value,
}

/// Two functions of one f-structure.
struct Sisters {
    aunt: Atom,
    parent: Occurrence,
}

impl Sisters {
    fn functions(&self) -> (Atom, Atom) {
        (self.aunt, self.parent.attribute)
    }
}

#[derive(Default)]
pub(super) struct GraphCounter {
    /// Sorted by attribute.
    occurrences: Vec<Occurrence>,
    sisters: Vec<Sisters>,
    inside: Inside,
}

/// Counts the attributes anywhere inside some values, each occurrence once.
#[derive(Default)]
struct Inside {
    traversal: Traversal,
    counts: AtomCounts,
}

impl Inside {
    fn of(
        &mut self,
        values: impl Iterator<Item = Value>,
        graph: &FStructure,
        budget: &mut Budget,
    ) -> Result<&AtomCounts> {
        self.counts.clear();
        let mut steps = 0;
        self.traversal.reach(values, |value| {
            graph.attributes(value).for_each(|(attribute, _)| self.counts.increment(attribute));
            steps += 1 + graph.parts(value).count();
            graph.parts(value)
        });
        budget.spend(steps)?;
        budget.spend_on_features(self.counts.iter().len())?;
        Ok(&self.counts)
    }
}

impl GraphCounter {
    pub(super) fn count(
        &mut self,
        graph: &FStructure,
        phrases: &Phrases,
        listed: &BTreeSet<ListedProperty>,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        self.occurrences.clear();
        for &owner in &phrases.values {
            let occurrence = |(attribute, value)| Occurrence { attribute, owner, value };
            self.occurrences.extend(graph.attributes(owner).map(occurrence));
        }
        self.occurrences.sort_unstable_by_key(|occurrence| occurrence.attribute);
        self.count_attributes(graph, out)?;
        self.count_aunts(graph, phrases, out)?;
        count_predicates(phrases, out);
        for property in listed {
            let count =
                self.evaluate(&property.lists, graph, phrases, out.atoms, &mut out.budget)?;
            if count > 0 {
                let name: Vec<_> = symbols_of(&property.name).map(Symbol::new).collect();
                out.sink.count_symbols(&name, feature_value(count));
            }
        }
        Ok(())
    }

    fn count_attributes(
        &mut self,
        graph: &FStructure,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        for same in self.occurrences.chunk_by(|one, other| one.attribute == other.attribute) {
            let attribute = same[0].attribute;
            let values = same.iter().map(|occurrence| occurrence.value);
            out.add(FS_ATTRS, [attribute], same.len());
            for value in values.clone() {
                for &member in self.inside.traversal.reach([value], |set| graph.members(set)) {
                    out.budget.spend_on_features(1 + graph.parts(member).count())?;
                    if let Some(atom) = graph.atom(member) {
                        out.count(FS_ATTR_VAL, [attribute, atom]);
                    }
                    for (inner, _) in graph.attributes(member) {
                        out.count(FS_ADJ_ATTRS, [attribute, inner]);
                    }
                }
            }
            for (inner, count) in self.inside.of(values, graph, &mut out.budget)?.iter() {
                out.add(FS_SUB_ATTRS, [attribute, inner], count);
            }
        }
        Ok(())
    }

    /// Counts `fs_auntsubattrs` with one grammatical function in each of its three lists.
    fn count_aunts(
        &mut self,
        graph: &FStructure,
        phrases: &Phrases,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        self.sisters.clear();
        for &parent in self.occurrences.iter().filter(|it| phrases.is_function(it.attribute)) {
            for (aunt, _) in graph.attributes(parent.owner) {
                if aunt != parent.attribute && phrases.is_function(aunt) {
                    self.sisters.push(Sisters { aunt, parent });
                }
            }
        }
        self.sisters.sort_unstable_by_key(Sisters::functions);
        for same in self.sisters.chunk_by(|one, other| one.functions() == other.functions()) {
            let (aunt, parent) = (out.symbol(same[0].aunt), out.symbol(same[0].parent.attribute));
            let values = same.iter().map(|sisters| sisters.parent.value);
            for (descendant, count) in self.inside.of(values, graph, &mut out.budget)?.iter() {
                if phrases.is_function(descendant) {
                    let lists = [ONE, aunt, ONE, parent, ONE, out.symbol(descendant)];
                    out.add_symbols(FS_AUNT_SUB_ATTRS, lists, feature_value(count));
                }
            }
        }
        Ok(())
    }

    fn evaluate(
        &mut self,
        lists: &Lists,
        graph: &FStructure,
        phrases: &Phrases,
        atoms: &Atoms,
        budget: &mut Budget,
    ) -> Result<usize> {
        let among = |names: &[String], atom: Atom| names.iter().any(|it| it == atoms.text(atom));
        let occurrences = self.occurrences.iter();
        Ok(match lists {
            Lists::Attributes(names) => occurrences.filter(|it| among(names, it.attribute)).count(),
            Lists::Frames { lemma, frames } => {
                let Some(lemma) = atoms.find(lemma) else { return Ok(0) };
                let uses = phrases.all.iter().filter(|phrase| phrase.lemma == Some(lemma));
                uses.filter(|phrase| phrase.frame.is_some_and(|it| among(frames, it))).count()
            }
            Lists::Aunts { aunts, parents, descendants } => {
                let has_aunt = |parent: &Occurrence| {
                    aunts.iter().filter_map(|aunt| atoms.find(aunt)).any(|aunt| {
                        aunt != parent.attribute && graph.get(parent.owner, aunt).is_some()
                    })
                };
                let starts = occurrences.filter(|it| among(parents, it.attribute) && has_aunt(it));
                let inside = self.inside.of(starts.map(|parent| parent.value), graph, budget)?;
                let wanted = inside.iter().filter(|&(inner, _)| among(descendants, inner));
                wanted.map(|(_, count)| count).sum()
            }
        })
    }
}

fn count_predicates(phrases: &Phrases, out: &mut Emitter<'_, impl Sink>) {
    for phrase in &phrases.all {
        let Some(lemma) = phrase.lemma else { continue };
        if let Some(frame) = phrase.frame {
            out.count(LEX_SUBCAT, [lemma, frame]);
        }
        if phrase.is_verb {
            for argument in phrases.links(phrase).iter().filter(|link| link.is_argument) {
                out.count(VERB_ARG, [lemma, argument.function]);
            }
        }
    }
}
