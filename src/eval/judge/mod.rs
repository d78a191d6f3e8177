//! Blind human evaluation, after Velldal (2008): judges rank the sentences that systems chose.

mod form;
mod key;
mod score;

pub use form::{FormBuilder, Prepared};
pub use key::{Answers, FormKey};
pub use score::{Agreement, JudgeSummary, Judgement, PairPreference, RankSummary};
