//! The events of all items, with one numbering of their features.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::clusters::given_away;
use super::event::Event;
use super::event_extractor::{EventExtractor, Grammar, ItemEvent};
use super::feature_set::{self, FeatureSet, ItemKind, group_names, group_of};
use super::treebank::Census;
use crate::base::memory::Room;
use crate::data::Item;
use crate::features::{Feature, FeatureKind, Key};
use crate::kinds::Templates;
use crate::model::{BaseScore, Settings};
use crate::strings::StringTemplate;
use crate::{Error, Result, StructureKind};

/// What a feature takes with its name and its place in the tables.
pub(super) const BYTES_PER_FEATURE: usize = 256;

/// Training items, and perhaps held-out ones, as the optimiser needs them.
pub(super) struct Corpus {
    pub(super) extractor: Arc<EventExtractor>,
    pub(super) events: Vec<Event>,
    /// For each event, its item without structures.
    pub(super) items: Vec<Item>,
    /// The events from here on are held out.
    pub(super) first_held_out: Option<usize>,
    /// The held-out items that were left out, since training gives them away.
    left_out: Vec<Item>,
    /// The training items that have no candidates, and so no event.
    empty: Census,
    /// Those that tell some candidates apart, by their numbers in the events.
    pub(super) features: Vec<Feature>,
    number_of: FxHashMap<Key, u32>,
    /// That of the first item.
    kind: ItemKind,
    pub(super) grammar: Grammar,
    pub(super) room: Room,
}

impl Corpus {
    pub(super) fn new(extractor: EventExtractor) -> Self {
        Self {
            extractor: Arc::new(extractor),
            events: Vec::new(),
            items: Vec::new(),
            first_held_out: None,
            left_out: Vec::new(),
            empty: Census::default(),
            features: Vec::new(),
            number_of: FxHashMap::default(),
            kind: ItemKind::default(),
            grammar: Grammar::default(),
            room: Room::default(),
        }
    }

    /// Adds an item. Fails if it is of another kind than the earlier ones.
    pub(super) fn push(&mut self, mut new: ItemEvent) -> Result<()> {
        if new.item.candidates.is_empty() {
            if self.first_held_out.is_none() {
                self.empty.add(&new.item);
            }
            return Ok(());
        }
        if self.events.is_empty() {
            self.kind = new.kind;
        }
        self.check_like_first(&new).map_err(|error| new.item.locate(error))?;
        let known = self.features.len();
        for member in new.event.patterns.members.cells_mut() {
            let number_in_item = member.feature;
            member.feature =
                *self.number_of.entry(new.features.key(number_in_item)).or_insert_with(|| {
                    self.features.push(new.features.feature(number_in_item));
                    self.features.len() as u32 - 1
                });
        }
        let new_features = self.features.len() - known;
        self.room.take(new.event.bytes() + new.item.bytes() + new_features * BYTES_PER_FEATURE)?;
        self.grammar.merge(new.grammar);
        self.events.push(new.event);
        self.items.push(new.item);
        Ok(())
    }

    /// Leaves out the held-out items that would be no fair test.
    pub(super) fn leave_out_given_away(&mut self) {
        let Some(first) = self.first_held_out else { return };
        let verdicts = given_away(&self.events, first);
        let held_out = self.events.split_off(first).into_iter().zip(self.items.split_off(first));
        for ((event, item), is_given_away) in held_out.zip(verdicts) {
            if is_given_away {
                self.left_out.push(item);
            } else {
                self.events.push(event);
                self.items.push(item);
            }
        }
    }

    pub(super) fn note_on_left_out(&self) -> Option<String> {
        let (first, count) = (&self.left_out.first()?.id, self.left_out.len());
        let all = count + self.events.len() - self.training().end;
        Some(format!(
            "{count} of {all} held-out items are left out, since they share a right sentence, their \
             candidates or a group with a training item; the first is item {first}"
        ))
    }

