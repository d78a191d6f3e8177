//! Tells whether an input is in another language than English.
//!
//! One candidate that is plainly English settles it, whatever its rivals' spelling. Otherwise the
//! input's different words decide, which a forest has in common with its list.

use rustc_hash::FxHashSet;

use crate::base::{Stop, memory};
use crate::words::characters::is_mark;
use crate::words::unicode::composed;
use crate::{Alternative, Candidate, Forest, LanguageModel, Result, search};

/// The language model's most probable words make up most of any English text.
const COMMON_WORDS: usize = 1000;
/// A candidate is plainly English if it has this many more common words than unknown ones.
const PLAIN_SURPLUS: i64 = 3;

/// What the words of a text say. Of several texts, the best that any of them has.
#[derive(Clone, Copy)]
struct Evidence {
    unknown: i64,
    surplus: i64,
}

impl Evidence {
    const OF_NO_WORDS: Self = Self { unknown: 0, surplus: 0 };

    fn then(self, next: Self) -> Self {
        let unknown = self.unknown.saturating_add(next.unknown);
        Self { unknown, surplus: self.surplus.saturating_add(next.surplus) }
    }

    fn or(self, other: Self) -> Self {
        Self { unknown: self.unknown.min(other.unknown), surplus: self.surplus.max(other.surplus) }
    }

    fn is_plain(self) -> bool {
        self.unknown == 0 || self.surplus >= PLAIN_SURPLUS
    }
}

/// The starter's language model, as a list of words.
pub(in crate::rank) struct English(pub(in crate::rank) LanguageModel);

impl English {
    pub(in crate::rank) fn rejects_list(
        &self,
        list: &[Candidate<'_>],
        stop: &Stop,
    ) -> Result<bool> {
        let strings = || list.iter().filter_map(|candidate| candidate.string);
        let is_plain = |string| self.evidence(string).is_plain();
        // The first candidate mostly settles it, and the different words are fewer than all.
        if strings().take(1).any(is_plain) || !self.lacks_most(strings(), stop)? {
            return Ok(false);
        }
        for (step, string) in strings().enumerate() {
            stop.check_at(step)?;
            if is_plain(string) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(in crate::rank) fn rejects_forest(&self, forest: &Forest, stop: &Stop) -> Result<bool> {
        if !self.lacks_most(search::spellings(forest)?, stop)? {
            return Ok(false);
        }
        let mut by_node: Vec<Evidence> = memory::with_capacity(forest.nodes().len())?;
        for alternatives in forest.nodes() {
            stop.check_at(by_node.len())?;
            let of_each = alternatives.iter().map(|alternative| match alternative {
                Alternative::Word(word) => self.evidence(word.spelt(false).text),
                Alternative::Rule { daughters, .. } => daughters
                    .iter()
                    .map(|&it| by_node[it])
                    .fold(Evidence::OF_NO_WORDS, Evidence::then),
            });
            by_node.push(of_each.reduce(Evidence::or).expect("a node has an alternative"));
        }
        Ok(!by_node[forest.root()].is_plain())
    }

    fn rank_of(&self, word: &str) -> Option<usize> {
        self.0.frequency_rank(&composed(word).to_lowercase())
    }

    fn evidence(&self, text: &str) -> Evidence {
        let of_word = |word| match self.rank_of(word) {
            Some(rank) => Evidence { unknown: 0, surplus: (rank < COMMON_WORDS).into() },
            None => Evidence { unknown: 1, surplus: -1 },
        };
        words(text).map(of_word).fold(Evidence::OF_NO_WORDS, Evidence::then)
    }

    /// Whether two or more words without a capital are unknown, and more than are common.
    fn lacks_most<'a>(&self, texts: impl Iterator<Item = &'a str>, stop: &Stop) -> Result<bool> {
        let (mut seen, mut common, mut unknown) = (FxHashSet::default(), FxHashSet::default(), 0);
        for (step, word) in texts.flat_map(words).enumerate() {
            stop.check_at(step)?;
            if seen.contains(word) {
                continue;
            }
            match self.rank_of(word) {
                Some(rank @ ..COMMON_WORDS) => common.extend([rank]),
                Some(_) => {}
                // An input may have any number of names, which would fill the memory.
                None if word.starts_with(char::is_uppercase) => continue,
                None if unknown == COMMON_WORDS => return Ok(true),
                None => unknown += 1,
            }
            seen.insert(word);
        }
        Ok(unknown > common.len().max(1))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphabetic() && !is_mark(it)).filter(|word| !word.is_empty())
}
