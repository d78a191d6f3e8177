//! A file of templates, one a line.

use super::packing::{PackedItem, Packing};
use crate::base::files::Lines;
use crate::data::Item;
use crate::{Forest, Result};

/// Reads one item for each line. An empty line gives an item without candidates or `line`.
pub fn read_items(mut lines: Lines) -> impl Iterator<Item = Result<PackedItem>> + Send {
    (1..).map_while(move |number| next_item(&mut lines, number).transpose())
}

fn next_item(lines: &mut Lines, number: u64) -> Result<Option<PackedItem>> {
    let mut item = Item { id: number.into(), file: Some(lines.path().clone()), ..Item::default() };
    let Some(template) = lines.next_line()? else { return Ok(None) };
    if template.trim().is_empty() {
        return Ok(Some(item.into()));
    }
    let forest = Forest::from_template(template, &[]);
    item.line = Some(lines.number());
    let packing = Some(Packing::Forest(forest.map_err(|error| item.locate(error))?));
    Ok(Some(PackedItem { item, packing }))
}
