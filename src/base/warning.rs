//! What the user should hear of work that goes on all the same.

use std::fmt;

use super::message::printable;

/// Something that may be right, but that the user should hear.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// One line, with no control characters.
    pub message: String,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// Features of the caller's that the model has no weight for.
    UnknownFeatures,
    /// Lexical entries that the lexicon lacks.
    UnknownEntries,
    /// A language model knows too few of the words.
    UnknownWords,
    /// The model knows little of the structures.
    UnknownStructures,
    /// Candidates with empty strings.
    EmptyStrings,
    /// A file had a fault, which was worked round.
    MendedFile,
    /// Some of a forest's nodes are in no tree, or a neural model did not see all of its strings.
    PartOfForest,
    /// A doubt about the items or options of training, evaluation or another job.
    Job,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl AsRef<str>) -> Self {
        Self { kind, message: printable(message.as_ref()) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}
