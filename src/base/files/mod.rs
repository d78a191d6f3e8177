//! Reading and writing files, compressed as their extension says.

mod compression;
mod input;
mod output;

pub use compression::plain_extension;
pub(crate) use input::utf8;
pub use input::{Lines, open, read_text};
pub use output::{check_writable, write_file};
