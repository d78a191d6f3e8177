//! Everything that a training run is told.

use std::num::NonZero;
use std::path::PathBuf;

use super::feature_set::FeatureOptions;
use super::fit_options::FitOptions;
use crate::base::files::Encoding;

/// The options of a [`Trainer`](super::Trainer).
#[derive(Clone, Debug, Default)]
pub struct TrainingOptions {
    /// Which features to fit.
    pub features: FeatureOptions,
    /// Files of lexical types, for derivations that have no `entry@type`.
    pub lexicons: Vec<PathBuf>,
    /// The encoding of those files.
    pub encoding: Encoding,
    /// Language model files or ARPA files.
    pub lms: Vec<PathBuf>,
    /// Whether every string is already split into tokens by white space.
    pub tokenized: bool,
    /// Whether the candidates' base scores are ignored, in training and in ranking.
    pub ignores_base: bool,
    /// By default, BLEU for translation lists and likelihood for all else.
    pub objective: Option<Objective>,
    /// Whether validation is to report BLEU whatever the objective.
    pub reports_bleu: bool,
    /// How the weights are fitted.
    pub fit: FitOptions,
    /// A second stage to add.
    pub neural: Option<NeuralOptions>,
    /// By default, one for each core. Their number changes no result.
    pub threads: Option<NonZero<usize>>,
}

/// What training makes as large as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The summed probability of each item's gold candidates.
    Likelihood,
    /// The expected sentence BLEU against each item's references.
    Bleu,
}

/// A neural model that rescores the best strings.
#[derive(Clone, Debug, Default)]
pub struct NeuralOptions {
    /// What the model will call it in messages.
    pub name: String,
    /// Where it is.
    pub folder: PathBuf,
    /// How many distinct strings of an item it rescores; 12 by default.
    pub best: Option<NonZero<usize>>,
    /// At most this many items, spread evenly, are used to weight it; 600 by default.
    pub items: Option<NonZero<usize>>,
    /// Where its scores are kept, so that an interrupted run resumes; by default in the user's cache.
    pub cache: Option<PathBuf>,
}
