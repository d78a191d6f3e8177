//! Runs the templates over one candidate, reusing what earlier candidates of the item share.

use std::fmt::Write;

use super::c_structure::TreeCounter;
use super::clauses::Clauses;
use super::f_structure::GraphCounter;
use super::order::OrderCounter;
use super::phrases::Phrases;
use super::placement::Placement;
use super::tally::{Budget, Symbols, Tally};
use super::{LfgGroup, LfgTemplates, dependencies, phrase_order};
use crate::Result;
use crate::base::{hash_text, mix};
use crate::features::{Sink, TemplateId};
use crate::lfg::structure::{Atom, Atoms, CStructure, FStructure, TreeFacts, Value, outermost};
use crate::lfg::xle::UnpackedTerm;

/// How many of an item's f-structures are remembered. Realisations nearly always share one.
const REMEMBERED: usize = 4;

/// An f-structure, and all that is known about it without a tree.
#[derive(Default)]
struct Analysed {
    /// Empty if the other fields mean nothing.
    text: String,
    hash: u64,
    graph: FStructure,
    /// The outermost f-structure for which `phrases` were found.
    root: Option<Option<Value>>,
    phrases: Phrases,
}

/// The buffers of one thread, for one item and one set of templates at a time.
#[derive(Default)]
pub(crate) struct LfgScratch {
    atoms: Atoms,
    symbols: Symbols,
    /// The templates' depths, each with its digits.
    depths: Vec<(u32, Atom)>,
    digits: String,
    /// The most recently used comes first.
    analysed: [Analysed; REMEMBERED],
    facts: TreeFacts,
    tree: CStructure,
    placement: Placement,
    counters: Counters,
}

#[derive(Default)]
struct Counters {
    tree: TreeCounter,
    graph: GraphCounter,
    order: OrderCounter,
    clauses: Clauses,
}

impl LfgScratch {
    /// Forgets the last item.
    pub(crate) fn clear(&mut self) {
        self.atoms.clear();
        self.symbols.clear();
        self.depths.clear();
        self.analysed.iter_mut().for_each(|analysed| analysed.text.clear());
    }

    /// Leaves the c-structure in `tree`, and the f-structure first in `analysed`.
    pub(super) fn read(&mut self, text: &str) -> Result<()> {
        let mut term = UnpackedTerm::open(text)?;
        let known = self.analysed.iter().position(|it| term.skip_f_structure(&it.text));
        let free = || self.analysed.iter().position(|it| it.text.is_empty());
        let slot = known.or_else(free).unwrap_or(REMEMBERED - 1);
        self.analysed[..=slot].rotate_right(1);
        if known.is_none() {
            let analysed = &mut self.analysed[0];
            analysed.text.clear();
            analysed.root = None;
            analysed.text.push_str(term.read_f_structure(&mut self.atoms, &mut analysed.graph)?);
            analysed.hash = hash_text(analysed.text.as_bytes());
        }
        term.read_c_structure(&mut self.atoms, &mut self.facts, &mut self.tree)
    }

    pub(super) fn has_tree(&self) -> bool {
        !self.tree.nodes.is_empty()
    }

    /// A rough count of the things that it holds.
    pub(super) fn size(&self) -> usize {
        let graphs: usize = self.analysed.iter().map(|analysed| analysed.graph.size()).sum();
        self.symbols.len() + self.tree.nodes.len() + graphs
    }

    fn analyse(&mut self, templates: &LfgTemplates) -> Result<()> {
        let Analysed { text, graph, root, phrases, .. } = &mut self.analysed[0];
        let outermost = outermost(&self.tree, graph);
        if root.take() != Some(outermost) {
            let budget = &mut Budget::for_bytes(text.len());
            phrases.find(graph, outermost, &templates.grammar, &mut self.atoms, budget)?;
        }
        *root = Some(outermost);
        if self.depths.is_empty() {
            for &depth in &templates.depths {
                self.digits.clear();
                _ = write!(self.digits, "{depth}");
                self.depths.push((depth, self.atoms.intern(&self.digits)));
            }
        }
        self.symbols.update(&self.atoms);
        Ok(())
    }
}

impl LfgTemplates {
    /// Sends the features of the term that `scratch` last read, which had `bytes`, to `sink`.
    pub(super) fn emit(
        &self,
        bytes: usize,
        scratch: &mut LfgScratch,
        sink: &mut impl Sink,
    ) -> Result<()> {
        scratch.analyse(self)?;

        let LfgScratch { atoms, symbols, depths, analysed, tree, placement, counters, .. } =
            scratch;
        let Analysed { text: graph_text, hash, graph, root, phrases } = &analysed[0];
        let tally = &mut Tally { sink, symbols, budget: Budget::for_bytes(graph_text.len()) };
        if tally.sink.open(mix(*hash, root.flatten().map_or(0, |root| root.index() as u64 + 1))) {
            if self.has(LfgGroup::FStructure) {
                tally.sink.set_template(TemplateId::in_group(LfgGroup::FStructure.name()));
                counters.graph.count(graph, phrases, atoms, self, tally)?;
            }
            if self.has(LfgGroup::Dependencies) {
                tally.sink.set_template(TemplateId::in_group(LfgGroup::Dependencies.name()));
                dependencies::count(phrases, tally);
            }
            if self.has(LfgGroup::Order) {
                tally.sink.set_template(TemplateId::in_group(LfgGroup::Order.name()));
                counters.order.count_paths(phrases, tally)?;
            }
            tally.sink.close();
        }

        tally.budget = Budget::for_bytes(bytes);
        if self.has(LfgGroup::CStructure) {
            tally.sink.set_template(TemplateId::in_group(LfgGroup::CStructure.name()));
            counters.tree.count(tree, graph, depths, tally)?;
        }
        placement.find(tree, graph, phrases);
        if self.has(LfgGroup::Order) {
            tally.sink.set_template(TemplateId::in_group(LfgGroup::Order.name()));
            counters.order.count(phrases, placement, tally)?;
        }
        if self.has(LfgGroup::PhraseOrder) {
            tally.sink.set_template(TemplateId::in_group(LfgGroup::PhraseOrder.name()));
            phrase_order::count((tree, graph), phrases, placement, &mut counters.clauses, tally);
        }
        Ok(())
    }
}
