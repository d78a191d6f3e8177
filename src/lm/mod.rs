//! Language models.

#[cfg(feature = "neural-scoring")]
pub mod neural;
