//! Gold among the parses of one sentence, which only their trees tell apart.

use super::udf;
use crate::data::{Item, ItemCandidate};
use crate::{Result, Stop};

/// How ACE and the LKB show that a word has no place in an input.
const SIGNS_OF_GENERATION: [&str; 2] = [" -1 \"", " -1 -1"];

/// Whether the candidates are derivations of one and the same string, and no generator's.
pub(crate) fn are_parses(item: &Item) -> bool {
    let Some(first) = item.candidates.first() else { return false };
    let trees = || item.candidates.iter().map(ItemCandidate::derivation);
    // A profile's reader gives a generator's items a meaning, and only a parser's keep their MRS.
    let is_known = item.source_key.is_some() || first.mrs.is_some();
    let looks_parsed = || {
        let is_generated = |tree: &str| SIGNS_OF_GENERATION.iter().any(|sign| tree.contains(sign));
        first.string.iter().zip(item.references.first()).all(|(string, input)| string == input)
            && !trees().flatten().any(is_generated)
    };
    item.meaning.is_none()
        && item.candidates.iter().all(|candidate| candidate.string == first.string)
        && trees().all(|tree| tree.is_some())
        && (is_known || looks_parsed())
}

/// Makes gold the candidates with the rules and entries of the reference derivation, if there is one.
pub(crate) fn mark_reference_tree(item: &mut Item, stop: &Stop) -> Result<()> {
    let Some(reference) = &item.reference_derivation else { return Ok(()) };
    let reference = shape(reference);
    let reference = reference
        .map_err(|error| item.locate(error.with_remedy("see its reference derivation")))?;
    for index in 0..item.candidates.len() {
        stop.check()?;
        let tree = item.candidates[index].derivation().map(shape).transpose();
        let tree = tree.map_err(|error| item.locate(error.in_candidate(index)))?;
        item.candidates[index].gold = tree.as_ref() == Some(&reference);
    }
    item.has_gold_marks = true;
    Ok(())
}

/// Without the words, whose case differs from one program to the next.
fn shape(derivation: &str) -> Result<Vec<(usize, String)>> {
    Ok(udf::outline(derivation)?.into_iter().map(|node| (node.depth, node.label)).collect())
}
