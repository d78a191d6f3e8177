//! The jobs that go through items one by one: reading, labelling, converting and counting.

use std::io::Write;

use super::items::{Items, Purpose, input_warnings};
use super::monitor::Monitor;
use super::options::JobOptions;
use crate::Result;
use crate::data::Item;
use crate::formats::jsonl;
use crate::train::treebank::{LABELLING_OPTIONS, Labelling, LabellingOptions, Stats};

pub(crate) fn read(items: &Items, monitor: &Monitor) -> Result<Items> {
    let mut copies = Items::default();
    for input in items.inputs(Purpose::Copy, monitor)? {
        keep(input.unpack(monitor)?, &mut copies);
    }
    Ok(copies)
}

/// Writes the items as JSON Lines, with all their candidates.
pub fn convert(items: &Items, out: &mut dyn Write, monitor: &Monitor) -> Result<()> {
    let warnings = input_warnings(monitor);
    let mut inputs = items.inputs(Purpose::Copy, monitor)?;
    inputs.try_for_each(|input| jsonl::write_unpacked(input.read(monitor)?, out, &warnings))
}

/// Counts items, words, candidates and gold.
pub fn stats(items: &Items, monitor: &Monitor) -> Result<Stats> {
    let mut stats = Stats::default();
    for input in items.inputs(Purpose::Use, monitor)? {
        stats.add(&input.unpack(monitor)?);
    }
    Ok(stats)
}

pub(crate) fn label(given: &JobOptions, items: &Items, monitor: &Monitor) -> Result<Items> {
    let mut labelled = Items::default();
    label_each(given, items, monitor, |item| {
        keep(item, &mut labelled);
        Ok(())
    })?;
    Ok(labelled)
}

/// Marks each item's gold candidates, and gives `take` the items that are kept.
pub fn label_each(
    given: &JobOptions,
    items: &Items,
    monitor: &Monitor,
    mut take: impl FnMut(Item) -> Result<()>,
) -> Result<()> {
    let mut labelling = Labelling::new(options(given)?);
    for input in items.inputs(Purpose::Label, monitor)? {
        let mut item = input.unpack(monitor)?;
        if labelling.add(&mut item, &monitor.stop)? {
            take(item)?;
        }
    }
    labelling.finish(|note| monitor.note(note), |doubt| monitor.doubt(doubt))
}

pub(super) fn options(given: &JobOptions) -> Result<LabellingOptions> {
    given.options(LABELLING_OPTIONS, "labelling")
}

fn keep(mut item: Item, kept: &mut Items) {
    // An item of a file is best found by its line.
    item.index = item.index.map(|_| kept.count());
    kept.list.items.push(item.into());
}
