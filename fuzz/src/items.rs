//! What holds for items from any format.

use realrank::Result;
use realrank::data::Item;
use realrank::formats::jsonl;

/// Enough to reach every state of a reader. A gap in an n-best list's ids gives thousands.
const MAX_ITEMS: usize = 50;

/// An error names its file, and an item survives conversion to JSON Lines. Returns the items.
pub fn check(items: impl Iterator<Item = Result<Item>>) -> Vec<Item> {
    let read = |item: Result<Item>| {
        item.map_err(|error| assert!(error.to_string().contains("input"), "{error}")).ok()
    };
    items.take(MAX_ITEMS).map_while(read).inspect(check_conversion).collect()
}

fn check_conversion(item: &Item) {
    let mut line = Vec::new();
    jsonl::write_item(item, &mut line).unwrap();
    let again = jsonl::parse_item(str::from_utf8(&line).unwrap(), 0).unwrap();
    assert_eq!((&again.id, &again.candidates), (&item.id, &item.candidates));
}
