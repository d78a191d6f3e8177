//! DELPH-IN derivations and bracketed trees: their graph, readers, lexicons and templates.

pub mod brackets;
pub(crate) mod graph;
mod labelling;
#[cfg(feature = "formats")]
pub mod lexicon;
#[cfg(feature = "formats")]
pub(crate) mod parses;
pub(crate) mod spelling;
#[cfg(feature = "formats")]
pub mod tdl;
pub(crate) mod templates;
pub mod udf;
