//! A packed term, parsed once: its choices, and each fact with the context in which it holds.

use std::borrow::Cow;

use super::contexts::{ALWAYS, Context, Contexts};
use super::cursor::Cursor;
use super::facts::{Constraints, open_fact, read_tree_fact};
use super::odometer::Odometer;
use super::unpacked::{close_term, open_term};
use crate::Result;
use crate::base::memory;
use crate::lfg::structure::{Atoms, FStructure, TreeFacts};

const FACT_START: &str = "\ncf(1,";
const FACT_END: &str = "),";

pub(super) struct PackedTerm<'a> {
    pub(super) sentence: Cow<'a, str>,
    pub(super) contexts: Contexts<'a>,
    pub(super) trees: PackedTrees,
    /// Where the c-structure starts in the text.
    pub(super) tree_offset: usize,
    /// What every unpacked term starts with.
    head: String,
    constraints: Vec<Fact<'a>>,
    tree_facts: Vec<Fact<'a>>,
}

struct Fact<'a> {
    context: Context,
    text: &'a str,
}

impl<'a> PackedTerm<'a> {
    pub(super) fn read(text: &'a str) -> Result<Self> {
        let mut cursor = open_term(text)?;
        memory::check_for_text(text.len())?;
        let start = cursor.offset();
        let sentence = cursor.atom()?;
        let quoted_sentence = cursor.since(start);
        let mut properties = Vec::new();
        cursor.expect(",")?;
        cursor.list(|cursor| cursor.skip_term().map(|property| properties.push(property)))?;
        let head =
            format!("fstructure({quoted_sentence},\n[{}],\n[],\n[],\n", properties.join(","));

        let mut contexts = Contexts::new();
        for _choices_and_equivalences in 0..2 {
            cursor.expect(",")?;
            cursor.list(|cursor| contexts.read_declaration(cursor))?;
        }

        // Unpacking needs no graph, but reading one puts each error at its place in `text`.
        let mut graph =
            Constraints { atoms: &mut Atoms::default(), graph: &mut FStructure::default() };
        cursor.expect(",")?;
        let constraints = read_facts(&mut cursor, &mut contexts, |cursor, _| graph.read(cursor))?;

        let mut trees = PackedTrees::default();
        cursor.expect(",")?;
        let tree_offset = cursor.offset();
        let tree_facts =
            read_facts(&mut cursor, &mut contexts, |cursor, context| trees.read(cursor, context))?;
        close_term(&mut cursor)?;
        Ok(Self { sentence, contexts, trees, tree_offset, head, constraints, tree_facts })
    }

    pub(super) fn fact_count(&self) -> usize {
        self.constraints.len() + self.tree_facts.len()
    }

    /// The names of the alternatives that a reading takes.
    pub(super) fn choices(&self, reading: &Odometer<'_>) -> impl Iterator<Item = &str> {
        let alternatives = self.contexts.alternatives.iter();
        alternatives.filter(|&&(_, context)| reading.holds(context)).map(|(name, _)| &**name)
    }

    /// More than the length of what [`Self::write`] gives, so that a host's NUL fits too.
    pub(super) fn length(&self, reading: &Odometer<'_>) -> usize {
        let facts = holding(&self.constraints, reading).chain(holding(&self.tree_facts, reading));
        let frame = self.head.len() + "[],\n[]).\n".len() + 1;
        frame + facts.map(|fact| FACT_START.len() + fact.len() + FACT_END.len()).sum::<usize>()
    }

    /// A term with one reading alone.
    pub(super) fn write(&self, reading: &Odometer<'_>) -> String {
        let mut term = String::with_capacity(self.length(reading));
        term.push_str(&self.head);
        for (facts, end) in [(&self.constraints, "],\n"), (&self.tree_facts, "]).\n")] {
            term.push('[');
            term.extend(holding(facts, reading).flat_map(|fact| [FACT_START, fact, FACT_END]));
            if term.ends_with(',') {
                term.pop();
            }
            term.push_str(end);
        }
        term
    }
}

/// The nodes and tokens of all readings.
#[derive(Default)]
pub(super) struct PackedTrees {
    pub(super) atoms: Atoms,
    facts: TreeFacts,
    node_contexts: Vec<Context>,
    surface_form_contexts: Vec<Context>,
}

impl PackedTrees {
    fn read(&mut self, cursor: &mut Cursor<'_>, context: Context) -> Result<()> {
        read_tree_fact(cursor, &mut self.atoms, &mut self.facts)?;
        // The fact has added a node, a surface form or neither.
        self.node_contexts.resize(self.facts.node_count(), context);
        self.surface_form_contexts.resize(self.facts.surface_form_count(), context);
        Ok(())
    }

    /// Fills `selected` with the nodes and tokens of one reading.
    pub(super) fn select(&self, reading: &Odometer<'_>, selected: &mut TreeFacts) {
        selected.clear();
        for (index, &context) in self.node_contexts.iter().enumerate() {
            if reading.holds(context) {
                selected.copy_node(&self.facts, index);
            }
        }
        for (index, &context) in self.surface_form_contexts.iter().enumerate() {
            if reading.holds(context) {
                selected.copy_surface_form(&self.facts, index);
            }
        }
    }
}

fn read_facts<'a>(
    cursor: &mut Cursor<'a>,
    contexts: &mut Contexts<'a>,
    mut read_fact: impl FnMut(&mut Cursor<'a>, Context) -> Result<()>,
) -> Result<Vec<Fact<'a>>> {
    let mut facts = Vec::new();
    cursor.list(|cursor| {
        let context = open_fact(cursor, |cursor| contexts.read(cursor))?.unwrap_or(ALWAYS);
        let start = cursor.offset();
        read_fact(cursor, context)?;
        facts.push(Fact { context, text: cursor.since(start) });
        cursor.expect(")")
    })?;
    Ok(facts)
}

fn holding<'a>(facts: &[Fact<'a>], reading: &Odometer<'_>) -> impl Iterator<Item = &'a str> {
    facts.iter().filter(|fact| reading.holds(fact.context)).map(|fact| fact.text)
}
