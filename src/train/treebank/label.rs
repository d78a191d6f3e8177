//! Marks the candidates that reproduce the original sentence (Velldal, Oepen and Flickinger 2004).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::data::{Item, ItemCandidate, same_words};
use crate::tree::udf;
use crate::{Error, Result};

/// What a gold candidate must share with the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum MatchRule {
    /// The reference derivation's sequence of lexical entries
    Entries,
    /// The reference sentence, ignoring case and punctuation
    String,
}

/// Labels items, and counts how.
#[derive(Debug, Default)]
pub struct Labeller {
    only: Option<MatchRule>,
    compared: usize,
    blockers: BTreeMap<String, usize>,
    /// Items whose gold was found by [`MatchRule::Entries`].
    pub by_entries: usize,
    /// Items whose gold was found by [`MatchRule::String`].
    pub by_string: usize,
    /// Items without a reference to compare with. They keep the marks that they had.
    pub unreferenced: usize,
}

impl Labeller {
    /// Uses `only` that rule, or else entries and, where they match no candidate, the string.
    pub fn new(only: Option<MatchRule>) -> Self {
        Self { only, ..Self::default() }
    }

    /// Replaces the item's gold marks.
    pub fn label(&mut self, item: &mut Item) -> Result<()> {
        let derivation = item.reference_derivation.as_deref();
        let derivation = derivation.filter(|_| self.only != Some(MatchRule::String));
        let original = derivation.map(entries).transpose();
        let original =
            original.map_err(|e| item.locate(e.with_remedy("see its reference derivation")))?;
        let has_sentence = !item.references.is_empty() && self.only != Some(MatchRule::Entries);
        if original.is_none() && !has_sentence {
            self.unreferenced += 1;
            return Ok(());
        }
        self.compared += 1;
        if original.is_none() && is_judged_parse(item) {
            return Ok(());
        }
        if let Some(original) = original {
            self.match_entries(item, &original).map_err(|error| item.locate(error))?;
            if item.has_gold() {
                self.by_entries += 1;
                return Ok(());
            }
        }
        if has_sentence {
            item.mark_references(same_words);
            self.by_string += usize::from(item.has_gold());
        }
        Ok(())
    }

    fn match_entries(&mut self, item: &mut Item, original: &[String]) -> Result<()> {
        let mut never_generated: BTreeSet<&String> = original.iter().collect();
        let mut has_trees = false;
        for (index, candidate) in item.candidates.iter_mut().enumerate() {
            candidate.gold = false;
            let Some(derivation) = candidate.derivation() else { continue };
            let generated = entries(derivation).map_err(|error| error.in_candidate(index))?;
            candidate.gold = generated == original;
            has_trees = true;
            for entry in &generated {
                never_generated.remove(entry);
            }
        }
        for entry in never_generated.into_iter().filter(|_| has_trees) {
            *self.blockers.entry(entry.clone()).or_default() += 1;
        }
        item.has_gold_marks = true;
        Ok(())
    }

    /// Entries that a reference has and none of its candidates, with the number of items in
    /// which that happened, most frequent first.
    pub fn blocking_entries(&self) -> Vec<(&str, usize)> {
        let mut entries: Vec<_> =
            self.blockers.iter().map(|(name, &n)| (name.as_str(), n)).collect();
        entries.sort_by_key(|&(_, items)| Reverse(items));
        entries
    }

    /// Fails if there were items, and none had a reference of the kind that the rule needs.
    pub fn check_references(&self) -> Result<()> {
        if self.compared > 0 || self.unreferenced == 0 {
            return Ok(());
        }
        let (needed, source) = match self.only {
            Some(MatchRule::Entries) => ("derivation", "a parse treebank"),
            _ => ("sentence", "a parse treebank or a text file"),
        };
        Err(Error::argument(format!("no item has a reference {needed}"))
            .with_remedy(format!("name {source} with --references")))
    }
}

/// The analyses of one sentence all match it, so only their marks tell them apart.
fn is_judged_parse(item: &Item) -> bool {
    let is_analysis = |one: &ItemCandidate| one.string.as_ref() == item.references.first();
    item.has_gold_marks && item.candidates.iter().all(is_analysis)
}

fn entries(derivation: &str) -> Result<Vec<String>> {
    let nodes = udf::outline(derivation)?.into_iter();
    Ok(nodes.filter(|node| node.word.is_some()).map(|node| node.label).collect())
}
