//! Plain text: the best sentence or meaning of each item.

use std::io::Write;

use crate::data::Item;
use crate::{Error, Result};

/// Writes the string of the first candidate in `order` on one line, or else an empty line.
pub fn write_best(out: &mut dyn Write, item: &Item, order: &[usize]) -> Result<()> {
    let Some(&best) = order.first() else { return Ok(writeln!(out)?) };
    let missing = || item.locate(Error::argument("it has no string to write").in_candidate(best));
    let sentence = item.candidates[best].printed().ok_or_else(missing)?;
    Ok(writeln!(out, "{}", sentence.replace(['\n', '\r'], " "))?)
}

/// Writes the MRS of the first candidate in `order` on one line, or else one without relations,
/// since ACE would skip an empty line and answer the wrong input from then on.
pub fn write_best_mrs(out: &mut dyn Write, item: &Item, order: &[usize]) -> Result<()> {
    let Some(&best) = order.first() else {
        return Ok(writeln!(out, "[ LTOP: h0 INDEX: e2 RELS: < > HCONS: < > ]")?);
    };
    let missing = || {
        let error = Error::argument("it has no MRS to write").in_candidate(best);
        item.locate(error.with_remedy("rank a parser's readings as a list, not as a forest"))
    };
    let mrs = item.candidates[best].mrs.as_ref().ok_or_else(missing)?;
    Ok(writeln!(out, "{}", mrs.replace(['\n', '\r'], " "))?)
}
