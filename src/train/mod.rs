//! Training: from items to a [`Model`](crate::Model), and cross-validation.
//!
//! An [`Observer`] turns each item into an event, a [`Corpus`] collects the events, and [`train`]
//! or [`validate`] fits weights to them. Results have the same bits at any number of threads.

mod columns;
mod corpus;
mod event;
mod feature_set;
mod folds;
mod grafting;
#[cfg(feature = "neural-scoring")]
pub mod neural_cache;
mod observer;
mod optimiser;
mod problem;
mod regime;
#[cfg(feature = "neural-scoring")]
mod second_stage;
mod trainer;
pub mod treebank;
mod validation;

pub use corpus::Corpus;
pub use feature_set::{FeatureSet, Host, Preset};
pub use observer::{Objective, Observed, Observer, Setup};
pub use regime::{Penalty, Regime};
#[cfg(feature = "neural-scoring")]
pub use second_stage::SecondStage;
pub use trainer::{Trained, train};
pub use validation::{Validated, validate};

#[cfg(test)]
mod tests;
