//! Measuring rankers: metrics, significance tests, tables, the HTML report and human evaluation.
//!
//! [`evaluate`] has some [`Systems`] score each item. It measures the item into a [`MeasuredItem`],
//! collects those in an [`Evaluation`], and sums them up as [`Results`].

mod bin;
mod bleu;
mod bootstrap;
mod chrf;
mod counts;
mod dependencies;
mod evaluate;
mod evaluation;
pub mod judge;
mod leaks;
mod measure;
mod measured;
mod options;
mod page;
mod ranked_file;
mod report;
mod results;
mod searched;
mod significance;
mod strings;
mod summary;
mod systems;
pub mod tables;
mod ties;
mod verdict;
mod words;

pub use bin::Bin;
pub use bleu::{BleuCounts, bleu_counts};
pub(crate) use bootstrap::paired_bootstrap;
pub(crate) use chrf::{ChrfCounts, chrf_counts};
pub(crate) use counts::Counts;
pub use evaluate::evaluate;
pub use evaluation::Evaluation;
pub(crate) use leaks::{GivenLm, LeakCheck};
pub use measure::Measure;
pub use measured::MeasuredItem;
pub use options::{EVALUATION_OPTIONS, EvaluationOptions};
pub use results::{ItemResult, Results};
pub use significance::{format_p_value, sign_test, t_test, wilcoxon};
pub use summary::{
    BinSummary, Comparison, CrossValidation, CurvePoint, Figures, PairTest, RelationSummary,
    Summary, SystemSummary,
};
pub use systems::{ScoredItem, System, Systems};
pub use ties::{Ties, exact_match};
pub use verdict::Verdict;
pub(crate) use words::sentence_length;
