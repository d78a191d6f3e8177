//! A packed forest, and the trees that it stands for.

mod nodes;
#[cfg(feature = "train")]
mod sampling;
#[cfg(feature = "train")]
mod sentences;
mod spelling;
mod template;
mod trees;

pub use nodes::{Alternative, Forest, ForestWord};
pub(crate) use spelling::{Joints, TextSpan};
pub(crate) use trees::{Choice, TreeWriter};
pub use trees::{ForestTree, Subtree};
