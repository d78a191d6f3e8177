//! Why a candidate has its score.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cascade::Call;
use super::first_stage::FirstStage;
use super::ranker::Ranker;
use super::ranking::{Ranking, Rescoring};
use super::second_stage::Precision;
use crate::features::NumericFeature;
use crate::model::{Chunk, EMPTY_STRING_PENALTY, RULED_OUT_PENALTY, Workspace};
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
    /// How often it occurs, or its number.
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

    fn divide_values(&mut self, divisor: f64) {
        self.0.values_mut().for_each(|(value, _)| *value /= divisor);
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
        self.explain_ranking(candidates, &self.score_list(candidates, Precision::Top(1))?, indices)
    }

    /// As [`Self::explain`], for a list that this ranker has ranked already. No neural model runs
    /// again.
    pub fn explain_ranking(
        &self,
        candidates: &[Candidate<'_>],
        ranking: &Ranking,
        indices: &[usize],
    ) -> Result<Vec<Explanation>> {
        let count = candidates.len();
        if ranking.scores.len() != count {
            return Err(Error::argument("the ranking is not that of this list"));
        }
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            let cause = format!("there is no candidate {index} in a list of {count}");
            return Err(Error::argument(cause));
        }
        let first = &self.shared.choice.cascade(ranking.starter_model).first;
        let explain = |list: &[Candidate<'_>]| first.explain(list, ranking, indices, &self.call);
        first.with_strings(candidates, &self.call.stop, explain)
    }
}

impl FirstStage {
    fn explain(
        &self,
        candidates: &[Candidate<'_>],
        ranking: &Ranking,
        indices: &[usize],
        call: &Call,
    ) -> Result<Vec<Explanation>> {
        self.check_unchanged()?;
        let chosen: Vec<Candidate<'_>> = indices.iter().map(|&index| candidates[index]).collect();
        let consensus = self.consensus.map(|it| it.values(candidates, &call.stop)).transpose()?;
        let mut explanations = Vec::new();
        let explain_chunk = |chunk: &Chunk<'_, '_, true>| {
            for place in chunk.candidates.clone() {
                let mut terms = self.terms(chunk, place);
                if self.penalises(&chosen[place]) {
                    terms.add("empty string".to_owned(), 1.0, EMPTY_STRING_PENALTY);
                }
                if chosen[place].is_ruled_out() {
                    terms.add("a score of -inf".to_owned(), 1.0, RULED_OUT_PENALTY);
                }
                terms.divide_values(ranking.divisors.of(indices[place]));
                if let Some((values, consensus)) = consensus.as_ref().zip(self.consensus) {
                    let name = self.name_of(NumericFeature::Consensus);
                    terms.add(name, values[indices[place]], consensus.weight);
                }
                match ranking.rescorings.get(indices[place]) {
                    Some(&Rescoring::Passed { neural, lm, estimated_tokens }) => {
                        terms.add(self.name_of_neural_score(), neural.value, neural.weight);
                        let name = "lm ln-prob, beside the neural model".to_owned();
                        terms.add(name, lm.value, lm.weight);
                        let name = "tokens whose neural ln-prob is an estimate".to_owned();
                        terms.add(name, estimated_tokens as f64, 0.0);
                    }
                    Some(&Rescoring::BelowTheCut { change }) if change != 0.0 => {
                        terms.add("below the cut".to_owned(), 1.0, change);
                    }
                    _ => {}
                }
                explanations.push(terms.explain(ranking.scores[indices[place]]));
            }
            Ok(())
        };
        let (Call { tokenized, stop, .. }, workspace) = (call, &mut Workspace::default());
        self.extractor.extract(
            &chosen,
            self.lexicon(),
            *tokenized,
            stop,
            workspace,
            explain_chunk,
        )?;
        Ok(explanations)
    }

    fn terms(&self, chunk: &Chunk<'_, '_, true>, index: usize) -> Terms {
        let mut terms = Terms::default();
        if let Some(base) = chunk.base(index) {
            terms.add(self.name_of(NumericFeature::Base), base, self.base_weight);
        }
        for place in chunk.tally.ranges(index - chunk.candidates.start).flatten() {
            let (key, value) = chunk.tally.counts()[place];
            if let Some(weight) = self.model.as_ref().and_then(|model| model.count_weight(key)) {
                let mut name = String::new();
                chunk.tally.spell(place, &mut name);
                terms.add(name, value.into(), weight);
            }
        }
        chunk.for_each_numeric(index, |feature, value| {
            if let Some(weight) = self.weight_of(feature) {
                terms.add(self.name_of(feature), value, weight);
            }
        });
        terms
    }

    fn name_of_neural_score(&self) -> String {
        let cascade = self.model.as_ref().and_then(|model| model.settings().cascade.as_ref());
        match cascade.and_then(|cascade| cascade.probe.as_ref()) {
            Some(_) => "encoder score".to_owned(),
            None => self.name_of(NumericFeature::NeuralLnProb),
        }
    }

    fn name_of(&self, feature: NumericFeature<'_>) -> String {
        feature.to_feature(self.extractor.templates.numeric_names()).name
    }
}
