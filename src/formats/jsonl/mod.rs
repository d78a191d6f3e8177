//! Items as JSON Lines, the native format: one object a line.

mod keys;
mod read;
mod values;
mod write;

pub use read::parse_item;
pub(super) use read::parse_line;
pub use write::write_item;
