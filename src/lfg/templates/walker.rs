//! Runs the templates over one candidate, reusing what earlier candidates of the item share.

use std::fmt::Write;

use super::budget::Budget;
use super::c_structure::{Depth, TreeCounter};
use super::clauses::Clauses;
use super::emitter::Emitter;
use super::f_structure::GraphCounter;
use super::group::LfgGroup;
use super::order::OrderCounter;
use super::parsed_grammar::ParsedGrammar;
use super::phrases::Phrases;
use super::placement::Placement;
use super::settings::LfgTemplates;
use super::{dependencies, phrase_order};
use crate::base::{hash_text, mix};
use crate::features::{LexicalTypes, Sink, TemplateId, Walker};
use crate::lfg::structure::{Atoms, CStructure, FStructure, TreeFacts, Value};
use crate::lfg::xle::UnpackedTerm;
use crate::{Candidate, Error, Result, Structure};

/// How many of an item's f-structures are remembered. Realisations nearly always share one.
const REMEMBERED: usize = 4;
/// So much of the atoms' text counts as one thing in a walker's size.
const BYTES_PER_THING: usize = 64;

/// An f-structure, and all that is known about it without a tree.
#[derive(Default)]
struct KnownFStructure {
    /// Empty if the other fields mean nothing.
    text: String,
    hash: u64,
    graph: FStructure,
    /// Whether `phrases` are those that `outermost` leads to.
    has_phrases: bool,
    outermost: Option<Value>,
    phrases: Phrases,
}

/// One thread's walker for a model's LFG templates.
pub(super) struct LfgWalker {
    templates: LfgTemplates,
    grammar: ParsedGrammar,
    atoms: Atoms,
    depths: Vec<Depth>,
    digits: String,
    /// That of the term last read comes first.
    known: [KnownFStructure; REMEMBERED],
    facts: TreeFacts,
    tree: CStructure,
    placement: Placement,
    clauses: Clauses,
    tree_counter: TreeCounter,
    graph_counter: GraphCounter,
    order_counter: OrderCounter,
}

impl LfgWalker {
    pub(super) fn new(templates: &LfgTemplates) -> Self {
        Self {
            templates: templates.clone(),
            grammar: ParsedGrammar::new(&templates.grammar),
            atoms: Atoms::default(),
            depths: Vec::new(),
            digits: String::new(),
            known: Default::default(),
            facts: TreeFacts::default(),
            tree: CStructure::default(),
            placement: Placement::default(),
            clauses: Clauses::default(),
            tree_counter: TreeCounter::default(),
            graph_counter: GraphCounter::default(),
            order_counter: OrderCounter::default(),
        }
    }

    /// Leaves the c-structure in `tree`, and the f-structure first in `known`.
    pub(super) fn read_term(&mut self, text: &str) -> Result<()> {
        let mut term = UnpackedTerm::open(text)?;
        let same = self.known.iter().position(|known| term.skip_f_structure(&known.text));
        let free = || self.known.iter().position(|known| known.text.is_empty());
        let slot = same.or_else(free).unwrap_or(REMEMBERED - 1);
        self.known[..=slot].rotate_right(1);
        if same.is_none() {
            let new = &mut self.known[0];
            new.text.clear();
            new.has_phrases = false;
            new.text.push_str(term.read_f_structure(&mut self.atoms, &mut new.graph)?);
            new.hash = hash_text(new.text.as_bytes());
        }
        term.read_c_structure(&mut self.atoms, &mut self.facts, &mut self.tree)
    }

    fn find_phrases(&mut self) -> Result<()> {
        let known = &mut self.known[0];
        let outermost = self.tree.outermost(&known.graph);
        if known.has_phrases && known.outermost == outermost {
            return Ok(());
        }
        known.has_phrases = false;
        let budget = &mut Budget::for_bytes(known.text.len());
        known.phrases.find(&known.graph, outermost, &self.grammar, &mut self.atoms, budget)?;
        (known.has_phrases, known.outermost) = (true, outermost);
        Ok(())
    }

