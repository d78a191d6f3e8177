//! Models, and the ranker that scores candidates with them.

mod builder;
#[cfg(feature = "neural-scoring")]
pub(crate) mod cascade;
mod coverage;
mod explanation;
mod model;
mod pool;
mod ranker;
mod ranking;
mod settings;
#[cfg(feature = "formats")]
mod text_models;
#[cfg(feature = "formats")]
mod weights;

pub use builder::RankerBuilder;
pub use explanation::{Contribution, Explanation};
pub use model::Model;
pub use ranker::Ranker;
pub use ranking::Ranking;
#[cfg(all(feature = "train", feature = "neural-scoring"))]
pub(crate) use settings::Cascade;
#[cfg(feature = "train")]
pub(crate) use settings::{BaseScore, LmIdentity, Settings};
#[cfg(feature = "formats")]
pub use text_models::{ImportOptions, Lexicon};
