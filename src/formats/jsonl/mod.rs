//! Items as JSON Lines, the native format: one object a line.

mod read;
mod values;
mod write;

pub use read::parse_item;
pub use write::write_item;
