//! Empty lines at the end of a generator's output, where they are known to be no inputs.

use std::ops::Range;

use crate::Result;
use crate::data::Item;

/// What a reader came to next.
pub(super) enum Found {
    Item(Box<Item>),
    /// An empty line that is an input without results only if more input follows.
    Doubtful,
}

/// The items of `next`, which numbers all that it finds from 1, without the doubtful ones at the end.
pub(super) fn without_last_doubtful(
    mut next: impl FnMut() -> Result<Option<Found>> + Send,
) -> impl Iterator<Item = Result<Item>> + Send {
    let mut held: Range<u64> = 1..1;
    let mut certain: Option<Item> = None;
    std::iter::from_fn(move || {
        while certain.is_none() {
            match next() {
                Ok(Some(Found::Doubtful)) => held.end += 1,
                Ok(Some(Found::Item(item))) => certain = Some(*item),
                Ok(None) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        if let Some(number) = held.next() {
            let file = certain.as_ref().and_then(|next| next.file.clone());
            return Some(Ok(Item { id: number.into(), file, ..Item::default() }));
        }
        held = held.end + 1..held.end + 1;
        certain.take().map(Ok)
    })
}
