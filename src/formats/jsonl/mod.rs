//! Items as JSON Lines, the native format: one object a line.

mod forest;
mod keys;
mod read;
mod template;
mod values;
mod write;

#[cfg(feature = "train")]
pub(super) use read::add_missing_strings;
pub(super) use read::parse_line;
pub use read::{parse_item, parse_packed_item};
pub use write::{write_item, write_unpacked};
