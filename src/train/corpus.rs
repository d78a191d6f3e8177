//! The events of all items, with one numbering of their features.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::event::Event;
use super::feature_set::Family;
use super::treebank::Census;
use super::{FeatureSet, Observed, Observer, Setup};
use crate::data::Item;
use crate::features::Measure;
use crate::model::{BaseScore, LmIdentity, Settings};
use crate::{Error, Result, Templates};

/// Training items, and perhaps held-out ones, as the optimiser needs them.
pub struct Corpus<'a> {
    pub(super) setup: &'a Setup,
    pub(super) events: Vec<Event>,
    /// For each event, its item without structures.
    pub(super) items: Vec<Item>,
    /// The events from here on are held out.
    pub(super) first_held_out: Option<usize>,
    pub(super) names: Vec<String>,
    number_of: FxHashMap<u64, u32>,
    family: Option<Family>,
    has_lexical_types: bool,
    pub(super) unknown_entries: BTreeSet<String>,
}

impl<'a> Corpus<'a> {
    /// An empty corpus for what `observer` sees.
    pub fn new(observer: &'a Observer) -> Self {
        Self {
            setup: &observer.setup,
            events: Vec::new(),
            items: Vec::new(),
            first_held_out: None,
            names: Vec::new(),
            number_of: FxHashMap::default(),
            family: None,
            has_lexical_types: false,
            unknown_entries: BTreeSet::new(),
        }
    }

    /// Adds an item. Fails if it is of another kind than the earlier ones.
    pub fn push(&mut self, mut observed: Observed) -> Result<()> {
        if observed.item.candidates.is_empty() {
            return Ok(());
        }
        self.check_kind(&observed).map_err(|error| observed.item.locate(error))?;
        for member in observed.event.patterns.members.cells_mut() {
            let (key, name) = &observed.features.list[member.feature as usize];
            member.feature = *self.number_of.entry(*key).or_insert_with(|| {
                self.names.push(observed.features.names[name.clone()].to_owned());
                self.names.len() as u32 - 1
            });
        }
        self.has_lexical_types |= observed.has_lexical_types;
        self.unknown_entries.append(&mut observed.unknown_entries);
        self.events.push(observed.event);
        self.items.push(observed.item);
        Ok(())
    }

    /// The items pushed from now on only choose the penalty, in place of cross-validation.
    pub fn hold_out_the_rest(&mut self) {
        self.first_held_out = Some(self.events.len());
    }

    fn check_kind(&mut self, new: &Observed) -> Result<()> {
        let family = *self.family.get_or_insert(new.family);
        let Some((event, item)) = self.events.first().zip(self.items.first()) else {
            return Ok(());
        };
        let has_base = |item: &Item| self.setup.uses_base && item.candidates[0].base.is_some();
        let difference = if family != new.family {
            "its kind of structure"
        } else if has_base(item) != has_base(&new.item) {
            "having base scores"
        } else if event.gains.is_some() != new.event.gains.is_some()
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

    pub(super) fn training(&self) -> std::ops::Range<usize> {
        0..self.first_held_out.unwrap_or(self.events.len())
    }

    pub(super) fn is_for_bleu(&self) -> bool {
        self.events.first().is_some_and(|event| event.gains.is_some())
    }

    pub(super) fn family(&self) -> Family {
        self.family.unwrap_or(Family::NoStructure)
    }

    /// For each feature, whether `features` has it.
    pub(super) fn covered_by(&self, features: &FeatureSet) -> Vec<bool> {
        use rayon::prelude::*;
        let has_lms = !self.setup.lms.is_empty();
        self.names.par_iter().map(|name| features.covers(self.family(), has_lms, name)).collect()
    }

    /// The groups whose absence would change something, for an ablation.
    pub fn groups_in_use(&self) -> Vec<&'static str> {
        let all = self.covered_by(&self.setup.features);
        let matters = |group: &&str| {
            let mut without = self.setup.features.clone();
            without.switch(group, false).is_ok() && self.covered_by(&without) != all
        };
        // These two go with `lm`.
        let is_own = |group: &&str| {
            self.setup.lms.is_empty() || !["unknown-words", "word-count"].contains(group)
        };
        FeatureSet::group_names().into_iter().filter(is_own).filter(matters).collect()
    }

    /// Fails, with the cause, if there is nothing to learn from.
    pub(super) fn check_trainable(&self) -> Result<()> {
        let file = self.items.first().and_then(|item| item.file.as_deref());
        self.check_items().map_err(|error| file.iter().fold(error, Error::in_file))
    }

    fn check_items(&self) -> Result<()> {
        if !self.is_for_bleu() {
            let mut census = Census::default();
            for item in &self.items[self.training()] {
                census.add(item);
            }
            census.check_usable()?;
        }
        let cause = if !self.events[self.training()].iter().any(Event::is_informative) {
            "no item has both better and worse candidates, so there is nothing to learn"
        } else if self.first_held_out == Some(self.events.len()) {
            "there are no held-out items with candidates"
        } else if self.setup.features.has_host() && self.family() != Family::Derivation {
            "a model for the LKB or ACE needs derivations"
        } else if self.templates().uses_lexical_types() && !self.has_lexical_types {
            "the templates need lexical types, but no lexicon has these entries and the derivations \
             have no `entry@type`; give --lexicon, or use the entries themselves with --by-entry"
        } else if self.names.is_empty() {
            "no feature tells any two candidates apart; give structures, features or a language model (--lm)"
        } else {
            return Ok(());
        };
        Err(Error::argument(cause))
    }

    fn templates(&self) -> Templates {
        self.setup.features.templates(self.family())
    }

    /// The caller's features that the model may use, with how many training candidates have each.
    pub(super) fn caller_features(&self) -> std::collections::BTreeMap<&str, usize> {
        let mut counts = std::collections::BTreeMap::new();
        for candidate in self.items[self.training()].iter().flat_map(|item| &item.candidates) {
            let names: BTreeSet<&str> =
                candidate.features.iter().map(|feature| &*feature.name).collect();
            names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
        }
        counts.retain(|name, _| {
            self.setup.features.covers(self.family(), false, &Measure::Caller(name).name(false))
        });
        counts
    }

    /// What a model of these items needs besides its weights.
    pub(super) fn settings(&self) -> Settings {
        let items = &self.items[self.training()];
        let candidates: usize = items.iter().map(|item| item.candidates.len()).sum();
        let everywhere =
            self.caller_features().into_iter().filter(|&(_, count)| count == candidates);
        let identify = |(name, lm): &(String, crate::LanguageModel)| LmIdentity {
            identity: lm.identity(),
            name: name.clone(),
        };
        Settings {
            templates: self.templates(),
            lms: self.setup.lms.iter().map(identify).collect(),
            tokenized: self.setup.tokenized || items[0].tokenized,
            base: match (self.setup.uses_base, items[0].candidates[0].base) {
                (false, _) => BaseScore::Ignored,
                (true, Some(_)) => BaseScore::Required,
                (true, None) => BaseScore::Optional,
            },
            required_features: everywhere.map(|(name, _)| name.to_owned()).collect(),
            cascade: None,
            training_items: items.len() as u64,
        }
    }
}
