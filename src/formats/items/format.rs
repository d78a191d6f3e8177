//! The item formats, and which one a path suggests.

use std::path::Path;

use crate::files;

/// A format that holds items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// JSON Lines, an item a line
    Jsonl,
    /// A DELPH-IN test-suite profile, which is a folder
    Profile,
    /// What the ACE generator or parser prints
    Ace,
    /// A translation n-best list
    Moses,
    /// XLE's Prolog export: a file, or a folder of them
    Xle,
    /// XLE's packed strings, an item a line
    Packed,
}

impl Format {
    /// The format that an extension or a folder's files suggest, else JSON Lines.
    pub fn of(path: &Path) -> Self {
        if path.is_dir() {
            let holds = |name| path.join(name).exists();
            let tables = ["relations", "virtual", "item", "item.gz"];
            return if tables.into_iter().any(holds) { Self::Profile } else { Self::Xle };
        }
        match files::plain_extension(path).as_deref() {
            Some("ace") => Self::Ace,
            Some("nbest") => Self::Moses,
            Some("pl") => Self::Xle,
            Some("packed") => Self::Packed,
            _ => Self::Jsonl,
        }
    }
}
