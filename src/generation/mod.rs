//! Makes a generation treebank by running the user's ACE.

mod ace;
mod coverage;
mod inputs;
mod journal;
mod options;
mod outcome;
mod process;

pub(crate) use ace::Ace;
pub(crate) use coverage::Coverage;
pub(crate) use inputs::{Input, read_inputs};
pub(crate) use journal::Journal;
pub use options::{GENERATION_OPTIONS, GenerationOptions};