    fn spell_depths(&mut self) {
        for &levels in &self.templates.depths {
            self.digits.clear();
            _ = write!(self.digits, "{levels}");
            self.depths.push(Depth { levels, digits: self.atoms.intern(&self.digits) });
        }
    }

    /// The features that all realisations of one f-structure share.
    fn count_without_tree(&mut self, sink: &mut impl Sink) -> Result<()> {
        let KnownFStructure { text, hash, graph, outermost, phrases, .. } = &self.known[0];
        if !sink.open(mix(*hash, outermost.map_or(0, |value| value.index() as u64 + 1))) {
            return Ok(());
        }
        let templates = &self.templates;
        let out = &mut Emitter { sink, atoms: &self.atoms, budget: Budget::for_bytes(text.len()) };
        if starts_group(templates, LfgGroup::FStructure, out.sink) {
            self.graph_counter.count(graph, phrases, &templates.listed, out)?;
        }
        if starts_group(templates, LfgGroup::Dependencies, out.sink) {
            dependencies::count(phrases, out);
        }
        if starts_group(templates, LfgGroup::Order, out.sink) {
            self.order_counter.count_paths(phrases, out)?;
        }
        out.sink.close();
        Ok(())
    }

    fn count_with_tree(&mut self, term_bytes: usize, sink: &mut impl Sink) -> Result<()> {
        let KnownFStructure { graph, phrases, .. } = &self.known[0];
        let (templates, tree) = (&self.templates, &self.tree);
        let out = &mut Emitter { sink, atoms: &self.atoms, budget: Budget::for_bytes(term_bytes) };
        if starts_group(templates, LfgGroup::CStructure, out.sink) {
            self.tree_counter.count(tree, graph, &self.depths, out)?;
        }
        self.placement.find(tree, graph, phrases);
        if starts_group(templates, LfgGroup::Order, out.sink) {
            self.order_counter.count(phrases, &self.placement, out)?;
        }
        if starts_group(templates, LfgGroup::PhraseOrder, out.sink) {
            self.clauses.find(tree, phrases, &self.placement, out.atoms);
            phrase_order::count(graph, phrases, &self.placement, &self.clauses, out);
        }
        Ok(())
    }
}

/// Whether `group` is on. If so, the sink is told that its features follow.
fn starts_group(templates: &LfgTemplates, group: LfgGroup, sink: &mut impl Sink) -> bool {
    let is_on = templates.has(group);
    if is_on {
        sink.set_template(TemplateId::in_group(group.name()));
    }
    is_on
}

impl Walker for LfgWalker {
    /// The bytes of the term last read, which bound the work on it.
    type Structure = usize;

    fn read(&mut self, list: &[Candidate<'_>], index: usize, _: LexicalTypes<'_>) -> Result<usize> {
        let Some(Structure::Xle(text)) = list[index].structure else {
            return Err(Error::mismatch("the candidate has no XLE structure"));
        };
        self.read_term(text)?;
        // A candidate without a tree escapes every weight on order, so it could beat its rivals.
        if self.templates.need_tree() && self.tree.nodes.is_empty() && list.len() > 1 {
            let remedy = "export c-structures, or use only the groups f-structure and dependencies";
            return Err(Error::mismatch("it has no c-structure, and the model needs one")
                .with_remedy(remedy));
        }
        Ok(text.len())
    }

    fn walk(&mut self, term_bytes: usize, sink: &mut impl Sink) -> Result<()> {
        self.find_phrases()?;
        if self.depths.is_empty() {
            self.spell_depths();
        }
        self.count_without_tree(sink)?;
        self.count_with_tree(term_bytes, sink)
    }

    fn forget(&mut self) {
        self.atoms.clear();
        self.depths.clear();
        self.known.iter_mut().for_each(|known| known.text.clear());
    }

    fn size(&self) -> usize {
        let in_use = self.known.iter().filter(|known| !known.text.is_empty());
        let graphs: usize = in_use.map(|known| known.graph.size()).sum();
        self.atoms.len() + self.atoms.bytes() / BYTES_PER_THING + self.tree.nodes.len() + graphs
    }
}
