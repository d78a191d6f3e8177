//! XLE's c- and f-structures: their reader, their templates and their dependency triples.

pub mod packed_string;
mod spelling;
mod structure;
pub(crate) mod templates;
pub mod xle;
