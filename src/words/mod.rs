//! The string alone: how it is split into words.

pub(crate) mod tokenizer;
pub(crate) mod unicode;
