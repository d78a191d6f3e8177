//! Marks the candidates that reproduce the original sentence (Velldal, Oepen and Flickinger 2004).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::data::Item;
use crate::data::gold::{self, Distance, Originals};
use crate::tree::{parses, udf};
use crate::{Error, Result, Stop};

/// What a gold candidate must share with the reference. Of those that do, the ones with the
/// closest punctuation are gold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchRule {
    /// The reference derivation's sequence of lexical entries, but for punctuation.
    Entries,
    /// The reference sentence's words.
    String,
}

/// Labels items, and counts how.
#[derive(Debug, Default)]
pub struct Labeller {
    only: Option<MatchRule>,
    compared: usize,
    blockers: BTreeMap<String, usize>,
    /// Items whose gold is the reference derivation, among parses.
    pub by_tree: usize,
    /// Items whose gold was found by [`MatchRule::Entries`].
    pub by_entries: usize,
    /// Items whose gold was found by [`MatchRule::String`].
    pub by_string: usize,
    /// Items without a reference to compare with. They keep the marks that they had.
    pub unreferenced: usize,
    /// Items generated from one of several readings, with no treebank to say which is right.
    pub from_unjudged_readings: usize,
}

impl Labeller {
    /// Uses `only` that rule, or else entries and, where they match no candidate, the string.
    /// Among parses the default is the whole tree.
    pub fn new(only: Option<MatchRule>) -> Self {
        Self { only, ..Self::default() }
    }

    /// Replaces the item's gold marks.
    pub fn label(&mut self, item: &mut Item, stop: &Stop) -> Result<()> {
        let derivation = item.reference_derivation.as_deref();
        let derivation = derivation.filter(|_| self.only != Some(MatchRule::String));
        let original = derivation.map(Leaves::of).transpose();
        let original =
            original.map_err(|e| item.locate(e.with_remedy("see its reference derivation")))?;
        let has_sentence = !item.references.is_empty() && self.only != Some(MatchRule::Entries);
        if original.is_none() && !has_sentence {
            self.unreferenced += 1;
            return Ok(());
        }
        self.compared += 1;
        let is_one_of_several = item.meaning.is_some_and(|meaning| meaning.count > 1);
        if is_one_of_several && item.reference_derivation.is_none() {
            self.from_unjudged_readings += 1;
        }
        if original.is_none() && is_judged_parse(item) {
            return Ok(());
        }
        if original.is_some() && self.only.is_none() && parses::are_parses(item) {
            parses::mark_reference_tree(item, stop)?;
            self.by_tree += usize::from(item.has_gold());
            return Ok(());
        }
        if let Some(original) = original {
            let distances =
                self.match_entries(item, original, stop).map_err(|error| item.locate(error))?;
            let has_match = distances.iter().any(Option::is_some);
            self.by_entries += usize::from(has_match);
            if has_match || !has_sentence {
                gold::mark_closest(item, &distances);
                return Ok(());
            }
        }
        gold::mark_by_references(item, stop)?;
        self.by_string += usize::from(item.has_gold());
        Ok(())
    }

    /// The distance from the reference of each candidate that has the original's entries.
    fn match_entries(
        &mut self,
        item: &Item,
        original: Leaves,
        stop: &Stop,
    ) -> Result<Vec<Option<Distance>>> {
        let spelt_out = [original.sentence];
        let originals =
            Originals::new(if item.references.is_empty() { &spelt_out } else { &item.references });
        let mut never_generated: BTreeSet<&String> = original.entries.iter().collect();
        let mut has_trees = false;
        let mut distances = vec![None; item.candidates.len()];
        for (index, candidate) in item.candidates.iter().enumerate() {
            stop.check()?;
            let Some(derivation) = candidate.derivation() else { continue };
            let generated = Leaves::of(derivation).map_err(|error| error.in_candidate(index))?;
            if generated.entries == original.entries {
                let sentence = candidate.string.as_ref().unwrap_or(&generated.sentence);
                distances[index] = Some(originals.distance(sentence));
            }
            has_trees = true;
            for entry in &generated.entries {
                never_generated.remove(entry);
            }
        }
        for entry in never_generated.into_iter().filter(|_| has_trees) {
            *self.blockers.entry(entry.clone()).or_default() += 1;
        }
        Ok(distances)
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
        Err(Error::argument(format!("no item has a reference {needed}")).with_option_remedy(
            format!("put them in the items, or name {source} with {{references}}"),
        ))
    }
}

/// Whether the candidates are analyses of one sentence, and a judge has rejected some.
/// No comparison of strings could tell them apart.
fn is_judged_parse(item: &Item) -> bool {
    let candidates = &item.candidates;
    item.has_gold_marks
        && candidates.iter().any(|candidate| !candidate.gold)
        && candidates.iter().all(|candidate| candidate.string == candidates[0].string)
        && (item.has_gold() || candidates[0].string.as_ref() == item.references.first())
}

/// The bottom of a derivation.
struct Leaves {
    /// Without those for punctuation, which a grammar's generator may attach by rule instead.
    entries: Vec<String>,
    sentence: String,
}

impl Leaves {
    fn of(derivation: &str) -> Result<Self> {
        let mut leaves = Self { entries: Vec::new(), sentence: String::new() };
        for node in udf::outline(derivation)? {
            let Some(word) = node.word else { continue };
            if !gold::is_punctuation(&word) {
                leaves.entries.push(node.label);
            }
            leaves.sentence.extend([&word, " "]);
        }
        Ok(leaves)
    }
}
