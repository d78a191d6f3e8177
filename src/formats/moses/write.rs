//! Writes a ranked item for the next step of a translation pipeline.

use std::io::Write;

use super::fields::{Fields, SEPARATOR};
use super::scores::spell_like;
use super::totals::{Evidence, Totals};
use crate::data::Item;
use crate::{Error, Result};

const FEATURE_NAME: &str = "realrank";

/// Writes the n-best list's own lines for the candidates in `order`.
pub fn write_reordered(out: &mut dyn Write, item: &Item, order: &[usize]) -> Result<()> {
    let lines = source_lines(item)?;
    let ending = statement_of_totals(item, order)?;
    order.iter().try_for_each(|&index| Ok(writeln!(out, "{}{ending}", lines[index])?))
}

/// Writes the n-best list's lines in their own order, each with its score as one more feature.
pub fn write_with_feature(out: &mut dyn Write, item: &Item, scores: &[f64]) -> Result<()> {
    let lines = source_lines(item)?;
    let ending = statement_of_totals(item, &Vec::from_iter(0..lines.len()))?;
    let name = unused_name(item);
    for (line, &score) in lines.iter().zip(scores) {
        writeln!(out, "{}{ending}", with_score(line, &name, score)?)?;
    }
    Ok(())
}

fn source_lines(item: &Item) -> Result<&[String]> {
    if !item.is_nbest || item.source_lines.len() != item.candidates.len() {
        let cause = "only items read from an n-best list can be written as one";
        return Err(item.locate(Error::argument(cause)));
    }
    Ok(&item.source_lines)
}

/// The last field that the lines need, if in this order they would not read back as they were read.
fn statement_of_totals(item: &Item, order: &[usize]) -> Result<String> {
    let (mut written, mut totals) = (Vec::new(), Totals::Scores);
    for &index in order {
        let fields = Fields::split(&item.source_lines[index])?;
        if fields.stated_totals().is_some() {
            return Ok(String::new());
        }
        let total = fields.total()?;
        if total != item.candidates[index].base {
            totals = Totals::Costs;
        }
        written.extend(total);
    }
    let is_clear = written.len() < order.len() || Evidence::of(&written).suffices_for(totals);
    Ok(if is_clear { String::new() } else { format!(" {SEPARATOR} {}", totals.field()) })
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
        None => match fields.total {
            Some(total) => all.insert(total, format!(" {name}= {score} ")),
            None => return Ok(format!("{} {SEPARATOR} {name}= {score}", line.trim_end())),
        },
    }
    Ok(all.join(SEPARATOR))
}
