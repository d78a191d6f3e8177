//! Everything that a training run is told.

use std::num::NonZero;
use std::path::PathBuf;

use super::feature_set::{FeatureOptions, Preset, Sizes};
use super::fit_options::FitOptions;
use crate::base::files::Encoding;
use crate::{Error, LanguageModel, Result, Warning, scorers};

/// The options of a [`Trainer`](super::Trainer).
#[derive(Clone, Debug, Default)]
pub struct TrainingOptions {
    /// Which features to fit.
    pub features: FeatureOptions,
    /// Files of lexical types, for derivations that have no `entry@type`.
    pub lexicons: Vec<PathBuf>,
    /// The encoding of those files.
    pub encoding: Encoding,
    /// The language models, in the order of their weights.
    pub lms: Vec<TrainingLm>,
    /// Whether every string is already split into tokens by white space.
    pub tokenized: bool,
    /// Whether the candidates' base scores are ignored, in training and in ranking.
    pub ignores_base: bool,
    /// Their weight, unless it is to be fitted.
    pub base_weight: Option<f64>,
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

impl TrainingOptions {
    /// A generator that applies the model by itself has no base scores to weight.
    pub(super) fn fits_base_weight(&self) -> bool {
        self.base_weight.is_none() && self.features.generator.is_none()
    }

    /// Refuses what does not go with held-out items, unless cross-validation needs its folds.
    pub(crate) fn check_for_held_out(&self) -> Result<()> {
        if self.fit.folds.is_some() {
            return Err(Error::argument("held-out items choose the penalty in place of folds")
                .with_option_remedy("leave out {folds}"));
        }
        Ok(())
    }

    /// Refuses values that are impossible, and options that do not go together.
    pub fn check(&self) -> Result<()> {
        self.fit.penalties()?;
        if self.neural.as_ref().is_some_and(|neural| neural.folder.as_os_str().is_empty()) {
            return Err(Error::argument("there are options for a neural model, but no such model")
                .with_option_remedy("name it with {neural}"));
        }
        match self.base_weight {
            Some(weight) if !weight.is_finite() => {
                return Err(Error::argument(format!("the weight of the base scores is {weight}")));
            }
            Some(_) if self.ignores_base => {
                return Err(Error::argument("base scores that are ignored have no weight")
                    .with_option_remedy("{no-base} cannot be used with {base-weight}"));
            }
            _ => {}
        }
        let features = &self.features;
        let Sizes { grandparenting, ngram, active_edges, constituent_weight } = features.sizes;
        let beyond_generators = [
            ("lm", !self.lms.is_empty()),
            ("neural", self.neural.is_some()),
            ("features", features.preset != Preset::Default),
            ("with", !features.with.is_empty()),
            ("without", !features.without.is_empty()),
            ("by-entry", features.by_entry),
            ("grandparenting", grandparenting.is_some()),
            ("ngram", ngram.is_some()),
            ("active-edges", active_edges == Some(true)),
            ("constituent-weight", constituent_weight.is_some()),
        ];
        match beyond_generators.iter().find(|(_, is_given)| *is_given) {
            Some((name, _)) if features.generator.is_some() => {
                Err(Error::argument("a model for a generator has that generator's own features")
                    .with_option_remedy(format!("{{for}} cannot be used with {{{name}}}")))
            }
            _ => Ok(()),
        }
    }
}

/// A language model to train with.
#[derive(Clone, Debug)]
pub enum TrainingLm {
    /// A language model file or an ARPA file.
    Path(PathBuf),
    /// One that is open, with what the model will call it in messages.
    Open(LanguageModel, String),
}

impl TrainingLm {
    /// The language model and its name. `warnings` receives what was mended in its file.
    pub(super) fn open(
        &self,
        tokenized: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<(LanguageModel, String)> {
        match self {
            Self::Open(lm, name) => Ok((lm.clone(), name.clone())),
            Self::Path(path) => {
                let (lm, mended) = scorers::open_ngram(path, tokenized)?;
                warnings.extend(mended);
                Ok((lm, path.file_name().unwrap_or_default().to_string_lossy().into_owned()))
            }
        }
    }
}

/// What training makes as large as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The summed probability of each item's gold candidates.
    Likelihood,
    /// The expected sentence BLEU against each item's references.
    Bleu,
    /// The expected sentence chrF against them.
    Chrf,
}

/// A neural model that rescores the best strings.
#[derive(Clone, Debug, Default)]
pub struct NeuralOptions {
    /// What the model will call it in messages; by default, its folder.
    pub name: String,
    /// Where it is.
    pub folder: PathBuf,
    /// How many distinct strings of an item it rescores; by default 12, or 6 for an encoder.
    pub best: Option<NonZero<usize>>,
    /// At most this many items, spread evenly, are used to weight it; by default 600, or 5,000
    /// for an encoder.
    pub items: Option<NonZero<usize>>,
    /// Where its scores are kept, so that an interrupted run resumes; by default in the user's cache.
    pub cache: Option<PathBuf>,
}
