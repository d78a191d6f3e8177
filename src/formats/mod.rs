//! Files of items. Each format turns text into plain data and back, and knows nothing of scoring.

pub mod ace;
mod best;
pub mod fairseq;
pub mod items;
pub mod jsonl;
mod limits;
pub mod moses;
pub mod packed;
pub mod packing;
pub mod parallel;
pub mod plain_lines;
pub mod profile;
mod search_limit;
pub mod templates;
mod translations;
mod warnings;
pub mod xle;

pub use best::{write_best, write_best_mrs};
pub use warnings::Warnings;
