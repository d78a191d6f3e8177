//! Writes a ranked item for the next step of a translation pipeline.

use std::io::Write;

use super::fields::{Fields, SEPARATOR};
use super::scores::spell_like;
use crate::data::{Item, Origin};
use crate::{Error, Result};

const FEATURE_NAME: &str = "realrank";

/// What [`write_ranked`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Output {
    /// The n-best list's own lines, best first
    Reordered,
    /// The best sentence of each item, or an empty line
    Best,
    /// The n-best list in its own order, with one more score, `realrank`
    Feature,
}

/// Writes one item. `order` lists its candidates best first, and `scores` follows the input.
/// Only [`Output::Best`] suits an item that was not read from an n-best list.
pub fn write_ranked(
    out: &mut dyn Write,
    item: &Item,
    order: &[usize],
    scores: &[f64],
    mode: Output,
) -> Result<()> {
    match (mode, &item.origin) {
        (Output::Best, _) => writeln!(out, "{}", best_sentence(item, order)?)?,
        (Output::Reordered, Origin::Nbest { lines }) => {
            order.iter().try_for_each(|&index| writeln!(out, "{}", lines[index]))?;
        }
        (Output::Feature, Origin::Nbest { lines }) => {
            let name = unused_name(item);
            for (line, &score) in lines.iter().zip(scores) {
                writeln!(out, "{}", with_score(line, &name, score)?)?;
            }
        }
        _ => {
            let cause = "only items read from an n-best list can be written as one";
            return Err(item.locate(Error::argument(cause)));
        }
    }
    Ok(())
}

fn best_sentence(item: &Item, order: &[usize]) -> Result<String> {
    let Some(&best) = order.first() else { return Ok(String::new()) };
    let missing = || item.locate(Error::argument("it has no string to write").in_candidate(best));
    let sentence = item.candidates[best].string.as_ref().ok_or_else(missing)?;
    Ok(sentence.replace(['\n', '\r'], " "))
}

/// A list may already hold the score of another ranker.
fn unused_name(item: &Item) -> String {
    let features = item.candidates.first().map_or(&[][..], |first| &first.features);
    match features.iter().filter(|feature| feature.name.starts_with(FEATURE_NAME)).count() {
        0 => FEATURE_NAME.to_owned(),
        earlier => format!("{FEATURE_NAME}{}", earlier + 1),
    }
}

fn with_score(line: &str, name: &str, score: f64) -> Result<String> {
    let fields = Fields::split(line)?;
    let mut all: Vec<String> = fields.all.iter().map(|&field| field.to_owned()).collect();
    match fields.scores {
        Some(index) => {
            let (old, space) = fields.all[index].split_at(fields.all[index].trim_end().len());
            // Only cdec, which leaves out zeros, writes an empty field.
            let new = spell_like(old, name, score).unwrap_or_else(|| format!("{name}={score}"));
            all[index] = format!("{old} {new}{space}");
        }
        None => all.insert(fields.total.unwrap_or(all.len()), format!(" {name}= {score} ")),
    }
    Ok(all.join(SEPARATOR))
}
