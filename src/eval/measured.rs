//! How good each candidate of an item is, and what a ranking of them earns.

use std::num::NonZero;

use super::counts::Counts;
use super::dependencies::{ReadingTriples, RelationCounts};
use super::measure::{Measure, Outcome};
use super::searched::{LISTED_TREES, UNSCORED};
use super::strings::{StringMeasures, largest};
use super::ties::{Tiers, Ties, scores_in_order};
use crate::Result;
use crate::base::{Stop, memory};
use crate::data::{Item, ItemCandidate};

/// Where the baselines stand among an item's outcomes. The systems follow them.
pub(super) const RANDOM: usize = 0;
pub(super) const UPPER_BOUND: usize = 1;
pub(super) const FIRST_CHOICE: usize = 2;
pub(super) const FIRST_SYSTEM: usize = 3;

/// The most that measuring takes for a candidate, and for each byte of its string.
const BYTES_PER_CANDIDATE: usize = 800;
const BYTES_PER_STRING_BYTE: usize = 5;

/// An item's candidates, each compared with the right answers. This is most of an
/// [`Evaluation`](super::Evaluation)'s work; it needs no ranking, and can run on any thread.
pub struct MeasuredItem {
    pub(super) candidates: usize,
    pub(super) is_nbest: bool,
    /// Whether it stands in for a forest, and so starts with a sample of that.
    pub(super) is_searched: bool,
    gold: Vec<f64>,
    strings: Option<StringMeasures>,
    readings: Option<ReadingTriples>,
}

impl MeasuredItem {
    /// Measures every candidate of `item`.
    pub fn new(item: &Item, stop: &Stop) -> Result<Self> {
        if item.candidates.is_empty() {
            // Producing nothing is measured as producing one empty sentence.
            let empty = ItemCandidate { string: Some(String::new()), ..Default::default() };
            let measured = Self::new(&Item { candidates: vec![empty], ..item.clone() }, stop)?;
            return Ok(Self { candidates: 0, ..measured });
        }
        let size = |it: &ItemCandidate| {
            BYTES_PER_CANDIDATE + BYTES_PER_STRING_BYTE * it.string.as_ref().map_or(0, String::len)
        };
        memory::check_available(item.candidates.iter().map(size).sum())
            .map_err(|it| item.locate(it))?;
        Ok(Self {
            candidates: item.candidates.len(),
            is_nbest: item.is_nbest,
            is_searched: false,
            gold: item.candidates.iter().map(|candidate| f64::from(candidate.gold)).collect(),
            strings: StringMeasures::of(item, stop).map_err(|error| item.locate(error))?,
            readings: ReadingTriples::of(item).map_err(|error| item.locate(error))?,
        })
    }

    pub(super) fn has_gold(&self) -> bool {
        self.gold.contains(&1.0)
    }

    /// The outcomes of the baselines, and then of the systems that gave `scores`.
    pub(super) fn outcomes(
        &self,
        scores: &[Vec<f64>],
        ties: Ties,
        top: NonZero<usize>,
    ) -> Vec<(Outcome, RelationCounts)> {
        let mut level = vec![0.0; self.gold.len()];
        if self.is_searched {
            level[LISTED_TREES..].fill(UNSCORED);
        }
        let mut outcomes = vec![
            self.outcome(&level, Ties::Share, top),
            self.best_possible(top),
            self.outcome(&scores_in_order(level.len()), ties, top),
        ];
        for scores in scores {
            outcomes.push(self.outcome(if scores.is_empty() { &level } else { scores }, ties, top));
        }
        outcomes
    }

    /// The measures that come for the top candidate and for the `top` best, with their values.
    fn ranked_measures(&self, top: NonZero<usize>) -> Vec<([Measure; 2], &[f64])> {
        let mut measures = vec![([Measure::ExactMatch, Measure::ExactMatchTop(top)], &*self.gold)];
        if let Some(strings) = &self.strings {
            let accuracy = [Measure::WordAccuracy, Measure::WordAccuracyTop(top)];
            measures.push((accuracy, &strings.word_accuracy));
            measures.push(([Measure::Neva, Measure::NevaTop(top)], &strings.neva));
        }
        measures
    }

    fn outcome(
        &self,
        scores: &[f64],
        ties: Ties,
        top: NonZero<usize>,
    ) -> (Outcome, RelationCounts) {
        let tiers = Tiers::new(scores, top.get(), ties);
        let (mut outcome, relations) = self.count_triples(scores);
        if let Some(StringMeasures { bleu, chrf, .. }) = &self.strings {
            outcome.set_counts(Counts::of_best(scores, bleu), Counts::of_best(scores, chrf));
        }
        for (measures, values) in self.ranked_measures(top) {
            for (measure, n) in measures.into_iter().zip([1, top.get()]) {
                let credit =
                    if measure.needs_gold() { Tiers::gold_in_top } else { Tiers::best_in_top };
                outcome.set(measure, credit(&tiers, n, values));
            }
        }
        (outcome, relations)
    }

    /// Each measure at the candidate that is best for it.
    fn best_possible(&self, top: NonZero<usize>) -> (Outcome, RelationCounts) {
        let (mut outcome, relations) = self.count_triples(&self.gold);
        if let Some(StringMeasures { bleu, chrf, .. }) = &self.strings {
            outcome.set_counts(Counts::of_oracle(bleu), Counts::of_oracle(chrf));
        }
        for (measures, values) in self.ranked_measures(top) {
            for measure in measures {
                outcome.set(measure, largest(values.iter().copied()));
            }
        }
        (outcome, relations)
    }

    /// An outcome with only the F-score of the winners.
    fn count_triples(&self, scores: &[f64]) -> (Outcome, RelationCounts) {
        let (mut outcome, mut relations) = (Outcome::default(), RelationCounts::new());
        if let Some(readings) = &self.readings {
            relations = readings.count_best(scores);
            outcome.triples = relations.values().copied().sum();
            outcome.set(Measure::FScore, outcome.triples.f_score() / 100.0);
        }
        (outcome, relations)
    }
}
