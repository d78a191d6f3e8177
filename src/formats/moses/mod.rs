//! Translation n-best lists, `id ||| hypothesis ||| scores ||| total`, as Moses, Marian, Joshua,
//! cdec and Nematus write them.

mod fields;
mod read;
mod scores;
mod write;

pub use read::read_items;
pub use write::{Output, write_ranked};
