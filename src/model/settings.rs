//! What a model needs besides its weights. A model file holds it as JSON, by these names.
//!
//! A new setting needs a default that means what files without it have always meant.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::features::Probe;
use crate::kinds::Templates;
use crate::lm::Conventions;
use crate::strings::StringTemplates;

/// All that a model file says before its sections.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Header {
    pub(crate) settings: Settings,
    /// The power of two that the weights of counts are multiples of.
    pub(crate) weight_unit: f64,
    pub(crate) rule_names: u64,
    pub(crate) lexical_entries: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) templates: Templates,
    pub(crate) string_templates: StringTemplates,
    /// The language models that it was trained with, in the order of their features.
    pub(crate) lms: Vec<TrainedLm>,
    /// Whether the training strings were split at white space only.
    pub(crate) tokenized: bool,
    pub(crate) base: BaseScore,
    /// The caller's features that every training candidate had.
    pub(crate) required_features: Vec<String>,
    pub(crate) cascade: Option<CascadeSettings>,
    pub(crate) training_items: u64,
    /// Whether its features name words by their lexical types.
    pub(crate) needs_lexical_types: bool,
}

/// A language model that a model's weights were fitted with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TrainedLm {
    pub(crate) identity: u64,
    /// What the user called it, for messages.
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) conventions: Conventions,
}

impl TrainedLm {
    #[cfg(feature = "formats")]
    pub(crate) fn new(name: &str, lm: &crate::LanguageModel) -> Self {
        Self { identity: lm.identity(), name: name.to_owned(), conventions: lm.conventions() }
    }
}

impl fmt::Display for TrainedLm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (identity {:016x})", self.name, self.identity)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BaseScore {
    #[default]
    Optional,
    /// The weights correct a base score, and mean little without it.
    Required,
    Ignored,
}

/// The second stage that a model was trained with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CascadeSettings {
    pub(crate) neural: NeuralIdentity,
    /// How many distinct strings the neural model sees, at most.
    pub(crate) best: usize,
    /// How far behind the first stage's best they may be. `None` takes the default.
    #[serde(default)]
    pub(crate) margin: Option<f64>,
    /// Whether its weight was fitted to probabilities that include the end of the sentence.
    #[serde(default)]
    pub(crate) scores_end: bool,
    /// If the neural model is an encoder, the weights of its states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) probe: Option<Probe>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NeuralIdentity {
    pub(crate) identity: u64,
    /// What the user called it, for messages.
    pub(crate) name: String,
}

impl fmt::Display for NeuralIdentity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (identity {:016x})", self.name, self.identity)
    }
}
