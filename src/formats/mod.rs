//! Files of items. Each format turns text into plain data and back, and knows nothing of scoring.

pub mod ace;
pub mod items;
pub mod jsonl;
pub mod moses;
pub mod packed;
pub mod profile;
pub mod xle;
