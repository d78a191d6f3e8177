//! From an item to a line.

use std::io::{self, Write};
use std::ops::Not;

use serde::{Serialize, Serializer};

use crate::data::{Item, ItemCandidate, ItemId, ItemStructure, OwnKeys};
use crate::formats::Warnings;
use crate::formats::limits::check_item_bytes;
use crate::formats::packing::{PackedItem, Packing, unpack_strings};
use crate::{NamedValue, Result, Stop};

/// Writes one line, from which [`parse_item`](super::parse_item) gives the same item.
pub fn write_item(item: &Item, out: &mut dyn Write) -> Result<()> {
    let mut line = open_item(item)?;
    let marked = item.has_gold_marks || item.has_gold();
    for (index, candidate) in item.candidates.iter().enumerate() {
        push_candidate(&mut line, index, candidate, marked)?;
    }
    line.extend(b"]}\n");
    check_item_bytes(line.len()).map_err(|error| item.locate(error))?;
    Ok(out.write_all(&line)?)
}

/// As [`write_item`] of the unpacked item. But a forest's derivations are made one at a time, and
/// its line is written even if it is too long to be read again, which `warnings` then hears.
pub fn write_unpacked(read: PackedItem, out: &mut dyn Write, warnings: &Warnings) -> Result<()> {
    let PackedItem { item, packing: Some(Packing::Forest(forest)) } = read else {
        return write_item(&read.unpack(&Stop::default())?, out);
    };
    let item = unpack_strings(item, &forest)?;
    let (mut piece, mut bytes) = (open_item(&item)?, 0);
    for (index, (tree, marks)) in forest.unpack()?.zip(&item.candidates).enumerate() {
        let candidate = ItemCandidate { gold: marks.gold, ..tree.into() };
        push_candidate(&mut piece, index, &candidate, item.has_gold_marks)?;
        out.write_all(&piece)?;
        bytes += piece.len();
        piece.clear();
    }
    out.write_all(b"]}\n")?;
    if let Err(too_long) = check_item_bytes(bytes) {
        let advice = "so realrank cannot read it back; give it the forest instead";
        warnings.about_item(&item, format_args!("unpacked, {too_long}, {advice}"));
    }
    Ok(())
}

/// The start of a line, up to its first candidate.
fn open_item(item: &Item) -> io::Result<Vec<u8>> {
    let (reference, references) = match item.references.as_slice() {
        [only] => (Some(only.as_str()), &[][..]),
        several => (None, several),
    };
    let fields = ItemFields {
        id: &item.id,
        group: item.group.as_deref(),
        context: item.context.as_deref(),
        reference,
        references,
        reference_derivation: item.reference_derivation.as_deref(),
        references_tokenized: item.references_tokenized,
        tokenized: item.tokenized,
        nbest: item.is_nbest,
        complete: item.is_incomplete.then_some(false),
    };
    let mut line = Vec::new();
    open_object(&mut line, &fields, &item.own_keys)?;
    line.extend(br#","candidates":["#);
    Ok(line)
}

fn push_candidate(
    line: &mut Vec<u8>,
    index: usize,
    candidate: &ItemCandidate,
    marked: bool,
) -> io::Result<()> {
    if index > 0 {
        line.push(b',');
    }
    open_object(line, &CandidateFields::new(candidate, marked), &candidate.own_keys)?;
    line.push(b'}');
    Ok(())
}

/// Writes an object without its closing brace.
fn open_object(line: &mut Vec<u8>, fields: &impl Serialize, own_keys: &OwnKeys) -> io::Result<()> {
    serde_json::to_writer(&mut *line, fields)?;
    line.pop();
    line.extend(own_keys.0.as_bytes());
    Ok(())
}

#[derive(Serialize)]
struct ItemFields<'a> {
    id: &'a ItemId,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    references: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    reference_derivation: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    references_tokenized: bool,
    #[serde(skip_serializing_if = "Not::not")]
    tokenized: bool,
    #[serde(skip_serializing_if = "Not::not")]
    nbest: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
}

#[derive(Serialize)]
struct CandidateFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    string: Option<&'a str>,
    #[serde(flatten, serialize_with = "under_its_kind")]
    structure: &'a Option<ItemStructure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mrs: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gold: Option<bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_object")]
    features: &'a [NamedValue<'static>],
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<f64>,
}

impl<'a> CandidateFields<'a> {
    fn new(candidate: &'a ItemCandidate, marked: bool) -> Self {
        Self {
            name: candidate.name.as_deref(),
            // Once written, it would be read as the user's own spelling.
            string: candidate.string.as_deref().filter(|_| !candidate.is_spaced),
            structure: &candidate.structure,
            mrs: candidate.mrs.as_deref(),
            gold: marked.then_some(candidate.gold),
            features: &candidate.features,
            base: candidate.base,
        }
    }
}

fn as_object<S: Serializer>(features: &[NamedValue], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(features.iter().map(|feature| (&feature.name, feature.value)))
}

fn under_its_kind<S: Serializer>(
    structure: &Option<ItemStructure>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(structure.iter().map(|structure| (structure.kind.name(), &structure.text)))
}
