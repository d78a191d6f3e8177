//! Recognises a parser's or generator's report that it gave up before it had found everything.

use super::Warnings;
use crate::Error;
use crate::base::error::excerpt;
use crate::data::Item;

/// From the `error` fields of ACE, PET and the LKB.
const SIGNS: [&str; 12] = [
    "timeout",
    "timed out",
    "out of time",
    "time limit",
    "out of ram",
    "out of memory",
    "ram limit",
    "memory limit",
    "edge limit",
    "limit exhausted",
    "runaway rule",
    "too many words",
];

/// Whether an `error` field tells of a limit.
pub(super) fn is_reported_by(error: &str) -> bool {
    let lower = error.to_ascii_lowercase();
    SIGNS.iter().any(|sign| lower.contains(sign))
}

/// Marks an item for which there is this `report` of a limit. Only the first gets a warning.
pub(super) fn mark(item: &mut Item, report: &str, warnings: &Warnings) {
    item.is_incomplete = true;
    let message = format!(
        "the search stopped at a limit ({}), so the best candidate may be missing; this item and \
         any later such ones are marked as not complete",
        excerpt(report.trim())
    );
    warnings.once_about_item(item, "search limits", &message);
}

/// The error for results that ACE found, and kept to itself.
pub(super) fn withheld_results(found: i64, given: usize) -> Error {
    Error::mismatch(format!(
        "ACE found {found} results but gave {given}, since under --tsdb-stdout its generator \
         applies -n to the whole run"
    ))
    .with_remedy("generate again without -n, or with `realrank treebank generate`")
}
