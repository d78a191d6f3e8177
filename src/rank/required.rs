//! The numbers that every training candidate had, and that a model's weights therefore rely on.

use rustc_hash::FxHashMap;

use crate::base::Stop;
use crate::model::{BaseScore, Settings};
use crate::{Candidate, Error, Result};

pub(super) struct Required {
    base: bool,
    /// The caller's features, numbered from 0.
    features: FxHashMap<String, usize>,
}

impl Required {
    pub(super) fn of(settings: &Settings) -> Self {
        let mut features = FxHashMap::default();
        for name in &settings.required_features {
            let next_number = features.len();
            features.entry(name.clone()).or_insert(next_number);
        }
        Self { base: settings.base == BaseScore::Required, features }
    }

    pub(super) fn check(&self, candidates: &[Candidate<'_>], stop: &Stop) -> Result<()> {
        if !self.base && self.features.is_empty() {
            return Ok(());
        }
        let mut is_present = vec![false; self.features.len()];
        for (index, candidate) in candidates.iter().enumerate() {
            stop.check_at(index)?;
            if self.base && candidate.base.is_none() {
                return Err(missing("the base score").in_candidate(index));
            }
            is_present.fill(false);
            for feature in candidate.features {
                if let Some(&number) = self.features.get(&*feature.name) {
                    is_present[number] = true;
                }
            }
            if let Some(absent) = is_present.iter().position(|is_present| !is_present) {
                let named = self.features.iter().find(|&(_, &number)| number == absent);
                let name = named.map_or("", |(name, _)| name);
                return Err(missing(&format!("the feature {name:?}")).in_candidate(index));
            }
        }
        Ok(())
    }
}

fn missing(what: &str) -> Error {
    Error::mismatch(format!(
        "{what} is missing, and every candidate had it when the model was trained"
    ))
}
