//! Checks that a list's structures come from the grammar and lexicon that the model knows.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::features::{AnyWalker, KnownFeatures};
use crate::model::Model;
use crate::{Error, Result};

/// A model with fewer of both, from a handful of sentences, may rightly know nothing of one list.
const FEATURES_OF_A_TREEBANK: usize = 500;
const RULES_OF_A_TREEBANK: u64 = 50;
/// A list with fewer rules may rightly use none of the model's.
const RULES_OF_A_SENTENCE: usize = 5;
/// Words and punctuation alone make a model know up to this share of another grammar's features.
const MOST_KNOWN_BY_CHANCE: f64 = 0.5;
/// No more unknown names of one kind are kept, so that they take little memory in any list.
const MAX_NAMES_OF_A_LIST: usize = 2000;

/// What a model knows of one list.
#[derive(Default)]
pub(super) struct Coverage {
    pub(super) features: KnownFeatures,
    knows_a_rule: bool,
    /// A few of them, while no rule is known.
    unknown_rules: BTreeSet<String>,
    has_a_type: bool,
    pub(super) untyped_entries: BTreeSet<String>,
}

impl Coverage {
    /// Takes account of the structures that `walker` holds.
    pub(super) fn add(&mut self, model: &Model, walker: &dyn AnyWalker) {
        if !self.knows_a_rule && model.header().rule_names > 0 {
            walker.for_each_rule(&mut |rule| {
                self.knows_a_rule = model.knows_rule(rule.hash);
                if self.knows_a_rule { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            walker.for_each_rule(&mut |rule| {
                if self.knows_a_rule || self.unknown_rules.len() == RULES_OF_A_SENTENCE {
                    return ControlFlow::Break(());
                }
                insert(&mut self.unknown_rules, rule.text);
                ControlFlow::Continue(())
            });
        }
        if model.settings().needs_lexical_types {
            self.has_a_type |= walker
                .for_each_untyped_entry(&mut |entry| insert(&mut self.untyped_entries, entry));
        }
    }

    /// `None` if the list or the model has no rules.
    pub(super) fn knows_a_rule(&self) -> Option<bool> {
        (self.knows_a_rule || !self.unknown_rules.is_empty()).then_some(self.knows_a_rule)
    }

    /// Fails if the model cannot be right for the list.
    pub(super) fn check(&self, model: &Model) -> Result<()> {
        let KnownFeatures { known, all } = self.features;
        let is_large = model.feature_count() >= FEATURES_OF_A_TREEBANK
            || model.header().rule_names >= RULES_OF_A_TREEBANK;
        if !self.knows_a_rule
            && self.unknown_rules.len() == RULES_OF_A_SENTENCE
            && is_large
            && (known as f64) < MOST_KNOWN_BY_CHANCE * all as f64
        {
            let rules = self.unknown_rules.iter().map(String::as_str).collect::<Vec<_>>();
            return Err(Error::mismatch(format!(
                "the derivations come from another grammar, or another version of it: the model \
                 knows {known} of their {all} features and none of their rules ({}, …)",
                rules.join(", ")
            ))
            .with_remedy("train a model for this grammar with `realrank train`"));
        }
        let has_lexicon = model.header().lexical_entries > 0;
        if !self.untyped_entries.is_empty() && !self.has_a_type && !has_lexicon {
            return Err(Error::mismatch(
                "the model needs lexical types, but it has no lexicon and the derivations have no \
                 `entry@type`",
            )
            .with_option_remedy("give a .mem file its {lexicon}, or run ACE with --udx"));
        }
        Ok(())
    }
}

/// Allocates only for a name that is new.
pub(super) fn insert(names: &mut BTreeSet<String>, name: &str) {
    if names.len() < MAX_NAMES_OF_A_LIST && !names.contains(name) {
        names.insert(name.to_owned());
    }
}
