//! Unpacks a term into its readings.

use std::borrow::Cow;

use super::contexts::{ALWAYS, Context, Contexts, Gate};
use super::cursor::Cursor;
use super::facts::{Constraints, open_fact, read_tree_fact};
use super::odometer::Odometer;
use super::surface::sentence;
use super::unpacked::{close_term, open_term};
use crate::base::limits::{MAX_CANDIDATES, MAX_UNPACKED_BYTES};
use crate::base::memory;
use crate::lfg::packed_string::too_large;
use crate::lfg::structure::{Atoms, CStructure, FStructure, TreeFacts};
use crate::{Error, Result};

/// Counting readings is #P-hard, so a count gives up after this many gates: under a second.
const MAX_STEPS: usize = 150_000_000;
const FACT_START: &str = "\ncf(1,";
const FACT_END: &str = "),";

/// One reading of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Its tokens in the order of its tree. Without a tree, the term's own sentence.
    pub string: String,
    /// A term with this reading alone.
    pub term: String,
    /// The names of its choices, such as `A2 B1`. Empty if the term has no choices.
    pub choices: String,
    /// Whether the term has `select` marks and this reading agrees with all of them.
    pub selected: bool,
}

/// Every reading of an XLE term, packed or not.
///
/// The readings are counted and measured first, and too many or too large ones are refused.
pub fn readings(text: &str) -> Result<Vec<Reading>> {
    MeasuredTerm::read(text)?.unpack()
}

/// A term that is within the limits, and not yet unpacked.
pub(crate) struct MeasuredTerm<'a> {
    term: PackedTerm<'a>,
    order: Vec<Context>,
    pub(crate) count: usize,
    /// Of all its readings.
    pub(crate) bytes: usize,
}

impl<'a> MeasuredTerm<'a> {
    pub(crate) fn read(text: &'a str) -> Result<Self> {
        memory::check_for_text(text.len())?;
        let term = PackedTerm::read(text)?;
        let order = term.contexts.order()?;
        let count = term.count(&order)?;
        let bytes = term.unpacked_bytes(&order, count)?;
        Ok(Self { term, order, count, bytes })
    }

    pub(crate) fn unpack(self) -> Result<Vec<Reading>> {
        let Self { term, order, count, bytes } = self;
        // The measure leaves out each reading's own sentence, and the allocator's overhead.
        memory::check_available(2 * bytes)?;
        let (mut atoms, mut facts, mut tree) = Default::default();
        let mut odometer = Odometer::new(&term.contexts.gates, &order);
        let mut readings = Vec::with_capacity(count);
        while odometer.advance() {
            let choices = term.choices(&odometer).collect::<Vec<_>>().join(" ");
            term.build_tree(&odometer, &mut atoms, &mut facts, &mut tree).map_err(|error| {
                let error = error.at_offset(term.tree_offset);
                if choices.is_empty() {
                    error
                } else {
                    error.with_remedy(format!("see reading {choices}"))
                }
            })?;
            readings.push(Reading {
                string: sentence(&tree, &atoms).unwrap_or_else(|| term.sentence.to_string()),
                term: term.write(&odometer),
                choices,
                selected: term.contexts.selection.is_some_and(|context| odometer.holds(context)),
            });
        }
        Ok(readings)
    }
}

struct Fact<'a> {
    context: Context,
    text: &'a str,
}

struct PackedTerm<'a> {
    sentence: Cow<'a, str>,
    /// What every unpacked term starts with.
    head: String,
    contexts: Contexts<'a>,
    constraints: Vec<Fact<'a>>,
    tree_facts: Vec<Fact<'a>>,
    tree_offset: usize,
}

