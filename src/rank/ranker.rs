//! Scores a list: base score, structure, measures and, last, the neural model.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::coverage::{self, Coverage};
use super::{RankerBuilder, Ranking};
use crate::base::Pool;
use crate::features::{Extraction, Measure, MeasureScratch, Measurer, Sums, Templates, Unnamed};
use crate::lm::LanguageModel;
use crate::model::{BaseScore, Model};
use crate::{Candidate, Error, Result};

/// Scratch space that one giant structure has grown beyond this is not kept.
const MAX_KEPT_SCRATCH: usize = 1 << 18;

/// Scores and orders candidates. It never changes, so threads may share one; clones share
/// everything.
#[derive(Clone)]
pub struct Ranker {
    pub(super) model: Option<Model>,
    /// The first `trained_lms` have their weights in the model.
    pub(super) lms: Vec<LanguageModel>,
    pub(super) trained_lms: usize,
    pub(super) added_lm_weight: f64,
    pub(super) tokenized: bool,
    #[cfg(feature = "neural-scoring")]
    pub(super) neural: Option<super::cascade::NeuralStage>,
    pub(super) scratch: Arc<Pool<Scratch>>,
}

#[derive(Default)]
pub(super) struct Scratch {
    extraction: Extraction<Unnamed>,
    sums: Sums,
    measures: MeasureScratch,
    is_oversized: bool,
}

/// Scores before the neural model, and the names that had no effect on them.
#[derive(Default)]
pub(super) struct FirstStage {
    pub(super) scores: Vec<f64>,
    unknown_entries: Vec<String>,
    unknown_features: BTreeSet<String>,
}

impl Ranker {
    /// Starts putting a ranker together.
    pub fn builder() -> RankerBuilder {
        RankerBuilder::default()
    }

    /// The log-linear model, if there is one.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// Whether the model has a weight for the caller's feature `name`. If not, it counts for nothing.
    pub fn knows_feature(&self, name: &str) -> bool {
        self.weight_of(Measure::Caller(name)).is_some()
    }

    /// The same ranker for strings that are already split into tokens by white space.
    #[must_use]
    pub fn for_tokenized(&self) -> Self {
        Self { tokenized: true, ..self.clone() }
    }

