//! DELPH-IN derivations: their graph, their reader, their lexicons and their templates.

pub(crate) mod graph;
#[cfg(feature = "formats")]
pub mod lexicon;
pub(crate) mod spelling;
#[cfg(feature = "formats")]
pub mod tdl;
pub(crate) mod templates;
pub mod udf;
