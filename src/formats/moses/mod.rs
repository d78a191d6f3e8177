//! Translation n-best lists, `id ||| hypothesis ||| scores ||| total`, as Moses, Marian, Joshua,
//! cdec and Nematus write them.

mod fields;
mod read;
mod scores;
mod totals;
mod write;

pub use read::{NbestOptions, read_items};
pub use totals::Totals;
pub use write::{write_reordered, write_with_feature};
