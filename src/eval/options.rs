//! What an evaluation is told.

use std::num::NonZero;

use super::measure::{DEFAULT_TOP, Measure};
use super::ties::Ties;
use crate::base::options::{Choice, NamedOption, OptionValue, parse, set};
use crate::{Error, Result, Stop};

/// The options of [`evaluate`](super::evaluate).
#[derive(Clone, Debug, Default)]
pub struct EvaluationOptions {
    /// What is shown by bin and tested. By default exact match, or BLEU for n-best lists and where
    /// no item has gold.
    pub measure: Option<Measure>,
    /// How candidates with equal scores are credited.
    pub ties: Ties,
    /// The n of the top-n measures. By default that of `measure`, or else 5.
    pub top: Option<NonZero<usize>>,
    /// Whether to collect what the HTML report shows: errors and features.
    pub report: bool,
    /// Whether to keep each item's results.
    pub per_item: bool,
    /// By default, one for each core. Their number changes no result.
    pub threads: Option<NonZero<usize>>,
    /// Ends the work.
    pub stop: Stop,
}

/// The options that say what is measured, by name.
pub const EVALUATION_OPTIONS: &[NamedOption<EvaluationOptions>] = &[
    NamedOption {
        name: "measure",
        value: OptionValue::One("MEASURE"),
        help: "The measure to show by bin and to test: exact-match, word-accuracy or neva, each \
               also as in neva-top5, or bleu, chrf or f-score [default: exact-match, or bleu for \
               n-best lists and items without gold]",
        set: |options, name| set(&mut options.measure, name.to_string_lossy().trim().parse()?),
    },
    NamedOption {
        name: "top",
        value: OptionValue::One("N"),
        help: "How many of the best candidates the top-N measures look at [default: 5]",
        set: |options, count| set(&mut options.top, parse(count, "a whole number above 0")?),
    },
    NamedOption {
        name: "ties",
        value: OptionValue::OneOf("TIES", Ties::names),
        help: "How candidates with equal scores are credited [default: share]",
        set: |options, name| Ties::named(name).map(|ties| options.ties = ties),
    },
];

impl EvaluationOptions {
    /// The n of the top-n measures. Fails if `measure` has another.
    pub(crate) fn checked_top(&self) -> Result<NonZero<usize>> {
        match (self.top, self.measure.and_then(Measure::top)) {
            (Some(top), Some(n)) if top != n => {
                let cause =
                    format!("the measure is for the top {n}, and the others for the top {top}");
                Err(Error::argument(cause)
                    .with_option_remedy("give {measure} and {top} the same number"))
            }
            (top, of_measure) => Ok(top.or(of_measure).unwrap_or(DEFAULT_TOP)),
        }
    }
}
