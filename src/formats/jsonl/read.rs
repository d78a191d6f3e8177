//! From a line to an item.
//!
//! The item is filled in place, so that after a failure it tells which candidate was at fault.

use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::forest::{ForestDraft, Nodes};
use super::keys::{Key, Misspelling, Object, ObjectKeys, UnknownKeys};
use super::template::TemplateDraft;
use super::values::{Features, Flag, Name, Sentences, without_minus_infinity};
use crate::base::error::excerpt;
use crate::data::{Item, ItemCandidate, ItemId, ItemStructure};
use crate::formats::limits::{check_candidate_count, check_texts};
use crate::formats::packing::{PackedItem, Packing};
use crate::{Error, Forest, Result, Stop, StructureKind, kinds};

/// Parses one line, with the user's own keys. `position`, from 1, is the id of an item without one.
pub fn parse_item(line: &str, position: u64) -> Result<Item> {
    parse_packed_item(line, position)?.unpack(&Stop::default())
}

/// As [`parse_item`], but a forest is not unpacked.
pub fn parse_packed_item(line: &str, position: u64) -> Result<PackedItem> {
    parse_line(line, position, true).map(|(item, _)| item)
}

/// As [`parse_packed_item`], and also gives the keys that seem to be misspelt.
pub(in crate::formats) fn parse_line(
    line: &str,
    position: u64,
    keeps_own_keys: bool,
) -> Result<(PackedItem, Vec<Misspelling>)> {
    if !line.trim_start().starts_with('{') {
        let cause = format!("expected a JSON object, found `{}`", excerpt(line).escape_debug());
        return Err(Error::syntax(cause).with_option_remedy(
            "JSON Lines has one item a line, and {format} names others, such as `lines`",
        ));
    }
    let mut draft = Draft::default();
    draft.unknown.are_kept = keeps_own_keys;
    let mut parser = serde_json::Deserializer::from_str(line);
    let checked = match parser.deserialize_map(&mut draft).and_then(|()| parser.end()) {
        Ok(()) => draft.finish().map_err(|error| draft.with_misspelling(error)),
        Err(error) => match without_minus_infinity(line) {
            Some(mended) => return parse_line(&mended, position, keeps_own_keys),
            None => Err(draft.explain(&error, line)),
        },
    };
    match (checked, draft.id) {
        (Ok(forest), id) => {
            let item = Item { id: id.unwrap_or(position.into()), ..draft.item };
            let packing = forest.map(Packing::Forest);
            Ok((PackedItem { item, packing }, draft.unknown.misspellings))
        }
        (Err(error), Some(id)) => Err(error.in_item(id)),
        (Err(error), None) => Err(error),
    }
}

#[derive(Default)]
struct Draft<'de> {
    item: Item,
    id: Option<ItemId>,
    list: ListState,
    forest: ForestDraft,
    template: TemplateDraft<'de>,
    unknown: UnknownKeys,
    /// Kept from one candidate to the next, for its memory.
    candidate_keys: ObjectKeys<'de>,
}

#[derive(Default, PartialEq)]
enum ListState {
    #[default]
    Unseen,
    Open,
    Closed,
}

impl Draft<'_> {
    fn finish(&mut self) -> Result<Option<Forest>> {
        let forest = if self.list == ListState::Unseen && !self.forest.is_given {
            let missing =
                || Error::syntax(r#"the item has no "candidates", "forest" or "template""#);
            Some(self.template.finish()?.ok_or_else(missing)?)
        } else {
            self.forest.finish()?
        };
        if forest.is_some() && !self.item.candidates.is_empty() {
            return Err(Error::syntax(r#"the item has both "candidates" and a "forest""#));
        }
        check_texts(&self.item)?;
        add_missing_strings(&mut self.item)?;
        Ok(forest)
    }

    /// A key that was ignored may be why another is missing.
    fn with_misspelling(&self, error: Error) -> Error {
        match self.unknown.misspellings.first() {
            Some(misspelling) => error.with_remedy(misspelling.describe()),
            None => error,
        }
    }

    fn explain(&self, error: &serde_json::Error, line: &str) -> Error {
        let count = self.item.candidates.len();
        if let Err(too_many) = check_candidate_count(count).and(self.forest.check_size()) {
            return too_many;
        }
        let column = error.column();
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
        let rest = line.get(column.saturating_sub(1)..).unwrap_or_default();
        let cause = if error.is_eof() {
            "the line ends before the item does; is the file cut off, or an item spread over \
             several lines?"
                .to_owned()
        } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
            format!("the number at column {column} is not finite")
        } else {
            // The message may quote a whole value before it says what was expected.
            let (found, expected) = message.rsplit_once(", expected").unzip();
            let expected = expected.map(|what| format!(", expected{what}")).unwrap_or_default();
            let found = excerpt(found.unwrap_or(message));
            format!("bad JSON at column {column}: {found}{expected}")
        };
        match self.forest.place() {
            Some(place) => self.with_misspelling(Error::syntax(format!("{place}: {cause}"))),
            None if self.list == ListState::Open => Error::syntax(cause).in_candidate(count),
            None => Error::syntax(cause),
        }
    }
}

impl<'de> Visitor<'de> for &mut Draft<'de> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an item")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut keys = ObjectKeys::default();
        while let Some(Key(key)) = map.next_key()? {
            let item = &mut self.item;
            match &*key {
                "id" => self.id = map.next_value::<Name>()?.0,
                "group" => item.group = map.next_value::<Name>()?.into_text(),
                "context" => {
                    let mut sentences = Vec::new();
                    map.next_value_seed(Sentences(&mut sentences))?;
                    item.context = (!sentences.is_empty()).then(|| sentences.join(" "));
                }
                "reference" | "references" => {
                    map.next_value_seed(Sentences(&mut item.references))?
                }
                "reference_derivation" => item.reference_derivation = map.next_value()?,
                "references_tokenized" => {
                    item.references_tokenized = map.next_value::<Flag>()?.is_set()
                }
                "tokenized" => item.tokenized = map.next_value::<Flag>()?.is_set(),
                "nbest" => item.is_nbest = map.next_value::<Flag>()?.is_set(),
                "complete" => item.is_incomplete = map.next_value::<Flag>()?.0 == Some(false),
                "candidates" => map.next_value_seed(CandidateList(self))?,
                "forest" => map.next_value_seed(Nodes {
                    draft: &mut self.forest,
                    misspellings: &mut self.unknown.misspellings,
                })?,
                "template" => {
                    self.template.template =
                        self.unknown.read_raw(&key, &mut map, &mut item.own_keys)?
                }
                "slots" => {
                    self.template.slots =
                        self.unknown.read_raw(&key, &mut map, &mut item.own_keys)?
                }
                _ => {
                    keys.add_unknown(Object::Item, &key);
                    self.unknown.read(&key, &mut map, &mut item.own_keys)?;
                    continue;
                }
            }
            keys.add_defined(key)?;
        }
        keys.close(&mut self.unknown.misspellings);
        Ok(())
    }
}

