//! What the ACE generator and parser print, as text or under `--tsdb-stdout`.
//!
//! An item is handed over on the line that ends it, without looking ahead, so that a ranker at
//! the end of a pipe answers each input as it arrives.

mod empty_lines;
mod lines;
mod messages;
mod read;
mod remarks;
mod text;
mod tsdb;

pub use read::read_items;
#[cfg(feature = "train")]
pub(crate) use {messages::reported_error, tsdb::closing_quote};
