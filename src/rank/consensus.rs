//! Consensus as a part of the first stage: the one score that depends on the rest of the list.

use crate::base::Stop;
use crate::consensus::expected_chrf;
use crate::features::NumericFeature;
use crate::{Candidate, Error, Model, Result};

/// What the user has said of consensus.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ConsensusOptions {
    pub(super) is_asked_for: bool,
    /// Asks for it too, and overrules the model.
    pub(super) weight: Option<f64>,
}

impl ConsensusOptions {
    pub(super) fn is_on(self) -> bool {
        self.is_asked_for || self.weight.is_some()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Consensus {
    pub(super) weight: f64,
    /// Without a model, base scores weight the votes in place of being added. With one, the votes
    /// are equal, as they were in training.
    pub(super) base_weight_in_votes: Option<f64>,
}

impl Consensus {
    pub(super) fn new(
        options: ConsensusOptions,
        model: Option<&Model>,
        base_weight: f64,
    ) -> Result<Option<Self>> {
        let trained = model.and_then(|model| model.numeric_weight(NumericFeature::Consensus));
        let weight = match options.weight.or(trained) {
            Some(weight) if !weight.is_finite() => {
                return Err(Error::argument(format!("the weight of consensus is {weight}")));
            }
            Some(0.0) => return Ok(None),
            Some(weight) => weight,
            None if !options.is_asked_for => return Ok(None),
            None if model.is_none() => 1.0,
            None => {
                return Err(Error::mismatch("the model has no weight for consensus")
                    .with_option_remedy("give one with {consensus-weight}, or train with it"));
            }
        };
        Ok(Some(Self { weight, base_weight_in_votes: model.is_none().then_some(base_weight) }))
    }

    pub(super) fn values(self, list: &[Candidate<'_>], stop: &Stop) -> Result<Vec<f64>> {
        expected_chrf(list, self.base_weight_in_votes.unwrap_or(0.0), stop)
    }
}
