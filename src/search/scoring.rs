//! What a search scores by.

use super::best::BestScores;
use super::budget::Budget;
use super::chart::Chart;
use super::split::split;
use super::states::Joiner;
use crate::features::NumericFeature;
use crate::model::{Extractor, Model};
use crate::{Forest, Result};

/// A ranker's first stage.
#[derive(Clone, Copy)]
pub(crate) struct Scoring<'a> {
    pub(crate) model: Option<&'a Model>,
    pub(crate) extractor: &'a Extractor,
    pub(crate) weight_of: &'a dyn Fn(NumericFeature<'_>) -> Option<f64>,
    pub(crate) tokenized: bool,
    pub(crate) per_word: bool,
    /// Whether a string of white space loses the penalty for that.
    pub(crate) penalises_blanks: bool,
}

impl Scoring<'_> {
    pub(super) fn chart_of(
        self,
        forest: &Forest,
        budget: &mut Budget,
    ) -> Result<(Chart, BestScores)> {
        let mut joiner = Joiner::new(self, forest);
        let chart = split(forest, &mut joiner, budget)?;
        let best = BestScores::new(&chart, &mut joiner, budget)?;
        Ok((chart, best))
    }
}
