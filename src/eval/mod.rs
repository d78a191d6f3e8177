//! Measuring rankers: metrics and significance tests.

mod bin;
mod bleu;
mod significance;
mod ties;
mod words;

pub use bin::Bin;
pub use bleu::{BleuCounts, bleu_counts};
pub use significance::{sign_test, wilcoxon};
pub use ties::exact_match;
