//! Why a candidate has its score.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Ranker;
use crate::Model;
use crate::features::{Extraction, MeasureScratch, Named, Templates};
use crate::{Candidate, Error, Result};

/// A score as a sum of contributions, or the gap between two scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The sum of the contributions, but for rounding.
    pub score: f64,
    /// The features that have a weight, largest effect first.
    pub features: Vec<Contribution>,
}

/// One feature's share of a score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The feature's name.
    pub name: String,
    /// How often it occurs, or its measure.
    pub value: f64,
    /// Its weight.
    pub weight: f64,
    /// Value times weight.
    pub contribution: f64,
}

/// Each feature's value and weight, by name.
#[derive(Default)]
struct Terms(BTreeMap<String, (f64, f64)>);

impl Terms {
    fn add(&mut self, name: String, value: f64, weight: f64) {
        self.0.entry(name).or_insert((0.0, weight)).0 += value;
    }

    fn explain(self, score: f64) -> Explanation {
        let present = self.0.into_iter().filter(|&(_, (value, _))| value != 0.0);
        let mut features: Vec<Contribution> = present
            .map(|(name, (value, weight))| Contribution {
                name,
                value,
                weight,
                contribution: value * weight,
            })
            .collect();
        features
            .sort_by(|left, right| right.contribution.abs().total_cmp(&left.contribution.abs()));
        Explanation { score, features }
    }
}

impl Explanation {
    /// Why this candidate is ahead of `other`: the features in which they differ, with this one's
    /// value less the other's.
    #[must_use]
    pub fn differences(&self, other: &Self) -> Self {
        let mut terms = Terms::default();
        for (side, sign) in [(self, 1.0), (other, -1.0)] {
            for feature in &side.features {
                terms.add(feature.name.clone(), sign * feature.value, feature.weight);
            }
        }
        terms.explain(self.score - other.score)
    }
}

impl Ranker {
    /// Explains the score that `candidates[index]` has in this list, for each of `indices`.
    pub fn explain(
        &self,
        candidates: &[Candidate<'_>],
        indices: &[usize],
    ) -> Result<Vec<Explanation>> {
        let scores = self.first_stage(candidates)?.scores;
        #[cfg(feature = "neural-scoring")]
        let steps =
            self.neural.as_ref().map(|neural| neural.steps(candidates, &scores)).transpose()?;
        let explain_one = |&index: &usize| {
            let candidate = candidates.get(index).ok_or_else(|| {
                Error::argument(format!(
                    "there is no candidate {index} in a list of {}",
                    candidates.len()
                ))
            })?;
            let terms =
                self.first_stage_terms(candidate).map_err(|error| error.in_candidate(index))?;
            #[cfg(feature = "neural-scoring")]
            if let Some(step) = steps.as_ref().map(|steps| steps[index]) {
                let mut terms = terms;
                terms.add(step.name(), step.value, step.weight);
                return Ok(terms.explain(scores[index] + step.change()));
            }
            Ok(terms.explain(scores[index]))
        };
        indices.iter().map(explain_one).collect()
    }

    fn first_stage_terms(&self, candidate: &Candidate<'_>) -> Result<Terms> {
        let alone = std::slice::from_ref(candidate);
        let mut terms = Terms::default();
        if let Some(base) = self.base_of(candidate) {
            terms.add("base".to_owned(), base, 1.0);
        }
        if let Some(model) = self.model() {
            add_structure(model, alone, &mut terms)?;
        }
        let is_lfg = matches!(self.model().map(Model::templates), Some(Templates::Lfg(_)));
        self.measurer().measure(alone, &mut MeasureScratch::default(), |_, measure, value| {
            if let Some(weight) = self.weight_of(measure) {
                terms.add(measure.name(is_lfg), value, weight);
            }
        })?;
        Ok(terms)
    }
}

fn add_structure(model: &Model, alone: &[Candidate<'_>], terms: &mut Terms) -> Result<()> {
    let type_of = |entry| model.type_of(entry);
    model.extractor().extract(alone, &type_of, &mut Extraction::<Named>::default(), |_, found| {
        let tally = &found.tally;
        for &(feature, value) in tally.stretches(0).flat_map(|stretch| &tally.counts()[stretch]) {
            if let Some(weight) = model.count_weight(feature.0) {
                let mut name = String::new();
                tally.names.spell(feature, &mut name);
                terms.add(name, value.into(), weight);
            }
        }
        Ok(())
    })
}
