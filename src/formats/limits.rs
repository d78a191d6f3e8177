//! The [`limits`](crate::limits) as readers apply them, before an item takes all the memory.

use crate::base::limits::{MAX_CANDIDATES, MAX_ITEM_BYTES, MAX_STRUCTURE_BYTES};
use crate::data::{Item, ItemCandidate};
use crate::{Error, Result, StructureKind};

/// Refuses a text that is too long, and a candidate with nothing to rank.
/// Each reader has counted the candidates as they came.
pub(super) fn check_texts(item: &Item) -> Result<()> {
    for original in item.references.iter().chain(&item.reference_derivation) {
        check_text_bytes(original.len())?;
    }
    for (index, candidate) in item.candidates.iter().enumerate() {
        check_candidate(candidate).map_err(|error| error.in_candidate(index))?;
    }
    Ok(())
}

fn check_candidate(candidate: &ItemCandidate) -> Result<()> {
    let structure = candidate.structure.as_ref().map(|structure| &structure.text);
    if candidate.string.is_none() && structure.is_none() {
        let kinds: Vec<_> = StructureKind::ALL.iter().map(|kind| kind.name()).collect();
        let kinds = kinds.join(r#"" or ""#);
        return Err(Error::syntax(format!(r#"it has no "string", "{kinds}""#)));
    }
    candidate.string.iter().chain(structure).try_for_each(|text| check_text_bytes(text.len()))
}

pub(super) fn check_candidate_count(count: usize) -> Result<()> {
    if count > MAX_CANDIDATES {
        let cause = format!("the list is longer than the limit of {MAX_CANDIDATES} candidates");
        return Err(Error::limit(cause));
    }
    Ok(())
}

pub(super) fn check_text_bytes(length: usize) -> Result<()> {
    check_bytes("its text", length, MAX_STRUCTURE_BYTES)
}

pub(super) fn check_item_bytes(length: usize) -> Result<()> {
    check_bytes("the item", length, MAX_ITEM_BYTES)
}

fn check_bytes(what: &str, length: usize, limit: usize) -> Result<()> {
    if length > limit {
        return Err(Error::limit(format!(
            "{what} is longer than the limit of {} MiB",
            limit >> 20
        )));
    }
    Ok(())
}
