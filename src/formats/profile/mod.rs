//! Profiles of `[incr tsdb()]`: a folder with a schema and a text file for each table.

mod by_parse;
mod edges;
mod gold;
mod items;
mod members;
mod results;
mod scores;
#[cfg(feature = "train")]
mod sentences;
mod table;

pub use items::{read_items, read_packed_items};
pub use scores::ScoreTables;
#[cfg(feature = "train")]
pub(crate) use sentences::read_sentences;
