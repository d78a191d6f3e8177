//! Models, and the ranker that scores candidates with them.

mod builder;
#[cfg(feature = "neural-scoring")]
pub(crate) mod cascade;
mod coverage;
mod explanation;
#[cfg(feature = "formats")]
mod export;
#[cfg(feature = "formats")]
mod import;
mod model;
mod ranker;
mod ranking;
mod settings;
#[cfg(feature = "formats")]
mod weights;

pub use builder::RankerBuilder;
pub use explanation::{Contribution, Explanation};
#[cfg(feature = "formats")]
pub use import::{ImportOptions, Lexicon};
pub use model::Model;
pub use ranker::Ranker;
pub use ranking::Ranking;
#[cfg(all(feature = "train", feature = "neural-scoring"))]
pub(crate) use settings::Cascade;
#[cfg(feature = "train")]
pub(crate) use settings::{BaseScore, LmIdentity, Settings};