    /// Ranks the candidates for one input. This is much faster than scoring them one by one,
    /// because what they share is done once.
    pub fn rank(&self, candidates: &[Candidate<'_>]) -> Result<Ranking> {
        let first = self.first_stage(candidates)?;
        let scores = self.second_stage(candidates, first.scores)?;
        Ok(Ranking {
            unknown_entries: first.unknown_entries,
            unknown_features: first.unknown_features.into_iter().collect(),
            ..Ranking::from_scores(scores)
        })
    }

    /// One candidate's score. It has the same bits as in any list, unless a neural model rescores.
    pub fn score(&self, candidate: &Candidate<'_>) -> Result<f64> {
        let alone = std::slice::from_ref(candidate);
        Ok(self.second_stage(alone, self.first_stage(alone)?.scores)?[0])
    }

    pub(super) fn first_stage(&self, candidates: &[Candidate<'_>]) -> Result<FirstStage> {
        Candidate::check_list(candidates)?;
        self.check_required(candidates)?;
        let scores =
            candidates.iter().map(|candidate| self.base_of(candidate).unwrap_or(0.0)).collect();
        let mut stage = FirstStage { scores, ..FirstStage::default() };
        let add_features = |scratch: &mut Scratch| {
            let outcome = self.add_structure(candidates, scratch, &mut stage);
            scratch.is_oversized |=
                scratch.extraction.size().max(candidates.len()) > MAX_KEPT_SCRATCH;
            outcome?;
            self.add_measures(candidates, &mut scratch.measures, &mut stage)
        };
        self.scratch.with(add_features, |scratch| !scratch.is_oversized)?;
        check_finite(&stage.scores)?;
        Ok(stage)
    }

    fn second_stage(&self, candidates: &[Candidate<'_>], scores: Vec<f64>) -> Result<Vec<f64>> {
        #[cfg(feature = "neural-scoring")]
        if let Some(neural) = &self.neural {
            let steps = neural.steps(candidates, &scores)?;
            let scores: Vec<f64> =
                scores.iter().zip(steps).map(|(score, step)| score + step.change()).collect();
            return check_finite(&scores).map(|()| scores);
        }
        let _ = candidates;
        Ok(scores)
    }

    fn check_required(&self, candidates: &[Candidate<'_>]) -> Result<()> {
        let Some(settings) = self.model().map(Model::settings) else { return Ok(()) };
        let missing = |what: String, index: usize| {
            let cause =
                format!("{what} is missing, and every candidate had it when the model was trained");
            Err(Error::mismatch(cause).in_candidate(index))
        };
        for (index, candidate) in candidates.iter().enumerate() {
            if settings.base == BaseScore::Required && candidate.base.is_none() {
                return missing("the base score".to_owned(), index);
            }
            // Callers mostly keep one order, so the search starts where the last name was found.
            let mut features = candidate.features.iter().cycle();
            for name in &settings.required_features {
                if !features
                    .by_ref()
                    .take(candidate.features.len())
                    .any(|feature| feature.name == *name)
                {
                    return missing(format!("the feature {name:?}"), index);
                }
            }
        }
        Ok(())
    }

    pub(super) fn base_of(&self, candidate: &Candidate<'_>) -> Option<f64> {
        let is_ignored =
            self.model().is_some_and(|model| model.settings().base == BaseScore::Ignored);
        candidate.base.filter(|_| !is_ignored)
    }

    fn add_structure(
        &self,
        candidates: &[Candidate<'_>],
        scratch: &mut Scratch,
        stage: &mut FirstStage,
    ) -> Result<()> {
        let Some(model) = self.model().filter(|model| *model.templates() != Templates::NoStructure)
        else {
            return Ok(());
        };
        let (weights, unit) = (model.count_weights(), model.header().weight_unit);
        let mut coverage = Coverage::default();
        let type_of = |entry| model.type_of(entry);
        model.extractor().extract(
            candidates,
            &type_of,
            &mut scratch.extraction,
            |run, found| {
                coverage.add(model, found.forest());
                scratch.is_oversized |= found.size() > MAX_KEPT_SCRATCH;
                let totals = found.tally.totals(weights, &mut scratch.sums);
                for (score, total) in stage.scores[run].iter_mut().zip(totals) {
                    *score += total as f64 * unit;
                }
                Ok(())
            },
        )?;
        stage.unknown_entries = coverage.finish(model)?;
        Ok(())
    }

    fn add_measures(
        &self,
        candidates: &[Candidate<'_>],
        scratch: &mut MeasureScratch,
        stage: &mut FirstStage,
    ) -> Result<()> {
        self.measurer().measure(candidates, scratch, |index, measure, value| {
            match (self.weight_of(measure), measure) {
                (Some(weight), _) => stage.scores[index] += weight * value,
                (None, Measure::Caller(name)) => coverage::note(&mut stage.unknown_features, name),
                (None, _) => {}
            }
        })
    }

    pub(super) fn measurer(&self) -> Measurer<'_> {
        let counts_words = self.weight_of(Measure::WordCount).is_some();
        Measurer::new(&self.lms, self.trained_lms, counts_words, self.tokenized)
    }

    #[inline]
    pub(super) fn weight_of(&self, measure: Measure<'_>) -> Option<f64> {
        match measure {
            Measure::LnProb(lm) if lm >= self.trained_lms => Some(self.added_lm_weight),
            _ => self.model()?.measure_weight(measure),
        }
    }
}

fn check_finite(scores: &[f64]) -> Result<()> {
    let Some(index) = scores.iter().position(|score| !score.is_finite()) else { return Ok(()) };
    let cause = format!("the score is {}: a feature or weight is too large", scores[index]);
    Err(Error::argument(cause).in_candidate(index))
}

impl std::fmt::Debug for Ranker {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Ranker")
            .field("model", &self.model)
            .field("lms", &self.lms)
            .finish_non_exhaustive()
    }
}
