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

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|group| group.name().eq_ignore_ascii_case(name))
    }
}

/// The groups that are on, one bit each.
#[derive(Clone, Copy)]
pub(super) struct Extras(u32);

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

/// Counts a feature: `count!(sink, Lengths, "left", [rule, length])`, with a last argument if its
/// value is not 1. A macro, so that the group and the template are hashed at compile time.
macro_rules! count {
    ($sink:expr, $group:ident, $template:literal, [$($symbol:expr),*]) => {
        count!($sink, $group, $template, [$($symbol),*], 1)
    };
    ($sink:expr, $group:ident, $template:literal, [$($symbol:expr),*], $value:expr) => {{
        const GROUP: Symbol<'static> = Symbol::constant(ExtraTemplate::$group.name());
        const TEMPLATE: Symbol<'static> = Symbol::constant($template);
        $sink.set_template($crate::features::TemplateId::in_group(GROUP.text));
        $sink.count_symbols(&[GROUP, TEMPLATE, $($symbol),*], $value)
    }};
}
pub(super) use count;
