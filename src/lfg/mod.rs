//! XLE's c- and f-structures: their reader, their templates and their dependency triples.

pub mod packed_string;
pub(crate) mod structure;
pub(crate) mod templates;
pub mod xle;
