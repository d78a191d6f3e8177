//! Generation treebanks: marking the gold candidates, and describing the result.

mod census;
mod label;
mod stats;

pub use census::Census;
pub use label::{Labeller, MatchRule};
pub use stats::{Counts, Stats};