    pub(super) fn note_on_incomplete(&self) -> Option<String> {
        let count = self.events[self.training()].iter().filter(|event| event.is_incomplete).count();
        (count > 0).then(|| {
            format!("{count} items are not trained on, since the search for their candidates stopped at a limit")
        })
    }

    fn check_like_first(&self, new: &ItemEvent) -> Result<()> {
        let Some((event, item)) = self.events.first().zip(self.items.first()) else {
            return Ok(());
        };
        let difference = if self.kind.structure != new.kind.structure {
            "its kind of structure"
        } else if self.has_base(item) != self.has_base(&new.item) {
            "having base scores"
        } else if self.kind != new.kind
            || event.gains.is_some() != new.event.gains.is_some()
            || item.tokenized != new.item.tokenized
        {
            "being a translation list or tokenized"
        } else {
            return Ok(());
        };
        Err(Error::mismatch(format!(
            "it differs from the first item, {}, in {difference}",
            item.id
        )))
    }

    /// Whether the item has base scores, and they count.
    pub(super) fn has_base(&self, item: &Item) -> bool {
        !self.extractor.options.ignores_base && item.candidates[0].base.is_some()
    }

    pub(super) fn training(&self) -> Range<usize> {
        0..self.first_held_out.unwrap_or(self.events.len())
    }

    /// Whether the objective is BLEU or chrF.
    pub(super) fn has_gains(&self) -> bool {
        self.events.first().is_some_and(|event| event.gains.is_some())
    }

    pub(super) fn templates(&self) -> Templates {
        self.extractor.features.templates(self.kind.structure)
    }

    /// For each feature, its kind if `set` has it.
    pub(super) fn kinds_in(&self, set: &FeatureSet) -> Vec<Option<FeatureKind>> {
        let has = set.filter(self.kind, !self.extractor.lms.is_empty());
        self.features.iter().map(|feature| has(feature.kind).then_some(feature.kind)).collect()
    }

