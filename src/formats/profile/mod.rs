//! Profiles of `[incr tsdb()]`: a folder with a schema and a text file for each table.

mod gold;
mod items;
mod members;
mod results;
mod scores;
mod table;

pub use items::read_items;
pub use scores::ScoreTables;
