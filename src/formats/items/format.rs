//! The item formats, and which one a path suggests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::files;

/// A format that holds items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// JSON Lines, an item a line.
    Jsonl,
    /// A DELPH-IN test-suite profile, which is a folder.
    Profile,
    /// What the ACE generator or parser prints.
    Ace,
    /// A translation n-best list.
    Moses,
    /// XLE's Prolog export: a file, or a folder of them.
    Xle,
    /// XLE's packed strings, an item a line.
    Packed,
    /// Templates with choices, an item a line.
    Template,
    /// Plain text: a candidate a line, and a blank line between items.
    Lines,
    /// What fairseq prints as it translates.
    Fairseq,
    /// Files of translations, a sentence a line, that are read side by side.
    Parallel,
}

impl Format {
    /// The format that an extension or a folder's files suggest, else JSON Lines.
    pub fn of(path: &Path) -> Self {
        if !path.is_dir() {
            Self::by_extension(path)
        } else if ["relations", "virtual", "item", "item.gz"].iter().any(|n| path.join(n).is_file())
        {
            Self::Profile
        } else if holds_xle(path) || entries(path).any(|subfolder| holds_xle(&subfolder)) {
            Self::Xle
        } else {
            Self::Jsonl
        }
    }

    fn by_extension(path: &Path) -> Self {
        match files::plain_extension(path).as_deref() {
            Some("ace") => Self::Ace,
            Some("nbest") => Self::Moses,
            Some("fairseq") => Self::Fairseq,
            Some("pl") => Self::Xle,
            Some("packed") => Self::Packed,
            Some("template") => Self::Template,
            Some("lines") => Self::Lines,
            _ => Self::Jsonl,
        }
    }
}

fn holds_xle(folder: &Path) -> bool {
    entries(folder).any(|file| Format::by_extension(&file) == Format::Xle)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