    /// The groups that have a feature which tells some candidates apart.
    pub(super) fn groups_in_use(&self) -> Vec<&'static str> {
        let kinds = self.kinds_in(&self.extractor.features);
        let in_use: BTreeSet<&str> = kinds.into_iter().flatten().filter_map(group_of).collect();
        group_names().into_iter().filter(|group| in_use.contains(group)).collect()
    }

    /// Those that an ablation switches: beside a language model, two of them go with it.
    pub(super) fn groups_to_ablate(&self) -> Vec<&'static str> {
        let mut groups = self.groups_in_use();
        if !self.extractor.lms.is_empty() {
            groups.retain(|group| {
                ![feature_set::UNKNOWN_WORDS, feature_set::WORD_COUNT].contains(group)
            });
        }
        groups
    }

    /// What the user asked for that has no effect on these items, in sentences.
    pub(super) fn idle_options(&self) -> Vec<String> {
        let (options, in_use) = (&self.extractor.options, self.groups_in_use());
        let what_they_have = self.kind.structure.map_or("no structure", StructureKind::noun);
        let mut notes = Vec::new();
        let is_idle =
            |group: &&String| *group != feature_set::STRINGS && !in_use.contains(&group.as_str());
        for group in options.features.with.iter().filter(is_idle) {
            notes.push(format!(
                "the group {group} has no effect: none of its features tells these candidates \
                 apart, which have {what_they_have}"
            ));
        }
        let features = &options.features;
        let is_for_derivations = features.sizes != Default::default()
            || features.by_entry
            || features.keep_case
            || (!options.lexicons.is_empty()
                && !in_use.contains(&StringTemplate::WordClasses.name()));
        if is_for_derivations && !matches!(self.templates(), Templates::Derivation(_)) {
            notes.push(
                "the lexicon and the options for derivations have no effect, since none is counted"
                    .to_owned(),
            );
        }
        notes
    }

    /// Fails, with the cause, if there is nothing to learn from or nothing fair to test on.
    pub(super) fn check_trainable(&self) -> Result<()> {
        self.check_held_out()?;
        let file = self.items.first().and_then(|item| item.file.as_deref());
        self.check_items().map_err(|error| match file {
            Some(file) => error.in_file(file),
            None => error,
        })
    }

    fn check_held_out(&self) -> Result<()> {
        let kept = &self.events[self.training().end..];
        match self.left_out.first() {
            Some(item) if !kept.iter().any(Event::is_informative) => {
                let cause = "no held-out item is left to test on: like this one, they share a right \
                             sentence, their candidates or a group with a training item";
                Err(item.locate(Error::mismatch(cause).with_remedy("hold out other items")))
            }
            _ => Ok(()),
        }
    }

    fn check_items(&self) -> Result<()> {
        if !self.has_gains() {
            let mut census = self.empty;
            for item in &self.items[self.training()] {
                census.add(item);
            }
            census.check_usable()?;
        }
        let is_for_generator = self.extractor.options.features.generator.is_some();
        let has_nothing = !self.events[self.training()].iter().any(Event::is_informative);
        let cause = if has_nothing && self.note_on_incomplete().is_some() {
            let cause = "every item that could teach something is marked as not complete";
            return Err(Error::argument(cause).with_remedy("generate again with higher limits"));
        } else if has_nothing {
            "no item has both better and worse candidates, so there is nothing to learn"
        } else if self.first_held_out == Some(self.events.len()) {
            "there are no held-out items with candidates"
        } else if is_for_generator && self.kind.structure != Some(StructureKind::Derivation) {
            "a model for the LKB or ACE needs derivations"
        } else if self.needs_lexical_types() && !self.grammar.has_lexical_types {
            let cause = "the templates need lexical types, but no lexicon has these entries and \
                         the derivations have no `entry@type`";
            return Err(Error::argument(cause).with_option_remedy(
                "give {lexicon}, or use the entries themselves with {by-entry}",
            ));
        } else if self.features.is_empty() {
            return Err(Error::argument("no feature tells any two candidates apart")
                .with_option_remedy("give structures, features or a language model ({lm})"));
        } else {
            return Ok(());
        };
        Err(Error::argument(cause))
    }

    pub(super) fn needs_lexical_types(&self) -> bool {
        self.templates().set().is_some_and(|templates| templates.needs_lexical_types())
    }

    /// The caller's features that the model may use, with how many training candidates have each.
    pub(super) fn caller_features(&self) -> BTreeMap<&str, usize> {
        if !self.extractor.features.caller {
            return BTreeMap::new();
        }
        // With each count goes the last candidate that was counted, in case one repeats a name.
        let mut counts: FxHashMap<&str, (usize, Option<usize>)> = FxHashMap::default();
        let candidates = self.items[self.training()].iter().flat_map(|item| &item.candidates);
        for (number, candidate) in candidates.enumerate() {
            for feature in &candidate.features {
                let (count, last) = counts.entry(&feature.name).or_default();
                *count += usize::from(last.replace(number) != Some(number));
            }
        }
        counts.into_iter().map(|(name, (count, _))| (name, count)).collect()
    }

    /// What a model of these items needs besides its weights.
    pub(super) fn settings(&self) -> Settings {
        let (options, items) = (&self.extractor.options, &self.items[self.training()]);
        let candidates: usize = items.iter().map(|item| item.candidates.len()).sum();
        let everywhere =
            self.caller_features().into_iter().filter(|&(_, count)| count == candidates);
        Settings {
            templates: self.templates(),
            string_templates: self.extractor.features.string_templates(self.kind),
            lms: self.extractor.lms.clone(),
            tokenized: options.tokenized || items[0].tokenized,
            base: match (options.ignores_base, self.has_base(&items[0])) {
                (true, _) => BaseScore::Ignored,
                (false, true) => BaseScore::Required,
                (false, false) => BaseScore::Optional,
            },
            required_features: everywhere.map(|(name, _)| name.to_owned()).collect(),
            cascade: None,
            training_items: items.len() as u64,
            needs_lexical_types: self.needs_lexical_types(),
        }
    }
}
