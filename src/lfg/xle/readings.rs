//! Unpacks a term into its readings.

use super::contexts::{Context, Gate};
use super::odometer::Odometer;
use super::packed_term::PackedTerm;
use super::surface::sentence;
use crate::base::limits::{MAX_CANDIDATES, MAX_UNPACKED_BYTES};
use crate::base::memory;
use crate::lfg::packed_string::too_large;
use crate::lfg::spelling::{Orthography, without_marks};
use crate::lfg::structure::{CStructure, TreeFacts};
use crate::{Error, Result};

/// Counting readings is #P-hard, so a count gives up after this many gates: under a second.
const MAX_STEPS: usize = 150_000_000;

/// One reading of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Its tokens in the order of its tree, spelt as in print. Without a tree, the term's sentence.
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
    /// The gates of its contexts, each after its inputs.
    order: Vec<Context>,
    pub(crate) count: usize,
    /// Of all its readings.
    pub(crate) bytes: usize,
}

impl<'a> MeasuredTerm<'a> {
    pub(crate) fn read(text: &'a str) -> Result<Self> {
        let term = PackedTerm::read(text)?;
        let order = term.contexts.order()?;
        let count = count_readings(&term.contexts.gates, &order)?;
        let bytes = unpacked_bytes(&term, &order, count)?;
        Ok(Self { term, order, count, bytes })
    }

    pub(crate) fn unpack(self) -> Result<Vec<Reading>> {
        let Self { term, order, count, bytes } = self;
        // The measure leaves out each reading's own sentence, and the allocator's overhead.
        memory::check_available(2 * bytes)?;

        let orthography = Orthography::of(&term.sentence);
        let atoms = &term.trees.atoms;
        let mut facts = TreeFacts::default();
        let mut tree = CStructure::default();
        let mut odometer = Odometer::new(&term.contexts.gates, &order);
        let mut readings = memory::with_capacity(count)?;
        while odometer.advance() {
            let choices = term.choices(&odometer).collect::<Vec<_>>().join(" ");
            term.trees.select(&odometer, &mut facts);
            tree.build(&facts, atoms)
                .map_err(|error| in_reading(error.at_offset(term.tree_offset), &choices))?;
            let string = sentence(&tree, atoms, &orthography);
            readings.push(Reading {
                string: string.unwrap_or_else(|| without_marks(&term.sentence)),
                term: term.write(&odometer),
                choices,
                selected: term.contexts.selection.is_some_and(|context| odometer.holds(context)),
            });
        }
        Ok(readings)
    }
}

fn count_readings(gates: &[Gate], order: &[Context]) -> Result<usize> {
    let last_choice = order.iter().rposition(|&gate| matches!(gates[gate], Gate::Choice { .. }));
    let mut odometer = Odometer::new(gates, &order[..=last_choice.unwrap_or(0)]);
    let mut count = 0;
    while odometer.advance() {
        count += 1;
        if count > MAX_CANDIDATES {
            let cause = format!("the term has more readings than the limit of {MAX_CANDIDATES}");
            return Err(Error::limit(cause));
        }
        if odometer.steps > MAX_STEPS {
            return Err(too_intricate(count));
        }
    }
    Ok(count)
}

fn unpacked_bytes(term: &PackedTerm<'_>, order: &[Context], count: usize) -> Result<usize> {
    if count.saturating_mul(order.len() + term.fact_count()) > MAX_STEPS {
        return Err(too_intricate(count));
    }
    let mut odometer = Odometer::new(&term.contexts.gates, order);
    let mut bytes = 0;
    while odometer.advance() {
        let names: usize = term.choices(&odometer).map(|name| name.len() + 1).sum();
        bytes += size_of::<Reading>() + term.sentence.len() + names + term.length(&odometer);
        if bytes > MAX_UNPACKED_BYTES {
            return Err(too_large(count, "readings"));
        }
    }
    Ok(bytes)
}

fn in_reading(error: Error, choices: &str) -> Error {
    if choices.is_empty() { error } else { error.with_remedy(format!("see reading {choices}")) }
}

fn too_intricate(count: usize) -> Error {
    Error::limit(format!(
        "the term has at least {count} readings, which is over the limit for a term of its size \
         (a small one may have {MAX_CANDIDATES})"
    ))
}
