//! The `fs_` templates, `lex_subcat` and `verb_arg`.

use super::LfgTemplates;
use super::grammar::lists;
use super::phrases::Phrases;
use super::property::Lists;
use super::tally::{AtomCounts, Budget, Tally};
use crate::Result;
use crate::base::Symbol;
use crate::features::{Sink, symbols_of};
use crate::lfg::structure::{Atom, Atoms, FStructure, Value, Walk};

const ATTRS: Symbol<'_> = Symbol::constant("fs_attrs");
const ATTR_VAL: Symbol<'_> = Symbol::constant("fs_attr_val");
const ADJ_ATTRS: Symbol<'_> = Symbol::constant("fs_adj_attrs");
const SUB_ATTRS: Symbol<'_> = Symbol::constant("fs_sub_attrs");
const AUNT_SUB_ATTRS: Symbol<'_> = Symbol::constant("fs_auntsubattrs");
const LEX_SUBCAT: Symbol<'_> = Symbol::constant("lex_subcat");
const VERB_ARG: Symbol<'_> = Symbol::constant("verb_arg");
/// The length of a list of one attribute.
const ONE: Symbol<'_> = Symbol::constant("1");

/// An attribute, its owner and its value.
type Edge = (Atom, Value, Value);

#[derive(Default)]
pub(super) struct GraphCounter {
    /// Sorted by attribute.
    edges: Vec<Edge>,
    /// A function, and the edge of another function of the same f-structure.
    aunts: Vec<(Atom, Edge)>,
    inside: Inside,
}

/// Counts the attributes anywhere inside some values, each occurrence once.
#[derive(Default)]
struct Inside {
    walk: Walk,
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
        self.walk.reach(values, |value| {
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
        atoms: &Atoms,
        templates: &LfgTemplates,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        self.edges.clear();
        for &owner in &phrases.values {
            self.edges.extend(graph.attributes(owner).map(|(name, value)| (name, owner, value)));
        }
        self.edges.sort_unstable_by_key(|edge| edge.0);
        self.count_attributes(graph, tally)?;
        self.count_aunts(graph, phrases, tally)?;
        count_predicates(phrases, tally);
        for property in &templates.listed {
            let count = self.evaluate(&property.lists, graph, phrases, atoms, &mut tally.budget)?;
            if count > 0 {
                let name: Vec<_> = symbols_of(&property.name).map(Symbol::new).collect();
                tally.add(&name, [], count);
            }
        }
        Ok(())
    }

    fn count_attributes(
        &mut self,
        graph: &FStructure,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        for edges in self.edges.chunk_by(|one, other| one.0 == other.0) {
            let attribute = edges[0].0;
            tally.add(&[ATTRS], [attribute], edges.len());
            for edge in edges {
                for &value in self.inside.walk.reach([edge.2], |set| graph.members(set)) {
                    tally.budget.spend_on_features(1 + graph.parts(value).count())?;
                    if let Some(atom) = graph.atom(value) {
                        tally.count(&[ATTR_VAL], [attribute, atom]);
                    }
                    graph
                        .attributes(value)
                        .for_each(|it| tally.count(&[ADJ_ATTRS], [attribute, it.0]));
                }
            }
            let values = edges.iter().map(|edge| edge.2);
            for (inner, count) in self.inside.of(values, graph, &mut tally.budget)?.iter() {
                tally.add(&[SUB_ATTRS], [attribute, inner], count);
            }
        }
        Ok(())
    }

    /// The data instantiates the three lists with one grammatical function each.
    fn count_aunts(
        &mut self,
        graph: &FStructure,
        phrases: &Phrases,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        let functions = |owner| graph.attributes(owner).filter(|it| phrases.is_function(it.0));
        self.aunts.clear();
        for &edge in self.edges.iter().filter(|edge| phrases.is_function(edge.0)) {
            let sisters = functions(edge.1).filter(|sister| sister.0 != edge.0);
            self.aunts.extend(sisters.map(|sister| (sister.0, edge)));
        }
        self.aunts.sort_unstable_by_key(|&(aunt, parent)| (aunt, parent.0));
        for pairs in self.aunts.chunk_by(|one, other| (one.0, one.1.0) == (other.0, other.1.0)) {
            let (aunt, parent) = (tally.symbol(pairs[0].0), tally.symbol(pairs[0].1.0));
            let inside = self.inside.of(pairs.iter().map(|it| it.1.2), graph, &mut tally.budget)?;
            for (descendant, count) in inside.iter().filter(|it| phrases.is_function(it.0)) {
                tally.add(&[AUNT_SUB_ATTRS, ONE, aunt, ONE, parent, ONE], [descendant], count);
            }
        }
        Ok(())
    }

    fn evaluate(
        &mut self,
        it: &Lists,
        graph: &FStructure,
        phrases: &Phrases,
        atoms: &Atoms,
        budget: &mut Budget,
    ) -> Result<usize> {
        let among = |names: &[String], atom: Atom| lists(names, atoms.text(atom));
        Ok(match it {
            Lists::Attributes(names) => self.edges.iter().filter(|it| among(names, it.0)).count(),
            Lists::Frames { lemma, frames } => {
                let Some(lemma) = atoms.find(lemma) else { return Ok(0) };
                let uses = phrases.all.iter().filter(|phrase| phrase.lemma == Some(lemma));
                uses.filter(|phrase| phrase.frame.is_some_and(|it| among(frames, it))).count()
            }
            Lists::Aunts { aunts, parents, descendants } => {
                let has_aunt = |edge: &Edge| {
                    let mut sisters = aunts.iter().filter_map(|aunt| atoms.find(aunt));
                    sisters.any(|aunt| aunt != edge.0 && graph.get(edge.1, aunt).is_some())
                };
                let starts = self.edges.iter().filter(|it| among(parents, it.0) && has_aunt(it));
                let inside = self.inside.of(starts.map(|edge| edge.2), graph, budget)?;
                inside.iter().filter(|it| among(descendants, it.0)).map(|it| it.1).sum()
            }
        })
    }
}

fn count_predicates(phrases: &Phrases, tally: &mut Tally<'_, impl Sink>) {
    for phrase in &phrases.all {
        let Some(lemma) = phrase.lemma else { continue };
        if let Some(frame) = phrase.frame {
            tally.count(&[LEX_SUBCAT], [lemma, frame]);
        }
        for link in phrases.links(phrase).iter().filter(|link| phrase.is_verb && link.is_argument) {
            tally.count(&[VERB_ARG], [lemma, link.function]);
        }
    }
}
