//! Measuring rankers: metrics, significance tests, the HTML report and human evaluation.
//!
//! Items are measured one by one into a [`MeasuredItem`], collected in an [`Evaluation`], and summed
//! up as a [`Comparison`], which a [`Report`] can show.

mod bin;
mod bleu;
mod dependencies;
mod evaluation;
pub mod judge;
mod measure;
mod measured;
mod page;
#[cfg(feature = "cli")]
mod ranked_file;
mod report;
mod significance;
mod strings;
mod summary;
#[cfg(feature = "cli")]
mod systems;
mod ties;
mod verdict;
mod words;

pub use bin::Bin;
pub use bleu::{BleuCounts, bleu_counts};
pub use evaluation::Evaluation;
pub use measure::Measure;
pub use measured::MeasuredItem;
pub use report::Report;
pub use significance::{format_p_value, sign_test, t_test, wilcoxon};
pub use summary::{
    BinSummary, Comparison, Figures, PairTest, RelationSummary, Summary, SystemSummary,
};
#[cfg(feature = "cli")]
pub use systems::{ScoredItem, System, Systems};
pub use ties::{Ties, exact_match};
pub use verdict::Verdict;
