//! The names of Redwoods features, as between the brackets of a `.mem` line.

use std::fmt;

use crate::base::error::excerpt;
use crate::features::symbols_of;
use crate::tree::spelling::push_symbol;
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

/// A feature's name as the templates spell it, however a person or Lisp wrote it.
pub(crate) fn respell(name: &str, fold_case: bool) -> Result<String> {
    let mut symbols = symbols_of(name);
    let head = symbols.next().unwrap_or_default();
    let mut spelt =
        Template::of(head).map_or_else(|_| head.to_lowercase(), |template| template.to_string());
    for symbol in symbols {
        spelt.push(' ');
        push_symbol(symbol, fold_case, &mut spelt).ok_or_else(|| {
            Error::syntax(format!("a quote does not close in [{}]", excerpt(name)))
        })?;
    }
    Ok(spelt)
}
