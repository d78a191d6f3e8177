//! Reading and writing files, compressed as their extension says.

mod compression;
mod encoding;
mod input;
mod output;

pub use compression::plain_extension;
pub use encoding::Encoding;
pub(crate) use input::utf8;
#[cfg(feature = "formats")]
pub(crate) use input::utf8_lines;
pub use input::{Lines, open, open_encoded, read_text, read_text_encoded};
pub(crate) use output::writable_file;
pub use output::{declare_outputs, write_file};
