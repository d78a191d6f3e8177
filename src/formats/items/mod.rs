//! Items from any format, as one stream.

mod format;
mod pending;
mod references;

use std::path::{Path, PathBuf};

pub use format::Format;
pub use pending::{PendingItem, PendingItems};

use crate::Error;
use crate::base::files::Encoding;

/// Where items come from, and how to read them.
#[derive(Clone, Debug, Default)]
pub struct ItemSource {
    /// Files, folders, or `-` for standard input.
    pub paths: Vec<PathBuf>,
    /// The format of them all. Without it, each has [`Format::of`] its path.
    pub format: Option<Format>,
    /// Text files with a sentence for each item, or profiles to join on `i-id`.
    pub references: Vec<PathBuf>,
    /// Whether a candidate equal to one of `references` becomes gold, if its item has no marks.
    pub gold_from_references: bool,
    /// The encoding of XLE files.
    pub encoding: Encoding,
    /// Where XLE's correct readings are.
    pub correct: Option<PathBuf>,
    /// Hears of what deserves a warning but does not stop the reading.
    pub warn: Option<fn(Error)>,
}

impl ItemSource {
    /// The format in which `path` is read.
    pub fn format_of(&self, path: &Path) -> Format {
        self.format.unwrap_or_else(|| Format::of(path))
    }
}
