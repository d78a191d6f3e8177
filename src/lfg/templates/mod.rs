//! The property templates of Cahill, Forst and Rohrer (2007) for LFG, and further order features.

mod atom_counts;
mod budget;
mod c_structure;
mod catalog;
mod classes;
mod clauses;
mod dependencies;
mod emitter;
mod f_structure;
mod grammar;
#[cfg(feature = "formats")]
mod grammar_file;
mod group;
mod import;
mod order;
mod parsed_grammar;
mod phrase;
mod phrase_order;
mod phrases;
mod placement;
mod set;
mod settings;
#[cfg(test)]
mod tests;
mod walker;

pub use grammar::{LfgClass, LfgGrammar};
pub use group::LfgGroup;
pub use settings::LfgTemplates;
