//! The built-in English models.

#[cfg(feature = "starter")]
mod files;
pub(super) mod language;

#[cfg(feature = "starter")]
pub use files::{CREDIT, FILES, StarterFile};

use super::second_stage::CascadeWeights;
use crate::{LanguageModel, Model, Result};

/// Fitted to SmolLM2-135M on the starter's training items, by maximum likelihood. Each third of
/// the documents was scored by a first stage that had been trained on the other two.
pub(super) const WEIGHTS_FOR_TREES: CascadeWeights =
    CascadeWeights { neural: 0.97, lm: -0.155, margin_nats: Some(4.6) };
/// On held-out treebank items, neural weights from 1 to 3 do equally well. Strings may come from
/// anywhere, and there the neural model is the better judge.
pub(super) const WEIGHTS_FOR_STRINGS: CascadeWeights =
    CascadeWeights { neural: 2.0, lm: -0.5, margin_nats: Some(3.0) };

/// Both models were trained with the language model.
pub(super) struct Starter {
    /// For derivations of the English Resource Grammar, of 2025 or 2007.
    pub(super) of_trees: Model,
    pub(super) of_strings: Model,
    pub(super) lm: LanguageModel,
}

impl Starter {
    #[cfg(feature = "starter")]
    pub(super) fn open() -> Result<Self> {
        use crate::base::{Container, FileKind};

        Ok(Self {
            of_trees: Model::new(Container::unpack(files::TREES.packed, FileKind::Model)?)?,
            of_strings: Model::new(Container::unpack(files::STRINGS.packed, FileKind::Model)?)?,
            lm: LanguageModel::new(Container::unpack(files::LM.packed, FileKind::LanguageModel)?)?,
        })
    }

    #[cfg(not(feature = "starter"))]
    pub(super) fn open() -> Result<Self> {
        Err(crate::Error::argument("this library has no starter").with_remedy(
            "build it with the Cargo feature `starter`, or open the files that `realrank model \
             starter` writes",
        ))
    }
}
