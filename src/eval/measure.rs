//! The measures, and how items' outcomes add up to a figure with an interval.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::bleu::BleuCounts;
use super::chrf::ChrfCounts;
use super::counts::Counts;
use super::dependencies::TripleCounts;
use crate::Error;
use crate::base::error::excerpt;

/// The quantile that bounds a two-sided 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// How many candidates the top-n measures look at, unless the user says.
pub(super) const DEFAULT_TOP: NonZero<usize> = NonZero::new(5).unwrap();
const MEASURE_COUNT: usize = 9;

/// An evaluation measure. Its figures are in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Measure {
    /// The top candidate is gold.
    ExactMatch,
    /// One of the n best is gold.
    ExactMatchTop(NonZero<usize>),
    /// One minus the word edits per reference word.
    WordAccuracy,
    /// The best word accuracy among the n best.
    WordAccuracyTop(NonZero<usize>),
    /// The arithmetic mean of the n-gram precisions, with BLEU's brevity penalty.
    Neva,
    /// The best NEVA among the n best.
    NevaTop(NonZero<usize>),
    /// Corpus BLEU; items are compared by sentence BLEU.
    Bleu,
    /// Corpus chrF; items are compared by sentence chrF.
    Chrf,
    /// F-score over the dependency triples of f-structures.
    FScore,
}

impl Measure {
    pub(super) fn all(top: NonZero<usize>) -> [Self; MEASURE_COUNT] {
        [
            Self::ExactMatch,
            Self::ExactMatchTop(top),
            Self::WordAccuracy,
            Self::WordAccuracyTop(top),
            Self::Neva,
            Self::NevaTop(top),
            Self::Bleu,
            Self::Chrf,
            Self::FScore,
        ]
    }

    /// The n of a top-n measure.
    pub(super) fn top(self) -> Option<NonZero<usize>> {
        match self {
            Self::ExactMatchTop(n) | Self::WordAccuracyTop(n) | Self::NevaTop(n) => Some(n),
            _ => None,
        }
    }

    pub(super) fn needs_gold(self) -> bool {
        matches!(self, Self::ExactMatch | Self::ExactMatchTop(_))
    }

    /// Its name in JSON, such as `exact_match_top5`.
    fn key(self) -> String {
        self.to_string().to_lowercase().replace(", top ", "_top").replace([' ', '-'], "_")
    }

    fn place(self) -> usize {
        let all = Self::all(self.top().unwrap_or(DEFAULT_TOP));
        all.iter().position(|&measure| measure == self).expect("every measure is listed")
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ExactMatch | Self::ExactMatchTop(_) => "exact match",
            Self::WordAccuracy | Self::WordAccuracyTop(_) => "word accuracy",
            Self::Neva | Self::NevaTop(_) => "NEVA",
            Self::Bleu => "BLEU",
            Self::Chrf => "chrF",
            Self::FScore => "F-score",
        })?;
        self.top().map_or(Ok(()), |n| write!(out, ", top {n}"))
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.key())
    }
}

/// Takes the name in JSON, in any case and with `-` for `_`.
impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let key = name.to_lowercase().replace('-', "_");
        let top = key.rsplit_once("_top").and_then(|(_, n)| n.parse().ok());
        let mut measures = Self::all(top.unwrap_or(DEFAULT_TOP)).into_iter();
        measures.find(|measure| measure.key() == key).ok_or_else(|| {
            Error::argument(format!("there is no measure {:?}", excerpt(name))).with_remedy(
                "take exact-match, word-accuracy or neva, each also as in neva-top5, or bleu, chrf or f-score",
            )
        })
    }
}

/// All that is kept of one ranking of one item.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    values: [Option<f64>; MEASURE_COUNT],
    pub bleu: BleuCounts,
    pub chrf: ChrfCounts,
    pub triples: TripleCounts,
}

impl Outcome {
    /// The item's own value, with 1 for perfect, unless the item lacks what the measure needs.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        self.values[measure.place()]
    }

    pub fn set_counts(&mut self, bleu: BleuCounts, chrf: ChrfCounts) {
        (self.bleu, self.chrf) = (bleu, chrf);
        self.set(Measure::Bleu, bleu.sentence_score() / 100.0);
        self.set(Measure::Chrf, chrf.sentence_score() / 100.0);
    }

    pub fn set(&mut self, measure: Measure, value: f64) {
        self.values[measure.place()] = Some(value);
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
        Measure::Bleu => of_corpus(measured.map(|outcome| outcome.bleu)),
        Measure::Chrf => of_corpus(measured.map(|outcome| outcome.chrf)),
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

fn of_corpus<Of: Counts>(items: impl Iterator<Item = Of> + Clone) -> (f64, Option<[f64; 2]>) {
    let corpus = Of::total(items.clone());
    jackknife(corpus.corpus_score(), items.map(|it| corpus.without(it).corpus_score()).collect())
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
