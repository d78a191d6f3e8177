//! A candidate as the caller hands it over: borrowed text, not yet parsed.

use std::borrow::Cow;

use super::Structure;
use crate::base::limits::{MAX_CANDIDATES, MAX_STRUCTURE_BYTES};
use crate::{Error, Result};

/// One realisation, reading or translation. Give whatever the ranker's model needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate<'a> {
    /// The sentence as a reader would see it.
    pub string: Option<&'a str>,
    /// Its analysis.
    pub structure: Option<Structure<'a>>,
    /// The caller's own numbers, weighted by name.
    pub features: &'a [NamedValue<'a>],
    /// A natural-log score that is added as it is. All candidates of a list have one, or none.
    pub base: Option<f64>,
}

impl<'a> Candidate<'a> {
    /// A candidate that is only a sentence.
    pub fn from_string(string: &'a str) -> Self {
        Self { string: Some(string), ..Self::default() }
    }

    /// A sentence with its DELPH-IN derivation.
    pub fn with_derivation(string: &'a str, derivation: &'a str) -> Self {
        Self { structure: Some(Structure::Derivation(derivation)), ..Self::from_string(string) }
    }

    /// Refuses a list that is too long, or whose base scores are not finite or not on all.
    pub(crate) fn check_list(candidates: &[Self]) -> Result<()> {
        Self::check_count(candidates.len())?;
        for (index, candidate) in candidates.iter().enumerate() {
            let cause = match (candidate.base, candidates[0].base) {
                (Some(base), _) if !base.is_finite() => format!("the base score is {base}"),
                (None, Some(_)) => "it has no base score, but candidate 0 has one".to_owned(),
                (Some(_), None) => "it has a base score, but candidate 0 has none".to_owned(),
                _ => continue,
            };
            return Err(Error::argument(cause).in_candidate(index));
        }
        Ok(())
    }

    pub(crate) fn check_count(count: usize) -> Result<()> {
        if count <= MAX_CANDIDATES {
            return Ok(());
        }
        Err(Error::limit(format!("{count} candidates are more than the limit of {MAX_CANDIDATES}")))
    }

    /// Every candidate's string, for a ranker that needs them.
    pub(crate) fn strings(candidates: &[Self]) -> Result<Vec<&'a str>> {
        let mut strings = Vec::with_capacity(candidates.len());
        for (index, candidate) in candidates.iter().enumerate() {
            let string = match candidate.string {
                None => {
                    Err(Error::mismatch("the ranker needs a string, but the candidate has none"))
                }
                Some(string) if string.len() > MAX_STRUCTURE_BYTES => {
                    Err(Error::limit("the string is larger than the limit of 16 MiB"))
                }
                Some(string) => Ok(string),
            };
            strings.push(string.map_err(|error| error.in_candidate(index))?);
        }
        Ok(strings)
    }
}

/// A numeric feature from the caller.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedValue<'a> {
    /// The name that the model knows it by.
    pub name: Cow<'a, str>,
    /// A finite number.
    pub value: f64,
}
