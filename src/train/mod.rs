//! Training.

#[cfg(feature = "neural-scoring")]
pub mod neural_cache;
pub mod treebank;
