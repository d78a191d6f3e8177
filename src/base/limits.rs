//! Sizes beyond which input is refused. Each is far above real use.

use super::error::{Error, Result};

/// Candidates, readings or expansions of one item.
pub const MAX_CANDIDATES: usize = 1_000_000;
/// Bytes of one derivation, XLE term or string.
pub const MAX_STRUCTURE_BYTES: usize = 16 << 20;
/// Bytes of one item's text in JSON Lines, ACE's output or an n-best list.
/// A profile, and a list that a host hands to a ranker, have no such limit.
pub const MAX_ITEM_BYTES: usize = 256 << 20;
/// Bytes of all the readings of an item of XLE files, or all the strings of a packed string.
pub const MAX_UNPACKED_BYTES: usize = 512 << 20;
/// Bytes of all the strings and derivations of a forest that is unpacked.
pub const MAX_UNPACKED_FOREST_BYTES: usize = 2 << 30;
/// Alternatives of a forest in JSON Lines, and braces and bars of a template.
pub const MAX_FOREST_ALTERNATIVES: usize = 2_000_000;
/// Steps of one search of a forest, unless the ranker's `search-limit` says otherwise.
pub const MAX_SEARCH_STEPS: u64 = 10_000_000;
/// Bytes of a line that holds less than a whole item: enough for one structure, escaped.
pub const MAX_LINE_BYTES: usize = 4 * MAX_STRUCTURE_BYTES;
/// Levels of nesting in a structure.
pub const MAX_DEPTH: usize = 10_000;
/// Order of an n-gram, in a language model or a feature template.
pub const MAX_ORDER: usize = 10;
/// Bytes of a rule name, label or word in training, which copies it into many features' names.
pub const MAX_TRAINED_SYMBOL_BYTES: usize = 1024;

#[inline]
pub(crate) fn check_candidate_count(count: usize) -> Result<()> {
    if count > MAX_CANDIDATES {
        let cause = format!("the list is longer than the limit of {MAX_CANDIDATES} candidates");
        return Err(Error::limit(cause));
    }
    Ok(())
}

/// Checks the length of a string or structure.
#[inline]
pub(crate) fn check_text_bytes(length: usize) -> Result<()> {
    if length > MAX_STRUCTURE_BYTES {
        let limit = MAX_STRUCTURE_BYTES >> 20;
        return Err(Error::limit(format!("its text is longer than the limit of {limit} MiB")));
    }
    Ok(())
}