impl<'a> PackedTerm<'a> {
    fn read(text: &'a str) -> Result<Self> {
        let mut cursor = open_term(text)?;
        let (start, sentence) = (cursor.offset(), cursor.atom()?);
        let (quoted, mut properties) = (cursor.since(start), Vec::new());
        cursor.expect(",")?;
        cursor.list(|cursor| cursor.skip_term().map(|property| properties.push(property)))?;
        let head = format!("fstructure({quoted},\n[{}],\n[],\n[],\n", properties.join(","));

        let mut contexts = Contexts::new();
        for _choices_and_equivalences in 0..2 {
            cursor.expect(",")?;
            cursor.list(|cursor| contexts.read_declaration(cursor))?;
        }

        // The structures are thrown away: reading them puts each error at its place in `text`.
        let (mut atoms, mut facts) = (Atoms::default(), TreeFacts::default());
        let mut graph = Constraints { atoms: &mut atoms, graph: &mut FStructure::default() };
        cursor.expect(",")?;
        let constraints = read_facts(&mut cursor, &mut contexts, |cursor| graph.read(cursor))?;
        cursor.expect(",")?;
        let tree_offset = cursor.offset();
        let tree_facts = read_facts(&mut cursor, &mut contexts, |it| {
            read_tree_fact(it, &mut atoms, &mut facts)
        })?;
        close_term(&mut cursor)?;
        Ok(Self { sentence, head, contexts, constraints, tree_facts, tree_offset })
    }

    fn count(&self, order: &[Context]) -> Result<usize> {
        let gates = &self.contexts.gates;
        let last_choice = order.iter().rposition(|&it| matches!(gates[it], Gate::Choice { .. }));
        let mut odometer = Odometer::new(gates, &order[..=last_choice.unwrap_or(0)]);
        let mut count = 0;
        while odometer.advance() {
            count += 1;
            if count > MAX_CANDIDATES {
                let cause =
                    format!("the term has more readings than the limit of {MAX_CANDIDATES}");
                return Err(Error::limit(cause));
            }
            if odometer.steps > MAX_STEPS {
                return Err(too_intricate(count));
            }
        }
        Ok(count)
    }

    fn unpacked_bytes(&self, order: &[Context], count: usize) -> Result<usize> {
        let steps = order.len() + self.constraints.len() + self.tree_facts.len();
        if count.saturating_mul(steps) > MAX_STEPS {
            return Err(too_intricate(count));
        }
        let mut odometer = Odometer::new(&self.contexts.gates, order);
        let mut bytes = 0;
        while odometer.advance() {
            let names: usize = self.choices(&odometer).map(|name| name.len() + 1).sum();
            bytes += size_of::<Reading>() + self.sentence.len() + names + self.length(&odometer);
            if bytes > MAX_UNPACKED_BYTES {
                return Err(too_large(count, "readings"));
            }
        }
        Ok(bytes)
    }

    fn choices(&self, reading: &Odometer<'_>) -> impl Iterator<Item = &str> {
        self.contexts.alternatives.iter().filter(|it| reading.holds(it.1)).map(|it| &*it.0)
    }

    /// At least the length of what [`Self::write`] gives.
    fn length(&self, reading: &Odometer<'_>) -> usize {
        let facts = holding(&self.constraints, reading).chain(holding(&self.tree_facts, reading));
        let frame = self.head.len() + "[],\n[]).\n".len();
        frame + facts.map(|fact| FACT_START.len() + fact.len() + FACT_END.len()).sum::<usize>()
    }

    fn write(&self, reading: &Odometer<'_>) -> String {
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

    fn build_tree(
        &self,
        reading: &Odometer<'_>,
        atoms: &mut Atoms,
        facts: &mut TreeFacts,
        tree: &mut CStructure,
    ) -> Result<()> {
        facts.clear();
        for fact in holding(&self.tree_facts, reading) {
            read_tree_fact(&mut Cursor::new(fact)?, atoms, facts)?;
        }
        tree.build(facts, atoms)
    }
}

fn read_facts<'a>(
    cursor: &mut Cursor<'a>,
    contexts: &mut Contexts<'a>,
    mut check: impl FnMut(&mut Cursor<'a>) -> Result<()>,
) -> Result<Vec<Fact<'a>>> {
    let mut facts = Vec::new();
    cursor.list(|cursor| {
        let context = open_fact(cursor, |cursor| contexts.read(cursor))?.unwrap_or(ALWAYS);
        let mut start = cursor.clone();
        check(cursor)?;
        facts.push(Fact { context, text: start.skip_term()? });
        cursor.expect(")")
    })?;
    Ok(facts)
}

fn holding<'a>(facts: &[Fact<'a>], reading: &Odometer<'_>) -> impl Iterator<Item = &'a str> {
    facts.iter().filter(|fact| reading.holds(fact.context)).map(|fact| fact.text)
}

fn too_intricate(count: usize) -> Error {
    Error::limit(format!(
        "the term has at least {count} readings, which is over the limit for a term of its size \
         (a small one may have {MAX_CANDIDATES})"
    ))
}
