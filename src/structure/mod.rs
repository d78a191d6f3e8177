//! What a candidate is: a string, and a derivation or an LFG analysis.

mod candidate;
pub(crate) mod derivation;
pub(crate) mod lfg;
pub(crate) mod spelling;

pub use candidate::{Candidate, NamedValue, Structure, TreeNode};
