//! Which candidates reproduce the original: those with its words and, of them, the ones with the
//! closest punctuation.

use rustc_hash::FxHashMap;

use super::item::Item;
use super::wording::{Difference, Wording, may_have_same_letters};
use crate::Result;
use crate::base::{Stop, memory};

/// How far a candidate is from the nearest reference. Less is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Distance {
    SameWords(Difference),
    OtherWords { unshared_marks: usize },
}

/// An item's references, ready for comparison.
pub(crate) struct Originals {
    first: Option<Wording>,
    by_letters: FxHashMap<String, Vec<Wording>>,
}

impl Originals {
    pub(crate) fn new(sentences: &[String]) -> Self {
        let mut by_letters: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for wording in sentences.iter().map(|sentence| Wording::of(sentence)) {
            by_letters.entry(wording.letters().to_owned()).or_default().push(wording);
        }
        Self { first: sentences.first().map(|first| Wording::of(first)), by_letters }
    }

    pub(crate) fn distance(&self, sentence: &str) -> Distance {
        let wording = Wording::of(sentence);
        let similar = self.by_letters.get(wording.letters()).into_iter().flatten();
        match similar.filter_map(|original| original.difference(&wording)).min() {
            Some(difference) => Distance::SameWords(difference),
            None => {
                let unshared = self.first.as_ref().map(|first| first.unshared_marks(&wording));
                Distance::OtherWords { unshared_marks: unshared.unwrap_or(0) }
            }
        }
    }
}

/// Marks an item by its references, unless it has marks or its candidates are translations.
pub(crate) fn mark_if_unmarked(item: &mut Item, stop: &Stop) -> Result<()> {
    if item.has_gold_marks || item.is_nbest || item.references.is_empty() {
        return Ok(());
    }
    mark_by_references(item, stop).map_err(|error| item.locate(error))
}

/// Replaces the item's marks by comparing its strings with its references.
pub(crate) fn mark_by_references(item: &mut Item, stop: &Stop) -> Result<()> {
    let originals = Originals::new(&item.references);
    let mut distances = memory::with_capacity(item.candidates.len())?;
    for candidate in &item.candidates {
        stop.check()?;
        let may_match = |string: &&str| match &item.references[..] {
            [only] => may_have_same_letters(only, string),
            _ => true,
        };
        let string = candidate.string.as_deref().filter(may_match);
        let distance = string.map(|string| originals.distance(string));
        distances.push(distance.filter(|distance| matches!(distance, Distance::SameWords(_))));
    }
    mark_closest(item, &distances);
    Ok(())
}

/// Makes gold the candidates with the least distance, and no others. One without is never gold.
///
/// Marks that already choose among those candidates stay, since a judge knew more than the string.
pub(crate) fn mark_closest(item: &mut Item, distances: &[Option<Distance>]) {
    let least = distances.iter().flatten().min();
    let is_closest = |index: usize| least.is_some() && distances[index].as_ref() == least;
    let mut candidates = item.candidates.iter().enumerate();
    let is_judged = candidates.any(|(index, candidate)| candidate.gold && is_closest(index));
    for (index, candidate) in item.candidates.iter_mut().enumerate() {
        candidate.gold = is_closest(index) && (candidate.gold || !is_judged);
    }
    item.has_gold_marks = true;
}

/// Whether `word` is left out when words are compared.
#[cfg(feature = "train")]
pub(crate) fn is_punctuation(word: &str) -> bool {
    Wording::of(word).letters().is_empty()
}

/// Some strings of a forest, among which are those that are closest to a reference.
#[cfg(feature = "train")]
pub(crate) fn closest_strings(
    forest: &crate::Forest,
    references: &[String],
    stop: &Stop,
) -> Result<Vec<String>> {
    // Optional commas give countless strings the same words, so a reference itself comes first.
    let is_part = |text: &str| references.iter().any(|reference| reference.contains(text));
    let mut exact = forest.strings_where(is_part, stop)?;
    exact.retain(|string| references.contains(string));
    if !exact.is_empty() {
        return Ok(exact);
    }
    // Whether any other character is part of a word depends on its neighbours.
    let letters =
        |text: &str| Wording::of(text).letters().replace(|it: char| !it.is_alphanumeric(), "");
    let wanted: Vec<String> = references.iter().map(|reference| letters(reference)).collect();
    let has_their_letters = |text: &str| {
        let part = letters(text);
        wanted.iter().any(|whole| whole.contains(&part))
    };
    forest.strings_where(has_their_letters, stop)
}
