//! What a model needs besides its weights. This is part of the file format.

use serde::{Deserialize, Serialize};

use crate::features::Templates;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) templates: Templates,
    /// The language models that it was trained with, in the order of their features.
    pub(crate) lms: Vec<LmIdentity>,
    /// Whether the training strings were split at white space only.
    pub(crate) tokenized: bool,
    pub(crate) base: BaseScore,
    /// The caller's features that every training candidate had.
    pub(crate) required_features: Vec<String>,
    pub(crate) cascade: Option<Cascade>,
    pub(crate) training_items: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LmIdentity {
    pub(crate) identity: u64,
    /// What the user called it, for messages.
    pub(crate) name: String,
}

impl std::fmt::Display for LmIdentity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cascade {
    pub(crate) neural: LmIdentity,
    /// How many distinct strings the neural model sees.
    pub(crate) best: usize,
}
