//! A file of XLE's packed strings.

use super::packing::{PackedItem, Packing};
use crate::Result;
use crate::base::files::Lines;
use crate::base::limits::MAX_STRUCTURE_BYTES;
use crate::data::Item;
use crate::lfg::packed_string::too_long;

/// Reads one item for each line, and for the lines after it while a brace is open.
/// An empty line gives an item without candidates or `line`.
pub fn read_items(mut lines: Lines) -> impl Iterator<Item = Result<PackedItem>> + Send {
    (1..).map_while(move |number| next_item(&mut lines, number).transpose())
}

fn next_item(lines: &mut Lines, number: u64) -> Result<Option<PackedItem>> {
    let Some(mut text) = lines.next_line()?.map(str::to_owned) else { return Ok(None) };
    let mut item = Item { id: number.into(), file: Some(lines.path().clone()), ..Item::default() };
    if text.trim().is_empty() {
        return Ok(Some(item.into()));
    }
    item.line = Some(lines.number());
    read_until_braces_close(lines, &mut text).map_err(|error| item.locate(error))?;
    Ok(Some(PackedItem { item, packing: Some(Packing::String(text)) }))
}

fn read_until_braces_close(lines: &mut Lines, text: &mut String) -> Result<()> {
    let opened = |line: &str| line.matches('{').count() as i64 - line.matches('}').count() as i64;
    let mut depth = opened(text);
    while depth > 0 {
        let Some(line) = lines.next_line()? else { break };
        if text.len() + line.len() > MAX_STRUCTURE_BYTES {
            return Err(too_long().with_remedy("look for a `{` that is never closed"));
        }
        depth += opened(line);
        text.extend(["\n", line]);
    }
    Ok(())
}
