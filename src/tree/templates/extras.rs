//! realrank's own templates, in groups. A feature's name is its group, its template and its
//! symbols: `lengths left hcomp 2`. They have no ancestors, and so carry over to new domains.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A group of templates beyond the published ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExtraTemplate {
    /// The lengths of a rule's daughters, and whether a phrase follows a shorter or a longer one.
    Lengths,
    /// The words, types and parts of speech at the edges of a rule's daughters.
    EdgeWords,
    /// Where punctuation stands, by rule, length and neighbouring words.
    Punctuation,
    /// Pairs of neighbouring words, and of a word with its neighbour's type or part of speech.
    WordPairs,
}

impl ExtraTemplate {
    /// Every group.
    pub const ALL: [Self; 4] = [Self::Lengths, Self::EdgeWords, Self::Punctuation, Self::WordPairs];

    /// The first word of its features' names.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lengths => "lengths",
            Self::EdgeWords => "edge-words",
            Self::Punctuation => "punctuation",
            Self::WordPairs => "word-pairs",
        }
    }

    #[cfg(feature = "formats")]
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|group| group.name() == name)
    }
}

/// The groups that are on, one bit each.
#[derive(Clone, Copy)]
pub(super) struct Extras(u8);

impl Extras {
    pub(super) fn new(groups: &BTreeSet<ExtraTemplate>) -> Self {
        Self(groups.iter().map(|&group| 1 << group as u8).sum())
    }

    pub(super) fn any(self) -> bool {
        self.0 != 0
    }

    pub(super) fn has(self, group: ExtraTemplate) -> bool {
        self.0 >> group as u8 & 1 == 1
    }
}

/// `count!(sink, Group "template" [symbols])`, with `* value` if that is not 1. A macro, so that the
/// two names are hashed at compile time.
macro_rules! count {
    ($sink:expr, $group:ident $template:literal [$($symbol:expr),*] $(* $value:expr)?) => {{
        use $crate::{ExtraTemplate, features::Symbol};
        const HEAD: [Symbol<'static>; 2] = [Symbol::constant(ExtraTemplate::$group.name()), Symbol::constant($template)];
        $sink.count_symbols(&[HEAD[0], HEAD[1], $($symbol),*], [$($value,)? 1][0])
    }};
}
pub(super) use count;
