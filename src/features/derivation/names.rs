//! The names of Redwoods features, as between the brackets of a `.mem` line.

use std::fmt;

use crate::error::excerpt;
use crate::features::symbols_of;
use crate::{Error, Result};

/// A feature type with its parameters. A `level` is a number of ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Template {
    LocalTree { level: usize },
    ActiveEdge { level: usize },
    Skew { level: usize },
    LengthBins { level: usize },
    WordNgram { order: usize, of_types: bool },
    Ngram { order: usize, of_types: bool },
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::LocalTree { level } => write!(out, "1 ({level})"),
            Self::ActiveEdge { level } => write!(out, "2 ({level})"),
            Self::Skew { level } => write!(out, "5 (1 {level})"),
            Self::LengthBins { level } => write!(out, "5 (2 {level})"),
            Self::WordNgram { order, of_types } => {
                write!(out, "10 ({order} {})", u8::from(of_types))
            }
            Self::Ngram { order, of_types } => write!(out, "11 ({order} {})", u8::from(of_types)),
        }
    }
}

impl Template {
    /// The template of a feature's name, or an error that names a type that is not computed.
    pub(crate) fn of(name: &str) -> Result<Self> {
        let head = symbols_of(name).next().unwrap_or_default();
        let mut parts = head.split([' ', '(', ')']).filter(|part| !part.is_empty()).map(str::parse);
        let mut next = || parts.next().map(|part| part.unwrap_or(usize::MAX));
        Ok(match (next(), next(), next(), next()) {
            (Some(1), Some(level), None, _) => Self::LocalTree { level },
            (Some(2), Some(level), None, _) => Self::ActiveEdge { level },
            (Some(5), Some(1), Some(level), None) => Self::Skew { level },
            (Some(5), Some(2), Some(level), None) => Self::LengthBins { level },
            (Some(10), Some(order @ 1..), Some(tag @ 0..=1), None) => {
                Self::WordNgram { order, of_types: tag == 1 }
            }
            (Some(11), Some(order @ 1..), Some(tag @ 0..=1), None) => {
                Self::Ngram { order, of_types: tag == 1 }
            }
            (number, ..) => return Err(unsupported(number, name)),
        })
    }

    fn level(self) -> Option<usize> {
        match self {
            Self::LocalTree { level }
            | Self::ActiveEdge { level }
            | Self::Skew { level }
            | Self::LengthBins { level } => Some(level),
            Self::WordNgram { .. } | Self::Ngram { .. } => None,
        }
    }
}

fn unsupported(number: Option<usize>, name: &str) -> Error {
    let what = match number {
        Some(3 | 4) => "head-lexicalised local trees, which need the grammar's head daughters",
        Some(20..=23) => "semantic dependencies",
        Some(42) => "the score of LOGON's language model",
        Some(43) => "LOGON's translation scores",
        _ => "an unknown type, or unknown parameters",
    };
    let kind = name.split(' ').next().unwrap_or_default();
    Error::mismatch(format!(
        "realrank cannot compute feature type {} ({what}), as in [{}]",
        excerpt(kind),
        excerpt(name)
    ))
}

pub(crate) struct RedwoodsName<'a> {
    pub(crate) template: Template,
    /// Everything after the type and its parameters.
    pub(crate) symbols: Vec<&'a str>,
}

impl<'a> RedwoodsName<'a> {
    pub(crate) fn parse(name: &'a str) -> Result<Self> {
        Ok(Self { template: Template::of(name)?, symbols: symbols_of(name).skip(1).collect() })
    }

    pub(crate) fn has_form(&self) -> bool {
        self.symbols.iter().any(|symbol| symbol.starts_with('"'))
    }

    /// The symbols that must be rules: the ancestors, and a mother that is not over a word.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &'a str> {
        let mothers = usize::from(!self.has_form());
        let count = self.template.level().map_or(0, |level| level.saturating_add(mothers));
        self.symbols.iter().copied().take(count).filter(|&symbol| symbol != "^")
    }

    /// Whether the LKB looks this feature up while it unpacks.
    pub(crate) fn is_applied_by_lkb(&self) -> bool {
        self.template == Template::LocalTree { level: 0 }
    }

    /// Whether ACE looks this feature up while it generates: no words, at most two daughters, and
    /// at most three ancestors besides `^`.
    pub(crate) fn is_applied_by_ace(&self) -> bool {
        let Template::LocalTree { level } = self.template else { return false };
        let ancestors_fit = level <= 3 || (level == 4 && self.symbols.first() == Some(&"^"));
        ancestors_fit && !self.has_form() && self.symbols.len() <= level + 3
    }
}
