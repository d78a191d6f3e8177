//! The ranker, which scores candidates with a model and language models.

mod builder;
#[cfg(feature = "neural-scoring")]
pub(crate) mod cascade;
pub(crate) mod coverage;
mod explanation;
mod ranker;
mod ranking;

pub use builder::RankerBuilder;
pub use explanation::{Contribution, Explanation};
pub use ranker::Ranker;
pub use ranking::Ranking;
