//! Recognises a parser's or generator's report that it gave up before it had found everything.

use crate::base::error::excerpt;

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

/// The warning that an `error` field deserves, if it tells of a limit.
pub(super) fn warning_for_error(error: &str) -> Option<String> {
    let lower = error.to_ascii_lowercase();
    SIGNS.iter().any(|sign| lower.contains(sign)).then(|| warning(error))
}

/// The warning for a `report` of a limit.
pub(super) fn warning(report: &str) -> String {
    let report = excerpt(report.trim());
    format!("the search stopped at a limit ({report}), so the best candidate may be missing")
}
