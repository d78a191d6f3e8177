//! Puts a ranker together, and refuses parts that do not belong together.

use super::Ranker;
#[cfg(feature = "neural-scoring")]
use super::cascade::NeuralStage;
use crate::lm::LanguageModel;
use crate::model::{LmIdentity, Model};
#[cfg(feature = "neural-scoring")]
use crate::neural::NeuralModel;
use crate::{Error, Result};

/// The parts of a [`Ranker`]: a model, language models, or both.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RankerBuilder {
    pub(super) model: Option<Model>,
    lms: Vec<LanguageModel>,
    lm_weight: Option<f64>,
    tokenized: bool,
    #[cfg(feature = "neural-scoring")]
    pub(super) neural: Option<NeuralModel>,
    #[cfg(feature = "neural-scoring")]
    pub(super) neural_weight: Option<f64>,
    #[cfg(feature = "neural-scoring")]
    pub(super) neural_best: Option<usize>,
}

impl RankerBuilder {
    /// Sets the log-linear model.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Adds a language model. Those that the model was trained with may come in any order.
    pub fn lm(mut self, lm: LanguageModel) -> Self {
        self.lms.push(lm);
        self
    }

    /// Weights the natural-log probability from each language model that the model was not trained
    /// with. Such a language model needs it; without a model it is 1.
    pub fn lm_weight(self, weight: f64) -> Self {
        Self { lm_weight: Some(weight), ..self }
    }

    /// Splits strings at white space only, rather than as each language model's file says.
    pub fn tokenized(self, tokenized: bool) -> Self {
        Self { tokenized, ..self }
    }

    /// Sets the neural model, which rescores the best strings.
    #[cfg(feature = "neural-scoring")]
    pub fn neural(self, neural: NeuralModel) -> Self {
        Self { neural: Some(neural), ..self }
    }

    /// Weights the neural model's natural-log probability, in place of the trained weight or 1.
    #[cfg(feature = "neural-scoring")]
    pub fn neural_weight(self, weight: f64) -> Self {
        Self { neural_weight: Some(weight), ..self }
    }

    /// Sets how many distinct strings the neural model sees, in place of the trained number.
    /// Untrained, it is 12 with a model and all without one.
    #[cfg(feature = "neural-scoring")]
    pub fn neural_best(self, strings: usize) -> Self {
        Self { neural_best: Some(strings), ..self }
    }

    /// Fails if a language model is missing, left over or not the one from training.
    pub fn build(self) -> Result<Ranker> {
        let settings = self.model.as_ref().map(Model::settings);
        #[cfg(feature = "neural-scoring")]
        let neural = NeuralStage::new(&self)?;
        #[cfg(feature = "neural-scoring")]
        let has_neural = neural.is_some();
        #[cfg(not(feature = "neural-scoring"))]
        let has_neural = false;
        if let Some(cascade) =
            settings.and_then(|settings| settings.cascade.as_ref()).filter(|_| !has_neural)
        {
            return Err(Error::mismatch(format!(
                "the model was trained with the neural model {}, which is missing; give it with --neural",
                cascade.neural
            )));
        }
        if self.model.is_none() && self.lms.is_empty() && !has_neural {
            return Err(Error::argument("a ranker needs a model, a language model or both"));
        }
        let trained = settings.map_or(&[][..], |settings| &settings.lms);
        let lms = in_trained_order(self.lms, trained)?;
        let added_lm_weight = match (self.lm_weight, lms.len() > trained.len()) {
            (Some(weight), _) if !weight.is_finite() => {
                return Err(Error::argument(format!("the language model's weight is {weight}")));
            }
            (Some(_), false) => {
                return Err(Error::argument(
                    "--lm-weight is for a language model that the model was not trained with, and \
                     there is none",
                ));
            }
            (None, true) if self.model.is_some() => {
                return Err(Error::mismatch(
                    "the model was not trained with this language model; give it a weight with \
                     --lm-weight, or train with --lm",
                ));
            }
            (weight, _) => weight.unwrap_or(1.0),
        };
        Ok(Ranker {
            tokenized: self.tokenized || settings.is_some_and(|settings| settings.tokenized),
            trained_lms: trained.len(),
            lms,
            added_lm_weight,
            model: self.model,
            #[cfg(feature = "neural-scoring")]
            neural,
            scratch: std::sync::Arc::new(crate::base::Pool::new()),
        })
    }
}

/// The language models from training, in its order, and then the others.
fn in_trained_order(
    mut given: Vec<LanguageModel>,
    trained: &[LmIdentity],
) -> Result<Vec<LanguageModel>> {
    let mut ordered = Vec::new();
    for wanted in trained {
        let Some(place) = given.iter().position(|lm| lm.identity() == wanted.identity) else {
            let problem = match given.first() {
                None => "which is missing; give it with --lm".to_owned(),
                Some(other) => {
                    format!("but was given another (identity {:016x})", other.identity())
                }
            };
            let cause =
                format!("the model was trained with the language model {wanted}, {problem}");
            return Err(Error::mismatch(cause));
        };
        ordered.push(given.remove(place));
    }
    ordered.append(&mut given);
    Ok(ordered)
}
