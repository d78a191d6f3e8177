//! The keys that the format defines, and the users' own.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{self, IgnoredAny, MapAccess};
use serde_json::value::RawValue;

use crate::StructureKind;
use crate::data::OwnKeys;

/// A key as the line spells it.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Key<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Item,
    Candidate,
}

impl Object {
    fn keys(self) -> impl Iterator<Item = &'static str> {
        let (fields, kinds): (&[_], &[_]) = match self {
            Self::Item => (
                &[
                    "id",
                    "group",
                    "reference",
                    "references",
                    "reference_derivation",
                    "references_tokenized",
                    "tokenized",
                    "nbest",
                    "candidates",
                ],
                &[],
            ),
            Self::Candidate => {
                (&["string", "gold", "features", "base", "name"], StructureKind::ALL)
            }
        };
        fields.iter().copied().chain(kinds.iter().map(|kind| kind.name()))
    }

    /// The key of this object that `unknown` may be a slip for.
    fn likely_key(self, unknown: &str) -> Option<&'static str> {
        self.keys().find(|key| {
            // Short words are too near each other: `case` is no slip for `base`, nor `ids` for `id`.
            let slips = match key.len() {
                ..4 => 0,
                4..10 => 1,
                10.. => 2,
            };
            if unknown.len() > key.len() + slips + 2 {
                return false;
            }
            let unknown = unknown.trim().to_ascii_lowercase();
            unknown.bytes().next() == key.bytes().next()
                && strsim::osa_distance(&unknown, key) <= slips
        })
    }
}

/// A key that is ignored, and the key that it resembles.
#[derive(Clone, PartialEq)]
pub(in crate::formats) struct Misspelling {
    found: String,
    likely: &'static str,
}

impl Misspelling {
    pub(in crate::formats) fn describe(&self) -> String {
        format!("the key {:?} is ignored; is it {:?}?", self.found, self.likely)
    }
}

/// The keys of one line that the format does not define.
#[derive(Default)]
pub(super) struct UnknownKeys<'a> {
    pub(super) are_kept: bool,
    /// Every candidate tends to have the same keys, so each is looked up once.
    likely: FxHashMap<(Object, Cow<'a, str>), Option<&'static str>>,
    pub(super) misspellings: Vec<Misspelling>,
}

/// A line with more different keys than this uses them as data.
const MAX_EXAMINED_KEYS: usize = 256;

impl<'a> UnknownKeys<'a> {
    /// Takes the value of `key` from `map`. Returns the key if it may be misspelt.
    pub(super) fn read<A: MapAccess<'a>>(
        &mut self,
        object: Object,
        key: Cow<'a, str>,
        map: &mut A,
        kept: &mut OwnKeys,
    ) -> Result<Option<Misspelling>, A::Error> {
        if self.are_kept {
            let quoted = serde_json::to_string(&key).map_err(de::Error::custom)?;
            kept.0.extend([",", &quoted, ":", map.next_value::<&RawValue>()?.get()]);
        } else {
            map.next_value::<IgnoredAny>()?;
        }
        if self.likely.len() == MAX_EXAMINED_KEYS {
            return Ok(None);
        }
        let likely = self.likely.entry((object, key.clone()));
        let likely = *likely.or_insert_with(|| object.likely_key(&key));
        Ok(likely.map(|likely| Misspelling { found: key.into_owned(), likely }))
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

    pub(super) fn add_suspect(&mut self, suspect: Option<Misspelling>) {
        self.suspects.extend(suspect.filter(|suspect| !self.suspects.contains(suspect)));
    }

    /// Ends the object. Beside `string`, a key `string2` is the user's own.
    pub(super) fn close(&mut self, misspellings: &mut Vec<Misspelling>) {
        for suspect in self.suspects.drain(..) {
            let has_likely = self.defined.iter().any(|key| key == suspect.likely);
            if !has_likely && !misspellings.contains(&suspect) {
                misspellings.push(suspect);
            }
        }
        self.defined.clear();
    }
}
