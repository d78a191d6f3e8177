//! The property templates of Cahill, Forst and Rohrer (2007) for LFG, and further order features.

mod c_structure;
mod clauses;
mod dependencies;
mod f_structure;
mod grammar;
mod order;
mod phrase_order;
mod phrases;
mod placement;
mod property;
mod scratch;
mod set;
mod tally;
mod templates;
#[cfg(test)]
mod tests;

pub use grammar::{LfgClass, LfgGrammar};
pub use templates::{LfgGroup, LfgTemplates};