struct CandidateList<'a, 'de>(&'a mut Draft<'de>);

impl<'de> DeserializeSeed<'de> for CandidateList<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for CandidateList<'_, 'de> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of candidates")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let draft = self.0;
        draft.list = ListState::Open;
        while list.next_element_seed(NextCandidate(draft))?.is_some() {
            check_candidate_count(draft.item.candidates.len()).map_err(de::Error::custom)?;
        }
        draft.list = ListState::Closed;
        Ok(())
    }
}

/// Adds a candidate to the item.
struct NextCandidate<'a, 'de>(&'a mut Draft<'de>);

impl<'de> DeserializeSeed<'de> for NextCandidate<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for NextCandidate<'_, 'de> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"an object such as {"string": "…"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Draft { item, unknown, candidate_keys: keys, .. } = self.0;
        let mut candidate = ItemCandidate::default();
        while let Some(Key(key)) = map.next_key()? {
            match &*key {
                "string" => candidate.string = map.next_value()?,
                "gold" => {
                    let mark: Flag = map.next_value()?;
                    item.has_gold_marks |= mark.0.is_some();
                    candidate.gold = mark.is_set();
                }
                "features" => {
                    let features: Option<Features> = map.next_value()?;
                    candidate.features = features.map(|features| features.0).unwrap_or_default();
                }
                "mrs" => {
                    // PyDelphin also writes an MRS as an object, which no generator reads.
                    let value: &RawValue = map.next_value()?;
                    candidate.mrs = serde_json::from_str(value.get()).unwrap_or_else(|_| {
                        candidate.own_keys.0.extend([r#","mrs":"#, value.get()]);
                        None
                    });
                }
                "base" => candidate.base = map.next_value()?,
                "name" => candidate.name = map.next_value::<Name>()?.into_text(),
                other => match StructureKind::named(other) {
                    Some(kind) => set_structure(&mut candidate, kind, map.next_value()?)?,
                    None => {
                        keys.add_unknown(Object::Candidate, other);
                        unknown.read(other, &mut map, &mut candidate.own_keys)?;
                        continue;
                    }
                },
            }
            keys.add_defined(key)?;
        }
        keys.close(&mut unknown.misspellings);
        item.candidates.push(candidate);
        Ok(())
    }
}

fn set_structure<E: de::Error>(
    candidate: &mut ItemCandidate,
    kind: StructureKind,
    text: Option<String>,
) -> Result<(), E> {
    let Some(text) = text else { return Ok(()) };
    let new = ItemStructure { kind, text };
    // DELPH-IN's tools give a tree beside each derivation, and the derivation says more.
    let (structure, spare_tree) = match candidate.structure.take() {
        None => (new, None),
        Some(first) if first.kind == StructureKind::Tree => (new, Some(first.text)),
        Some(first) if kind == StructureKind::Tree => (first, Some(new.text)),
        Some(first) => {
            let (first, second) = (first.kind.name(), kind.name());
            return Err(E::custom(format_args!("it has both {first:?} and {second:?}")));
        }
    };
    candidate.structure = Some(structure);
    if let Some(tree) = spare_tree {
        let quoted = serde_json::to_string(&tree).map_err(E::custom)?;
        candidate.own_keys.0.extend([r#","tree":"#, &quoted]);
    }
    Ok(())
}

/// Checks each structure whose words spell a sentence, and lets that stand for a missing string.
pub(in crate::formats) fn add_missing_strings(item: &mut Item) -> Result<()> {
    for (index, candidate) in item.candidates.iter_mut().enumerate() {
        let Some(structure) = &candidate.structure else { continue };
        let sentence = kinds::sentence(structure.borrowed());
        let sentence = sentence.map_err(|error| error.in_candidate(index))?;
        if candidate.string.is_none() && sentence.is_some() {
            (candidate.string, candidate.is_spaced) = (sentence, true);
        }
    }
    Ok(())
}
