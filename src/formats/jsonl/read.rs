//! From a line to an item.
//!
//! The item is filled in place, so that after a failure it tells which candidate was at fault.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::{Features, Flag, Name, Sentences, Text};
use crate::base::error::excerpt;
use crate::base::limits::MAX_CANDIDATES;
use crate::data::{Item, ItemCandidate, ItemId, ItemStructure, check_candidate_count};
use crate::{Error, Result, StructureKind};

/// Parses one line. `position`, from 1, is the id of an item that has none.
pub fn parse_item(line: &str, position: u64) -> Result<Item> {
    if !line.trim_start().starts_with('{') {
        let cause = format!("expected a JSON object, found `{}`", excerpt(line).escape_debug());
        return Err(Error::syntax(cause)
            .with_remedy("JSON Lines has one item a line, and --format names other formats"));
    }
    let mut draft = Draft::default();
    let mut parser = serde_json::Deserializer::from_str(line);
    let parsed = parser.deserialize_map(&mut draft).and_then(|()| parser.end());
    let checked = match parsed {
        Ok(()) => draft.check(),
        Err(error) => Err(draft.explain(&error, line)),
    };
    match (checked, draft.id) {
        (Ok(()), id) => Ok(Item { id: id.unwrap_or(position.into()), ..draft.item }),
        (Err(error), Some(id)) => Err(error.in_item(id)),
        (Err(error), None) => Err(error),
    }
}

#[derive(Default)]
struct Draft {
    item: Item,
    id: Option<ItemId>,
    list: ListState,
}

#[derive(Default, PartialEq)]
enum ListState {
    #[default]
    Unseen,
    Open,
    Closed,
}

impl Draft {
    fn check(&self) -> Result<()> {
        if self.list == ListState::Unseen {
            return Err(Error::syntax("the item has no \"candidates\""));
        }
        self.item.check()
    }

    fn explain(&self, error: &serde_json::Error, line: &str) -> Error {
        let count = self.item.candidates.len();
        if let Err(too_many) = check_candidate_count(count) {
            return too_many;
        }
        let column = error.column();
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
        let rest = line.get(column.saturating_sub(1)..).unwrap_or_default();
        let error = if error.is_eof() {
            Error::syntax("the line ends before the item does")
                .with_remedy("is the file cut off, or an item spread over several lines?")
        } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
            Error::syntax(format!("the number at column {column} is not finite"))
        } else {
            // The message may quote a whole value before it says what was expected.
            let (found, expected) = message.rsplit_once(", expected").unzip();
            let expected = expected.map(|what| format!(", expected{what}")).unwrap_or_default();
            let found = excerpt(found.unwrap_or(message));
            Error::syntax(format!("bad JSON at column {column}: {found}{expected}"))
        };
        if self.list == ListState::Open { error.in_candidate(count) } else { error }
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum ItemKey {
    Id,
    Group,
    #[serde(alias = "references")]
    Reference,
    ReferenceDerivation,
    Tokenized,
    Nbest,
    Candidates,
    #[serde(other)]
    Other,
}

impl<'de> Visitor<'de> for &mut Draft {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an item")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key()? {
            let item = &mut self.item;
            match key {
                ItemKey::Id => self.id = map.next_value::<Name>()?.0,
                ItemKey::Group => item.group = map.next_value::<Name>()?.into_text(),
                ItemKey::Reference => map.next_value_seed(Sentences(&mut item.references))?,
                ItemKey::ReferenceDerivation => {
                    item.reference_derivation = map.next_value::<Text>()?.0
                }
                ItemKey::Tokenized => item.tokenized = map.next_value::<Flag>()?.0 == Some(true),
                ItemKey::Nbest => item.is_nbest = map.next_value::<Flag>()?.0 == Some(true),
                ItemKey::Candidates if self.list == ListState::Closed => {
                    return Err(de::Error::duplicate_field("candidates"));
                }
                ItemKey::Candidates => map.next_value_seed(CandidateList(self))?,
                ItemKey::Other => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

struct CandidateList<'a>(&'a mut Draft);

impl<'de> DeserializeSeed<'de> for CandidateList<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for CandidateList<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of candidates")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Draft { item, list: state, .. } = self.0;
        *state = ListState::Open;
        while let Some(fields) = list.next_element::<CandidateFields>()? {
            item.has_gold_marks |= fields.has_gold_mark;
            item.candidates.push(fields.candidate);
            if item.candidates.len() > MAX_CANDIDATES {
                return Err(de::Error::custom("too many candidates"));
            }
        }
        *state = ListState::Closed;
        Ok(())
    }
}

#[derive(Default)]
struct CandidateFields {
    candidate: ItemCandidate,
    has_gold_mark: bool,
}

impl<'de> Deserialize<'de> for CandidateFields {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for CandidateFields {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"an object such as {"string": "…"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let candidate = &mut self.candidate;
            match key.as_str() {
                "string" => candidate.string = map.next_value::<Text>()?.0,
                "gold" => {
                    let mark = map.next_value::<Flag>()?.0;
                    (self.has_gold_mark, candidate.gold) = (mark.is_some(), mark == Some(true));
                }
                "features" => {
                    let features = map.next_value::<Option<Features>>()?;
                    candidate.features = features.map(|features| features.0).unwrap_or_default();
                }
                "base" => candidate.base = map.next_value()?,
                "name" => candidate.name = map.next_value::<Name>()?.into_text(),
                other => {
                    let Some(kind) = StructureKind::named(other) else {
                        map.next_value::<IgnoredAny>()?;
                        continue;
                    };
                    let Some(text) = map.next_value::<Text>()?.0 else { continue };
                    if let Some(first) = candidate.structure.replace(ItemStructure { kind, text }) {
                        let first = first.kind.name();
                        return Err(de::Error::custom(format!(
                            r#"it has both "{first}" and "{key}""#
                        )));
                    }
                }
            }
        }
        Ok(self)
    }
}
