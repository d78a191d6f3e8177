//! Checks that an item's derivations come from the grammar and lexicon that the model knows.

use std::collections::BTreeSet;

use crate::Model;
use crate::tree::graph::Forest;
use crate::{Error, Result};

/// A model with fewer rule names may rightly know none of an item's.
pub(crate) const MANY_RULES: u64 = 50;
/// An item with fewer rule names may rightly use none of the model's.
const ITEM_RULES: usize = 5;

#[derive(Default)]
pub(crate) struct Coverage {
    knows_a_rule: bool,
    unknown_rules: BTreeSet<String>,
    has_a_type: bool,
    unknown_entries: BTreeSet<String>,
}

impl Coverage {
    pub(crate) fn add(&mut self, model: &Model, forest: &Forest) {
        let rules =
            || forest.nodes().iter().filter(|node| !node.is_preterminal()).map(|node| node.label);
        self.knows_a_rule = self.knows_a_rule || rules().any(|rule| model.knows_rule(rule.hash));
        if !self.knows_a_rule && model.header().rule_names >= MANY_RULES {
            for rule in rules() {
                if self.unknown_rules.len() < ITEM_RULES {
                    note(&mut self.unknown_rules, forest.text(rule));
                }
            }
        }
        if model.header().needs_lexical_types {
            for word in forest.words() {
                self.has_a_type |= word.is_typed;
                if !word.is_typed {
                    note(&mut self.unknown_entries, forest.text(word.entry));
                }
            }
        }
    }

    /// The entries that stood for themselves, for want of a lexical type.
    pub(crate) fn finish(self, model: &Model) -> Result<Vec<String>> {
        let header = model.header();
        if !self.knows_a_rule && self.unknown_rules.len() >= ITEM_RULES {
            let rules = Vec::from_iter(self.unknown_rules).join(", ");
            return Err(Error::mismatch(format!(
                "the derivations come from another grammar, or another version of it: none of their \
                 rules ({rules}, …) is among the model's {}; train a model for this grammar with \
                 `realrank train`",
                header.rule_names
            )));
        }
        if !self.unknown_entries.is_empty() && !self.has_a_type && header.lexical_entries == 0 {
            return Err(Error::mismatch(
                "the model needs lexical types, but it has no lexicon and the derivations have no \
                 `entry@type`; import the model with --lexicon, or run ACE with --udx",
            ));
        }
        Ok(self.unknown_entries.into_iter().collect())
    }
}

/// Allocates only for a name that is new.
pub(crate) fn note(names: &mut BTreeSet<String>, name: &str) {
    if !names.contains(name) {
        names.insert(name.to_owned());
    }
}
