//! A candidate as the caller hands it over: borrowed text, not yet parsed.

use std::borrow::Cow;

use super::print::{as_in_print, without_token_spaces};
use super::structure::Structure;
use crate::base::limits::{check_candidate_count, check_text_bytes};
use crate::base::{Stop, memory};
use crate::{Error, Result, StructureKind};

/// One realisation, reading or translation. Give whatever the ranker's model needs.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The sentence as a reader would see it.
    pub string: Option<&'a str>,
    /// Its analysis.
    pub structure: Option<Structure<'a>>,
    /// The caller's own numbers, weighted by name.
    pub features: &'a [NamedValue<'a>],
    /// A natural-log score that is added. All candidates of a list have one, or none.
    pub base: Option<f64>,
    /// Whether `string` was made from its tree, with a space between each two words.
    pub(crate) is_spaced: bool,
}

impl<'a> Candidate<'a> {
    /// A candidate that is only a sentence.
    pub fn from_string(string: &'a str) -> Self {
        Self { string: Some(string), ..Self::default() }
    }

    /// A sentence with its DELPH-IN derivation.
    pub fn with_derivation(string: &'a str, derivation: &'a str) -> Self {
        Self::from_string(string).structure(Structure::Derivation(derivation))
    }

    /// The same candidate with this analysis.
    #[must_use]
    pub fn structure(self, structure: Structure<'a>) -> Self {
        Self { structure: Some(structure), ..self }
    }

    /// The same candidate with these numbers of the caller's.
    #[must_use]
    pub fn features(self, features: &'a [NamedValue<'a>]) -> Self {
        Self { features, ..self }
    }

    /// The same candidate with this base score.
    #[must_use]
    pub fn base(self, base: f64) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Its string as people read it.
    pub(crate) fn printed(&self) -> Option<Cow<'a, str>> {
        let string = self.string?;
        Some(if self.is_spaced { as_in_print(string).into() } else { string.into() })
    }

    /// Its string as a neural model reads it.
    pub(crate) fn running_text(&self) -> Option<Cow<'a, str>> {
        self.printed().map(without_token_spaces)
    }

    pub(crate) fn has_derivation(&self) -> bool {
        self.structure.is_some_and(|structure| structure.kind() == StructureKind::Derivation)
    }

    /// Whether it has a string, and that is only white space.
    #[inline]
    pub(crate) fn is_blank(&self) -> bool {
        self.string.is_some_and(|string| string.trim_start().is_empty())
    }

    /// Whether one of its numbers says that it is impossible.
    #[inline]
    pub(crate) fn is_ruled_out(&self) -> bool {
        self.features.iter().map(|feature| feature.value).chain(self.base).any(rules_out)
    }

    /// Refuses a list that is too long, has NaN or +∞ as a number, or has base scores on only some
    /// candidates.
    pub(crate) fn check_list(candidates: &[Self], stop: &Stop) -> Result<()> {
        check_candidate_count(candidates.len())?;
        let is_refused = |value: f64| value.is_nan() || value == f64::INFINITY;
        for (index, candidate) in candidates.iter().enumerate() {
            stop.check_at(index)?;
            let refused = candidate.features.iter().find(|feature| is_refused(feature.value));
            let cause = match (refused, candidate.base, candidates[0].base) {
                (Some(NamedValue { name, value }), ..) => {
                    format!("the feature {name:?} is {value}")
                }
                (_, Some(base), _) if is_refused(base) => format!("the base score is {base}"),
                (_, None, Some(_)) => "it has no base score, but candidate 0 has one".to_owned(),
                (_, Some(_), None) => "it has a base score, but candidate 0 has none".to_owned(),
                _ => continue,
            };
            return Err(Error::argument(cause).in_candidate(index));
        }
        Ok(())
    }

    /// Every candidate's string, for a ranker that needs them.
    pub(crate) fn strings(candidates: &[Self], stop: &Stop) -> Result<Vec<&'a str>> {
        let mut strings = memory::with_capacity(candidates.len())?;
        for (index, candidate) in candidates.iter().enumerate() {
            stop.check_at(index)?;
            let Some(string) = candidate.string else {
                let cause = "the ranker needs a string, but the candidate has none";
                return Err(Error::mismatch(cause).in_candidate(index));
            };
            check_text_bytes(string.len()).map_err(|error| error.in_candidate(index))?;
            strings.push(string);
        }
        Ok(strings)
    }
}

/// Whether a number is −∞, or the lowest finite one, which stands for that in JSON.
#[inline]
pub(crate) fn rules_out(value: f64) -> bool {
    value <= f64::MIN
}

/// A numeric feature from the caller.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedValue<'a> {
    /// The name that the model knows it by.
    pub name: Cow<'a, str>,
    /// A finite number, or −∞, which like a base score of −∞ puts the candidate last.
    pub value: f64,
}
