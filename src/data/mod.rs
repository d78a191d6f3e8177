//! What is ranked: candidates, and the items that hold them.

mod candidate;
#[cfg(feature = "formats")]
pub(crate) mod gold;
#[cfg(feature = "formats")]
mod item;
mod structure;
#[cfg(feature = "formats")]
mod wording;

pub use candidate::{Candidate, NamedValue};
#[cfg(feature = "formats")]
pub use item::*;
pub use structure::{Structure, StructureKind, TreeNode};
