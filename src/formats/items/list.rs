//! Items that a host gives from memory.

use crate::data::{Item, ItemId};
use crate::formats::jsonl;
use crate::formats::limits::{check_item_bytes, check_texts};
use crate::formats::packing::PackedItem;
use crate::{Error, Result};

/// Items that have passed the checks of a file's. Each knows its index, which is its default id.
#[derive(Default)]
pub(crate) struct ItemList {
    pub(crate) items: Vec<PackedItem>,
    /// Each doubt with the index of the first item that raised it.
    doubts: Vec<(usize, String)>,
    has_doubtful_forest: bool,
}

/// More would be no help.
const MAX_DOUBTS: usize = 32;

impl ItemList {
    pub(crate) fn push(&mut self, mut item: Item) -> Result<()> {
        let index = self.items.len();
        (item.id, item.index) = (ItemId::from(index as u64), Some(index));
        let checked = check_texts(&item).and_then(|()| jsonl::add_missing_strings(&mut item));
        checked.map_err(|error| item.locate(error))?;
        self.items.push(item.into());
        Ok(())
    }

    /// Adds an object of JSON Lines.
    pub(crate) fn push_json(&mut self, text: &str) -> Result<()> {
        let index = self.items.len();
        let parsed =
            check_item_bytes(text.len()).and_then(|()| jsonl::parse_line(text, index as u64, true));
        let (mut read, misspellings) = parsed.map_err(|error| error.at_item_index(index))?;
        read.item.index = Some(index);
        for doubt in misspellings.iter().map(|misspelling| misspelling.describe()) {
            if self.doubts.len() < MAX_DOUBTS && self.doubts.iter().all(|(_, it)| *it != doubt) {
                self.doubts.push((index, doubt));
            }
        }
        if !self.has_doubtful_forest
            && let Some(doubt) = read.forest_warning()
        {
            self.has_doubtful_forest = true;
            self.doubts.push((index, doubt));
        }
        self.items.push(read);
        Ok(())
    }

    /// What was doubtful in the items, each with its place.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = String> {
        let located =
            |(index, doubt): &(usize, String)| self.items[*index].item.locate(Error::syntax(doubt));
        self.doubts.iter().map(located).map(|doubt| doubt.to_string())
    }
}
