//! The result of ranking one list or forest.

use serde::Serialize;

use super::choice::StarterModel;
use super::per_word::Divisors;
use crate::base::{Stop, memory};
use crate::features::KnownFeatures;
use crate::{Error, ForestTree, Result};

/// Scores and probabilities follow the input's order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// Higher is better.
    pub scores: Vec<f64>,
    /// The softmax of the scores.
    pub probabilities: Vec<f64>,
    /// The candidates' indices, best first. Ties keep the input's order.
    pub order: Vec<usize>,
    /// Lexical entries that stood for themselves, because the lexicon lacks them.
    pub unknown_entries: Vec<String>,
    /// Names of the caller's features that the model has no weight for.
    pub unknown_features: Vec<String>,
    /// Of a forest, its best trees, best first. They are the candidates, and the probabilities are
    /// among them alone.
    pub trees: Vec<ForestTree>,
    /// How many of `trees` are wanted. The others are there as their rivals, until it is sorted.
    pub(super) wanted_trees: Option<usize>,
    /// The strings that a beam search found, if there was one. They alone are rescored.
    pub(super) beam_strings: Vec<String>,
    pub(super) starter_model: Option<StarterModel>,
    pub(super) coverage: CoverageTotals,
    pub(super) divisors: Divisors,
    /// For each candidate, if the ranker has a neural model.
    pub(super) rescorings: Vec<Rescoring>,
}

/// How a score came about. Only a neural model's shortcuts make one other than exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exactness {
    /// Nothing in it is an estimate.
    Exact,
    /// The string had lost before its end, and the ln P of the rest is an estimate.
    Estimated,
    /// The neural model did not see the string, which is ranked behind all that it did see.
    BelowCut,
    /// Nothing in it is an estimate, but a beam search found the string, and may have missed better.
    Beam,
}

/// How much of some lists the ranker's parts knew.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct CoverageTotals {
    pub(super) features: KnownFeatures,
    /// `None` if the structures or the model have no rules.
    pub(super) knows_a_rule: Option<bool>,
    /// For each language model.
    pub(super) words: Vec<Words>,
    pub(super) empty_strings: usize,
    /// Whether the starter left an input alone, since it is not English.
    pub(super) is_foreign: bool,
    /// Whether a forest had more strings that pass than an encoder is given.
    pub(super) is_cut_short: bool,
}

/// The words of one candidate of each list, on average, so that a long list counts no more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Words {
    pub(super) all: f64,
    pub(super) unknown: f64,
}

impl Words {
    pub(super) fn unknown_percent(self) -> f64 {
        100.0 * self.unknown / self.all
    }
}

/// What the second stage does to one candidate's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rescoring {
    Passed {
        neural: Term,
        lm: Term,
        estimated_tokens: usize,
    },
    /// The only string that passed, which needs no neural model.
    Unrivalled,
    BelowTheCut {
        change: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Term {
    pub(super) value: f64,
    pub(super) weight: f64,
}

impl Rescoring {
    pub(super) fn change(self) -> f64 {
        match self {
            Self::Passed { neural, lm, .. } => neural.value * neural.weight + lm.value * lm.weight,
            Self::Unrivalled => 0.0,
            Self::BelowTheCut { change } => change,
        }
    }
}

impl Ranking {
    /// How the score of the candidate at `index` came about.
    pub fn exactness(&self, index: usize) -> Exactness {
        match self.rescorings.get(index) {
            Some(Rescoring::Passed { estimated_tokens: 1.., .. }) => Exactness::Estimated,
            Some(Rescoring::BelowTheCut { .. }) => Exactness::BelowCut,
            _ if !self.beam_strings.is_empty() => Exactness::Beam,
            _ => Exactness::Exact,
        }
    }

    /// A copy of what a [`WarningLog`](crate::WarningLog) looks at.
    pub(crate) fn without_scores(&self) -> Self {
        Self {
            unknown_entries: self.unknown_entries.clone(),
            unknown_features: self.unknown_features.clone(),
            coverage: self.coverage.clone(),
            ..Self::default()
        }
    }

    pub(super) fn check_finite(&self) -> Result<()> {
        let scores = &self.scores;
        let Some(index) = scores.iter().position(|score| !score.is_finite()) else { return Ok(()) };
        let cause = format!("the score is {}: a feature or weight is too large", scores[index]);
        Err(Error::argument(cause).in_candidate(index))
    }

    /// Fills in the order and the probabilities, from finite scores.
    pub(crate) fn sorted(mut self, stop: &Stop) -> Result<Self> {
        self.order = best_first(&self.scores, stop)?;
        if let Some(top) = self.wanted_trees.take() {
            self.keep_best(top);
        }
        let best = self.order.first().map_or(0.0, |&index| self.scores[index]);
        self.probabilities = memory::with_capacity(self.scores.len())?;
        self.probabilities.extend(self.scores.iter().map(|score| (score - best).exp()));
        stop.check()?;
        // Summed in the order of rank, so that shuffling the input changes no bit.
        let total: f64 = self.order.iter().rev().map(|&index| self.probabilities[index]).sum();
        for probability in &mut self.probabilities {
            *probability /= total;
        }
        Ok(self)
    }

    fn keep_best(&mut self, top: usize) {
        fn pick<Value: Copy>(values: &mut Vec<Value>, kept: &[usize]) {
            *values = kept.iter().filter_map(|&index| values.get(index).copied()).collect();
        }
        let kept = &self.order[..top.min(self.order.len())];
        pick(&mut self.scores, kept);
        pick(&mut self.divisors.0, kept);
        pick(&mut self.rescorings, kept);
        self.trees = kept.iter().map(|&index| std::mem::take(&mut self.trees[index])).collect();
        self.order = (0..kept.len()).collect();
    }
}

pub(super) fn best_first(scores: &[f64], stop: &Stop) -> Result<Vec<usize>> {
    let mut order = memory::with_capacity(scores.len())?;
    order.extend(0..scores.len());
    // Adding 0.0 turns -0.0 into 0.0, which it must tie with. A stable sort would allocate.
    stop.sort_by(&mut order, &|&left: &usize, &right: &usize| {
        (scores[right] + 0.0).total_cmp(&(scores[left] + 0.0)).then(left.cmp(&right))
    })?;
    Ok(order)
}
