//! Plain text: the best sentence of each item.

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
