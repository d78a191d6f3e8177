//! Plain text: a candidate on each line, and a blank line after each item.

use super::limits::{check_candidate_count, check_item_bytes, check_text_bytes};
use crate::Result;
use crate::base::files::Lines;
use crate::data::{Item, ItemCandidate};

/// Reads the items. Several blank lines are as good as one, and none is needed at the end.
pub fn read_items(mut lines: Lines) -> impl Iterator<Item = Result<Item>> + Send {
    (1..).map_while(move |number| next_item(&mut lines, number).transpose())
}

fn next_item(lines: &mut Lines, number: u64) -> Result<Option<Item>> {
    let mut item = Item { id: number.into(), file: Some(lines.path().clone()), ..Item::default() };
    let mut bytes = 0;
    while let Some(line) = lines.next_line()? {
        let string = line.trim().to_owned();
        match (string.is_empty(), item.candidates.is_empty()) {
            (true, true) => continue,
            (true, false) => break,
            (false, _) => {}
        }
        bytes += string.len();
        item.line.get_or_insert(lines.number());
        check_text_bytes(string.len())
            .and_then(|()| check_item_bytes(bytes))
            .and_then(|()| check_candidate_count(item.candidates.len() + 1))
            .map_err(|error| item.locate(lines.locate(error)))?;
        item.candidates.push(ItemCandidate { string: Some(string), ..ItemCandidate::default() });
    }
    Ok((!item.candidates.is_empty()).then_some(item))
}
