//! Tells whether an input is in another language than English.
//!
//! It goes by the input's different words, which a forest has in common with its list. Names count
//! for nothing, and a few rare words are outweighed by the common ones around them.

use rustc_hash::FxHashSet;

use crate::base::Stop;
use crate::{LanguageModel, Result};

/// The language model's most probable words make up most of any English text.
const COMMON_WORDS: usize = 1000;

/// Whether `texts` have two or more unknown words without a capital, and more of those than common
/// words.
pub(in crate::rank) fn is_foreign<'a>(
    texts: impl Iterator<Item = &'a str>,
    english: &LanguageModel,
    stop: &Stop,
) -> Result<bool> {
    let (mut seen, mut common, mut unknown) = (FxHashSet::default(), FxHashSet::default(), 0);
    let words = texts.flat_map(|text| text.split(|it: char| !it.is_alphabetic()));
    for (step, word) in words.enumerate() {
        stop.check_at(step)?;
        if word.is_empty() || seen.contains(word) {
            continue;
        }
        match english.frequency_rank(&word.to_lowercase()) {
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
