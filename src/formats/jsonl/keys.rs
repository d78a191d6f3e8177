//! The keys that the format defines, and the users' own.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{self, IgnoredAny, MapAccess};
use serde_json::value::RawValue;

use crate::StructureKind;
use crate::data::OwnKeys;

/// A key as the line spells it.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Key<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

#[derive(Clone, Copy)]
pub(super) enum Object {
    Item,
    Candidate,
    Alternative,
}

impl Object {
    fn keys(self) -> impl Iterator<Item = &'static str> {
        let (fields, kinds): (&[_], &[_]) = match self {
            Self::Item => (
                &[
                    "id",
                    "group",
                    "context",
                    "reference",
                    "references",
                    "reference_derivation",
                    "references_tokenized",
                    "tokenized",
                    "nbest",
                    "complete",
                    "candidates",
                    "forest",
                    "template",
                    "slots",
                ],
                &[],
            ),
            Self::Candidate => {
                (&["string", "gold", "features", "base", "name", "mrs"], StructureKind::ALL)
            }
            Self::Alternative => (
                &[
                    "rule",
                    "daughters",
                    "entry",
                    "type",
                    "form",
                    "surface",
                    "initial",
                    "no_space_before",
                    "no_space_after",
                ],
                &[],
            ),
        };
        fields.iter().copied().chain(kinds.iter().map(|kind| kind.name()))
    }

    /// The key of this object that `unknown` may be a slip for.
    fn likely_key(self, unknown: &str) -> Option<&'static str> {
        if let (Self::Candidate, Some(key)) = (self, RANKING_KEYS.iter().find(|&&it| it == unknown))
        {
            return Some(key);
        }
        let unknown = unknown.trim_ascii();
        let initial = unknown.bytes().next()?.to_ascii_lowercase();
        self.keys().find(|key| key.as_bytes()[0] == initial && is_slip_for(unknown, key))
    }
}

fn is_slip_for(unknown: &str, key: &str) -> bool {
    // Short words are too near each other: `ids` is no slip for `id`.
    let slips = match key.len() {
        ..4 => 0,
        4..10 => 1,
        10.. => 2,
    };
    // This runs for each key of each candidate, so most are turned away before the edit distance.
    let is_foreign = |byte: &u8| !key.as_bytes().contains(&byte.to_ascii_lowercase());
    unknown.len().abs_diff(key.len()) <= slips
        && unknown.bytes().filter(is_foreign).count() <= slips
        && strsim::osa_distance(&unknown.to_ascii_lowercase(), key) <= slips
}

/// Keys of an item that change its ranking, and that mean nothing on a candidate.
const RANKING_KEYS: [&str; 2] = ["context", "tokenized"];

/// A key that is ignored, and the key that it resembles. If they are the same, it is out of place.
#[derive(Clone, PartialEq)]
pub(in crate::formats) struct Misspelling {
    found: String,
    likely: &'static str,
}

impl Misspelling {
    pub(in crate::formats) fn describe(&self) -> String {
        let Self { found, likely } = self;
        match found == likely {
            true => format!("the key {found:?} of a candidate is ignored; give it to the item"),
            false => format!("the key {found:?} is ignored; is it {likely:?}?"),
        }
    }
}

/// More would be no help, and take time to tell apart.
const MAX_MISSPELLINGS: usize = 16;

/// The keys of one line that the format does not define.
#[derive(Default)]
pub(super) struct UnknownKeys {
    pub(super) are_kept: bool,
    pub(super) misspellings: Vec<Misspelling>,
}

impl UnknownKeys {
    /// Takes the value of `key` from `map`, and adds both to `kept` if they are to be kept.
    pub(super) fn read<'a, A: MapAccess<'a>>(
        &self,
        key: &str,
        map: &mut A,
        kept: &mut OwnKeys,
    ) -> Result<(), A::Error> {
        if self.are_kept {
            self.read_raw(key, map, kept)?;
        } else {
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }

    /// As [`Self::read`], and gives the value unless it is null.
    pub(super) fn read_raw<'a, A: MapAccess<'a>>(
        &self,
        key: &str,
        map: &mut A,
        kept: &mut OwnKeys,
    ) -> Result<Option<&'a RawValue>, A::Error> {
        let value: &RawValue = map.next_value()?;
        if self.are_kept {
            let quoted = serde_json::to_string(key).map_err(de::Error::custom)?;
            kept.0.extend([",", &quoted, ":", value.get()]);
        }
        Ok((value.get() != "null").then_some(value))
    }
}

/// The keys of the object being read.
#[derive(Default)]
pub(super) struct ObjectKeys<'a> {
    defined: Vec<Cow<'a, str>>,
    suspects: Vec<Misspelling>,
}

impl<'a> ObjectKeys<'a> {
    pub(super) fn add_defined<E: de::Error>(&mut self, key: Cow<'a, str>) -> Result<(), E> {
        if self.defined.contains(&key) {
            return Err(E::custom(format_args!("the key {key:?} occurs twice")));
        }
        self.defined.push(key);
        Ok(())
    }

    pub(super) fn add_unknown(&mut self, object: Object, key: &str) {
        if let Some(likely) = object.likely_key(key)
            && self.suspects.len() < MAX_MISSPELLINGS
        {
            self.suspects.push(Misspelling { found: key.to_owned(), likely });
        }
    }

    /// Ends the object. Beside `string`, a key `string2` is the user's own.
    pub(super) fn close(&mut self, misspellings: &mut Vec<Misspelling>) {
        for suspect in self.suspects.drain(..) {
            let has_likely = self.defined.iter().any(|key| key == suspect.likely);
            if !has_likely
                && misspellings.len() < MAX_MISSPELLINGS
                && !misspellings.contains(&suspect)
            {
                misspellings.push(suspect);
            }
        }
        self.defined.clear();
    }
}
