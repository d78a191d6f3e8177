//! Where items come from, and how to read them.

use std::path::{Path, PathBuf};

use super::format::Format;
use crate::base::Stop;
use crate::base::files::Encoding;
use crate::formats::Warnings;
use crate::formats::moses::Totals;

/// The inputs of a run, and the options for reading them.
#[derive(Clone, Default)]
pub struct ItemSource {
    /// Files, folders, or `-` for standard input.
    pub paths: Vec<PathBuf>,
    /// The format of them all. Without it, each has [`Format::of`] its path.
    pub format: Option<Format>,
    /// Text files with a sentence for each item, or profiles to join on `i-id`.
    pub references: Vec<PathBuf>,
    /// Whether the candidates that reproduce an item's references become gold, if it has no marks.
    pub gold_from_references: bool,
    /// Whether the user's own keys in JSON Lines are kept, for writing the items again.
    pub keeps_own_keys: bool,
    /// The encoding of every file.
    pub encoding: Encoding,
    /// What the totals of n-best lists are. Without it, the lists must show it.
    pub totals: Option<Totals>,
    /// Where XLE's correct readings are.
    pub correct: Option<PathBuf>,
    /// Hears of what is doubtful but does not stop the reading.
    pub warnings: Warnings,
    /// Ends long work on one item.
    pub stop: Stop,
}

impl ItemSource {
    /// Whether some input may arrive bit by bit, from a program that waits for each answer.
    pub fn is_live(&self) -> bool {
        self.paths.iter().any(|path| !path.is_file() && !path.is_dir())
    }

    /// The format in which `path` is read.
    pub fn format_of(&self, path: &Path) -> Format {
        self.format.unwrap_or_else(|| Format::of(path))
    }
}
