//! The measures, and how items' outcomes add up to a figure with an interval.

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::bleu::BleuCounts;
use super::dependencies::TripleCounts;

/// The quantile that bounds a two-sided 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// An evaluation measure. Its figures are in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The top candidate is gold.
    ExactMatch,
    /// One of the five best is gold.
    ExactMatchTop5,
    /// One minus the word edits per reference word.
    WordAccuracy,
    /// The best word accuracy among the five best.
    WordAccuracyTop5,
    /// The arithmetic mean of the n-gram precisions, with BLEU's brevity penalty.
    Neva,
    /// The best NEVA among the five best.
    NevaTop5,
    /// Corpus BLEU; items are compared by sentence BLEU.
    Bleu,
    /// F-score over the dependency triples of f-structures.
    FScore,
}

impl Measure {
    pub(super) const ALL: [Self; 8] = [
        Self::ExactMatch,
        Self::ExactMatchTop5,
        Self::WordAccuracy,
        Self::WordAccuracyTop5,
        Self::Neva,
        Self::NevaTop5,
        Self::Bleu,
        Self::FScore,
    ];

    pub(super) fn needs_gold(self) -> bool {
        matches!(self, Self::ExactMatch | Self::ExactMatchTop5)
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ExactMatch => "exact match",
            Self::ExactMatchTop5 => "exact match, top 5",
            Self::WordAccuracy => "word accuracy",
            Self::WordAccuracyTop5 => "word accuracy, top 5",
            Self::Neva => "NEVA",
            Self::NevaTop5 => "NEVA, top 5",
            Self::Bleu => "BLEU",
            Self::FScore => "F-score",
        })
    }
}

/// All that is kept of one ranking of one item.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    values: [Option<f64>; Measure::ALL.len()],
    pub bleu: BleuCounts,
    pub triples: TripleCounts,
}

impl Outcome {
    /// The item's own value, with 1 for perfect, unless the item lacks what the measure needs.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        self.values[measure as usize]
    }

    pub fn set(&mut self, measure: Measure, value: f64) {
        self.values[measure as usize] = Some(value);
    }
}

/// A figure in percent, with its 95% interval if there are items enough for one.
pub(super) struct Estimate {
    pub figure: f64,
    pub interval: Option<[f64; 2]>,
}

/// The figure over those `outcomes` that have the measure, if any has.
pub(super) fn estimate(measure: Measure, outcomes: &[&Outcome]) -> Option<Estimate> {
    let measured = outcomes.iter().filter(|outcome| outcome.value(measure).is_some());
    let values = || measured.clone().filter_map(|outcome| outcome.value(measure));
    let items = measured.clone().count() as f64;
    if items == 0.0 {
        return None;
    }
    let (figure, interval) = match measure {
        Measure::Bleu => {
            let corpus: BleuCounts = measured.clone().map(|outcome| outcome.bleu).sum();
            let without = measured.map(|outcome| corpus.without(outcome.bleu).corpus_bleu());
            jackknife(corpus.corpus_bleu(), without.collect())
        }
        Measure::FScore => {
            let corpus: TripleCounts = measured.clone().map(|outcome| outcome.triples).sum();
            let without = measured.map(|outcome| corpus.plus(outcome.triples, -1.0).f_score());
            jackknife(corpus.f_score(), without.collect())
        }
        _ if measure.needs_gold() => wilson(values().sum::<f64>() / items, items),
        _ => {
            let sum: f64 = values().sum();
            let without = values().map(|value| 100.0 * (sum - value) / (items - 1.0));
            jackknife(100.0 * sum / items, without.collect())
        }
    };
    // Word accuracy alone can be negative.
    let lowest = if figure < 0.0 { f64::NEG_INFINITY } else { 0.0 };
    let interval = interval.map(|[low, high]| [low.max(lowest), high.min(100.0)]);
    Some(Estimate { figure, interval })
}

/// Wilson's (1927) interval, which keeps a width when every item is right or every item wrong.
fn wilson(share: f64, items: f64) -> (f64, Option<[f64; 2]>) {
    let z = Normal::standard().inverse_cdf(UPPER_QUANTILE);
    let centre = share + z * z / (2.0 * items);
    let reach = z * (share * (1.0 - share) / items + z * z / (4.0 * items * items)).sqrt();
    let ends = [centre - reach, centre + reach].map(|end| 100.0 * end / (1.0 + z * z / items));
    (100.0 * share, Some(ends))
}

/// Student's interval from the figures with each item left out in turn. For a mean, this is the
/// usual t interval.
fn jackknife(figure: f64, without_each: Vec<f64>) -> (f64, Option<[f64; 2]>) {
    let items = without_each.len() as f64;
    let Ok(student) = StudentsT::new(0.0, 1.0, items - 1.0) else { return (figure, None) };
    let mean = without_each.iter().sum::<f64>() / items;
    let squares: f64 = without_each.iter().map(|value| (value - mean).powi(2)).sum();
    let reach = student.inverse_cdf(UPPER_QUANTILE) * (squares * (items - 1.0) / items).sqrt();
    (figure, Some([figure - reach, figure + reach]))
}
