//! Derivations and bracketed trees as kinds of structure.

use rustc_hash::FxHashSet;

use super::extras::ExtraTemplate;
use super::names::{RedwoodsName, parse_feature};
use super::redwoods::{ACTIVE_EDGES, CONSTITUENT_WEIGHTS, ENTRY_NGRAMS, LOCAL_TREES, TYPE_NGRAMS};
use super::settings::DerivationTemplates;
use super::walker::DerivationWalker;
use crate::base::limits::{MAX_DEPTH, MAX_ORDER};
use crate::features::{AnyWalker, Feature, FeatureKind, TemplateId, TemplateSet};
use crate::{Error, Result, StructureKind};

/// Local trees with this many rules are a grammar's worth, so some daughters are lexical types.
const RULES_OF_A_GRAMMAR: usize = 50;

impl TemplateSet for DerivationTemplates {
    fn kinds(&self) -> &'static [StructureKind] {
        &[StructureKind::Derivation, StructureKind::Tree]
    }

    fn walker(&self) -> Result<Box<dyn AnyWalker>> {
        self.check_limits()?;
        Ok(Box::new(DerivationWalker::new(self)))
    }

    fn groups(&self) -> Vec<&'static str> {
        let redwoods = [LOCAL_TREES, ACTIVE_EDGES, CONSTITUENT_WEIGHTS, TYPE_NGRAMS, ENTRY_NGRAMS];
        redwoods.into_iter().chain(ExtraTemplate::ALL.map(ExtraTemplate::name)).collect()
    }

    /// A group of n-grams that is on already keeps its order.
    fn switch(&mut self, group: &str, on: bool) {
        let order = |present: usize, usual: usize| match (on, present) {
            (false, _) => 0,
            (true, 0) => usual,
            (true, _) => present,
        };
        match (group, ExtraTemplate::named(group)) {
            (LOCAL_TREES, _) => self.local_trees = on,
            (ACTIVE_EDGES, _) => self.active_edges = on,
            (CONSTITUENT_WEIGHTS, _) => self.constituent_weight = if on { 2 } else { 0 },
            (TYPE_NGRAMS, _) => self.type_ngrams = order(self.type_ngrams, 3),
            (ENTRY_NGRAMS, _) => self.entry_ngrams = order(self.entry_ngrams, 2),
            (_, Some(extra)) if on => _ = self.extras.insert(extra),
            (_, Some(extra)) => _ = self.extras.remove(&extra),
            (_, None) => {}
        }
    }

    fn has_group(&self, group: &str) -> bool {
        self.largest_size(group) > 0
    }

    fn has_template(&self, template: TemplateId) -> bool {
        usize::from(template.size).max(1) <= self.largest_size(template.group)
            && usize::from(template.ancestors) <= self.grandparenting
    }

    fn parse_feature(&self, name: &str) -> Result<Feature> {
        parse_feature(name, self.matching())
    }

    fn import_feature(&mut self, name: &str) -> Result<Feature> {
        let feature = self.parse_feature(name)?;
        if let FeatureKind::Count(TemplateId { group, ancestors, size }) = feature.kind {
            self.grandparenting = self.grandparenting.max(ancestors.into());
            match group {
                CONSTITUENT_WEIGHTS => self.constituent_weight = self.constituent_weight.max(size),
                TYPE_NGRAMS => self.type_ngrams = self.type_ngrams.max(size.into()),
                ENTRY_NGRAMS => self.entry_ngrams = self.entry_ngrams.max(size.into()),
                _ => self.switch(group, true),
            }
        }
        self.check_limits()?;
        Ok(feature)
    }

    fn needs_lexical_types(&self) -> bool {
        let has_labels = self.local_trees
            || self.active_edges
            || self.constituent_weight > 0
            || !self.extras.is_empty();
        self.type_ngrams > 0 || (has_labels && !self.by_entry)
    }

    fn grammar_of(&self, imported: &mut dyn Iterator<Item = &Feature>) -> (Vec<u64>, bool) {
        let mut rules = FxHashSet::default();
        let mut has_words = false;
        for name in imported.filter_map(|feature| RedwoodsName::parse(&feature.name)) {
            rules.extend(name.rules().map(|rule| self.matching().name_hash(rule)));
            has_words |= name.is_over_word();
        }
        // A name does not say whether a daughter is a rule or a type.
        let has_preterminals =
            has_words || !self.extras.is_empty() || rules.len() >= RULES_OF_A_GRAMMAR;
        let names_types = self.type_ngrams > 0 || (has_preterminals && !self.by_entry);
        (rules.into_iter().collect(), names_types)
    }

    fn entry_hash(&self, entry: &str) -> u64 {
        self.matching().name_hash(entry)
    }
}

impl DerivationTemplates {
    /// 0 if the group is off, and 1 if it is on and comes in one size.
    fn largest_size(&self, group: &str) -> usize {
        match group {
            LOCAL_TREES => self.local_trees.into(),
            ACTIVE_EDGES => self.active_edges.into(),
            CONSTITUENT_WEIGHTS => self.constituent_weight.into(),
            TYPE_NGRAMS => self.type_ngrams,
            ENTRY_NGRAMS => self.entry_ngrams,
            _ => self.extras.iter().any(|extra| extra.name() == group).into(),
        }
    }

    fn check_limits(&self) -> Result<()> {
        if self.grandparenting > MAX_DEPTH {
            Err(Error::limit(format!("grandparenting is beyond the limit of {MAX_DEPTH} levels")))
        } else if self.type_ngrams.max(self.entry_ngrams) > MAX_ORDER {
            Err(Error::limit(format!("the n-gram order is beyond the limit of {MAX_ORDER}")))
        } else {
            Ok(())
        }
    }
}
