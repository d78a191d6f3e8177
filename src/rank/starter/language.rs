//! Tells whether an input is in another language than English.
//!
//! It goes by the input's different words, which a forest has in common with its list. Names count
//! for nothing, and a few rare words are outweighed by the common ones around them. So are misspelt
//! rivals by one candidate whose words are all known.

use rustc_hash::FxHashSet;

use crate::base::Stop;
use crate::{Alternative, Candidate, Forest, LanguageModel, Result, search};

/// The language model's most probable words make up most of any English text.
const COMMON_WORDS: usize = 1000;

/// The starter's language model, as a list of words.
pub(in crate::rank) struct English(pub(in crate::rank) LanguageModel);

impl English {
    pub(in crate::rank) fn rejects_list(
        &self,
        list: &[Candidate<'_>],
        stop: &Stop,
    ) -> Result<bool> {
        let strings = || list.iter().filter_map(|candidate| candidate.string);
        if !self.lacks_most(strings(), stop)? {
            return Ok(false);
        }
        for (step, string) in strings().enumerate() {
            stop.check_at(step)?;
            if self.knows_all(string) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(in crate::rank) fn rejects_forest(&self, forest: &Forest, stop: &Stop) -> Result<bool> {
        if !self.lacks_most(search::spellings(forest)?, stop)? {
            return Ok(false);
        }
        let mut has_known_tree: Vec<bool> = Vec::with_capacity(forest.nodes().len());
        for alternatives in forest.nodes() {
            stop.check_at(has_known_tree.len())?;
            has_known_tree.push(alternatives.iter().any(|alternative| match alternative {
                Alternative::Word(word) => self.knows_all(word.spelt(false).text),
                Alternative::Rule { daughters, .. } => {
                    daughters.iter().all(|&it| has_known_tree[it])
                }
            }));
        }
        Ok(!has_known_tree[forest.root()])
    }

    fn rank_of(&self, word: &str) -> Option<usize> {
        self.0.frequency_rank(&word.to_lowercase())
    }

    fn knows_all(&self, text: &str) -> bool {
        words(text).all(|word| self.rank_of(word).is_some())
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
    text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty())
}
