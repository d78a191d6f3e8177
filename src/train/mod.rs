//! Training: from items to a [`Model`](crate::Model), and cross-validation.
//!
//! A [`Trainer`] turns each item into an event and fits weights to the events. Results have the
//! same bits at any number of threads.

mod baseline;
mod ceiling;
mod clusters;
mod columns;
mod corpus;
mod cross_validation;
mod cross_validation_options;
mod event;
mod event_extractor;
mod experiment;
mod feature_set;
mod first_stage;
mod fit_options;
mod fitting;
mod folds;
mod named_options;
mod optimiser;
mod options;
mod part;
mod problem;
mod second_stage;
mod step;
mod trainer;
pub mod treebank;
mod validation;

pub use cross_validation_options::{CROSS_VALIDATION_OPTIONS, CrossValidationOptions};
pub use experiment::{Experiment, Grid, Row};
pub use feature_set::{FeatureOptions, Generator, Preset, Sizes, group_names};
pub use fit_options::{FitOptions, Penalty};
pub use named_options::{
    FEATURE_OPTIONS, FITTING_OPTIONS, NEURAL_OPTIONS, TEMPLATE_OPTIONS, training_options,
};
pub use options::{NeuralOptions, Objective, TrainingLm, TrainingOptions};
pub use second_stage::ScoreCache;
pub use step::Step;
pub use trainer::{Trained, Trainer};
pub use validation::Validated;

#[cfg(test)]
mod tests;
