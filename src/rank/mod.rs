//! The ranker, which scores candidates with a model and language models.
//!
//! A [`Ranker`] has each input's cascade chosen in `choice`. A cascade is a first stage, which
//! scores every candidate, and perhaps a second, in which a neural model rescores the best.

#[cfg(feature = "train")]
pub(crate) mod batches;
mod builder;
mod cascade;
mod choice;
mod consensus;
mod coverage;
mod explanation;
mod first_stage;
mod forest;
mod input;
#[cfg(feature = "train")]
mod item_ranker;
mod options;
mod per_word;
mod ranker;
mod ranking;
mod required;
mod search;
pub(crate) mod second_stage;
pub(crate) mod shortlist;
pub mod starter;
mod warnings;

pub use builder::RankerBuilder;
pub use explanation::{Contribution, Explanation};
pub use input::{Input, Wanted};
#[cfg(feature = "train")]
pub use item_ranker::ItemRanker;
pub use options::{RANKER_OPTIONS, RankerOption};
pub use ranker::Ranker;
pub use ranking::{Exactness, Ranking};
pub use search::{ScoredTree, Search};
pub use warnings::WarningLog;
