//! What is ranked: candidates, forests, and the items that hold them.

mod candidate;
pub(crate) mod forest;
#[cfg(feature = "formats")]
pub(crate) mod gold;
#[cfg(feature = "formats")]
mod item;
pub(crate) mod print;
#[cfg(feature = "train")]
mod sentences;
mod structure;
#[cfg(feature = "formats")]
mod wording;

pub(crate) use candidate::rules_out;
pub use candidate::{Candidate, NamedValue};
pub use forest::{Alternative, Forest, ForestTree, ForestWord, Subtree};
#[cfg(feature = "formats")]
pub use item::*;
#[cfg(feature = "train")]
pub(crate) use sentences::sentence_key;
pub use structure::{Structure, StructureKind, TreeNode};
