//! An item's `forest`. It is filled in place, so that after a failure it tells the node at fault.

use std::{fmt, mem};

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::keys::{Key, Misspelling, Object, ObjectKeys};
use super::values::{Flag, Index};
use crate::base::limits::MAX_FOREST_ALTERNATIVES;
use crate::{Alternative, Error, Forest, ForestWord, Result};

#[derive(Default)]
pub(super) struct ForestDraft {
    /// Whether the item has a forest, if only one without nodes.
    pub(super) is_given: bool,
    nodes: Vec<Vec<Alternative>>,
    /// The alternatives so far of the node that is being read.
    open_node: Option<Vec<Alternative>>,
    is_open: bool,
    alternative_count: usize,
}

impl ForestDraft {
    /// A generator without results has a forest without nodes, which gives `None`.
    pub(super) fn finish(&mut self) -> Result<Option<Forest>> {
        (!self.nodes.is_empty()).then(|| Forest::new(mem::take(&mut self.nodes))).transpose()
    }

    pub(super) fn check_size(&self) -> Result<()> {
        if self.alternative_count <= MAX_FOREST_ALTERNATIVES {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the forest has more alternatives than the limit of {MAX_FOREST_ALTERNATIVES}"
        )))
    }

    /// Where reading stopped, if that was inside the forest.
    pub(super) fn place(&self) -> Option<String> {
        let node = self.is_open.then_some(self.nodes.len())?;
        Some(match &self.open_node {
            Some(alternatives) => format!("node {node}, alternative {}", alternatives.len()),
            None => format!("node {node}"),
        })
    }
}

/// Reads the whole forest.
pub(super) struct Nodes<'a> {
    pub(super) draft: &'a mut ForestDraft,
    pub(super) misspellings: &'a mut Vec<Misspelling>,
}

impl<'de> DeserializeSeed<'de> for Nodes<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Nodes<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a forest, which is a list of nodes")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        (self.draft.is_given, self.draft.is_open) = (true, true);
        while list.next_element_seed(NextNode(&mut self))?.is_some() {}
        self.draft.is_open = false;
        Ok(())
    }
}

struct NextNode<'a, 'b>(&'a mut Nodes<'b>);

impl<'de> DeserializeSeed<'de> for NextNode<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for NextNode<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of alternatives")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Nodes { draft, misspellings } = self.0;
        draft.open_node = Some(Vec::with_capacity(1));
        while let Some(alternative) = list.next_element_seed(NextAlternative(misspellings))? {
            draft.alternative_count += 1;
            draft.check_size().map_err(de::Error::custom)?;
            draft.open_node.get_or_insert_default().push(alternative);
        }
        draft.nodes.extend(draft.open_node.take());
        Ok(())
    }
}

struct NextAlternative<'a>(&'a mut Vec<Misspelling>);

impl<'de> DeserializeSeed<'de> for NextAlternative<'_> {
    type Value = Alternative;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Alternative, D::Error> {
        parser.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for NextAlternative<'_> {
    type Value = Alternative;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"an object such as {"surface": "…"} or {"daughters": […]}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Alternative, A::Error> {
        let (mut word, mut name, mut daughters) = (ForestWord::default(), None, None);
        let mut keys = ObjectKeys::default();
        while let Some(Key(key)) = map.next_key()? {
            match &*key {
                "rule" => name = map.next_value()?,
                "daughters" => daughters = map.next_value::<Option<Vec<Index>>>()?,
                "entry" => word.entry = map.next_value()?,
                "type" => word.lexical_type = map.next_value()?,
                "form" => word.form = map.next_value()?,
                "surface" => word.surface = map.next_value()?,
                "initial" => word.initial = map.next_value()?,
                "no_space_before" => word.no_space_before = map.next_value::<Flag>()?.is_set(),
                "no_space_after" => word.no_space_after = map.next_value::<Flag>()?.is_set(),
                "base" | "features" | "gold" => {
                    if map.next_value::<Option<IgnoredAny>>()?.is_some() {
                        return Err(de::Error::custom(format_args!(
                            "only a candidate in a list can have {key:?}"
                        )));
                    }
                }
                _ => {
                    keys.add_unknown(Object::Alternative, &key);
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            }
            keys.add_defined(key)?;
        }
        keys.close(self.0);
        let texts = [&word.entry, &word.lexical_type, &word.form, &word.surface, &word.initial];
        let is_word =
            texts.iter().any(|text| text.is_some()) || word.no_space_before || word.no_space_after;
        let daughters: Vec<_> = daughters.into_iter().flatten().map(|index| index.0).collect();
        let is_rule = name.is_some() || !daughters.is_empty();
        match (is_word, is_rule) {
            (true, true) => Err(de::Error::custom("it has the keys of both a word and a rule")),
            (true, false) => Ok(Alternative::Word(word)),
            (false, true) => Ok(Alternative::Rule { name, daughters }),
            (false, false) => {
                Err(de::Error::custom(r#"it has no "daughters", "form" or "surface""#))
            }
        }
    }
}
