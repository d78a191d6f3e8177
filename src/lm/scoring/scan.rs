//! Reads tokenized text sixteen bytes at a time.

use crate::lm::tokenizer::is_separator;
use crate::lm::vocabulary::{Vocabulary, WordKey};

const BLOCK: usize = 16;
/// Follows every text, so that a block can be read at any word, and at none after the last.
pub(super) const PADDING: &str = "                ";

/// A length up to which two texts agree. It may fall short in their padding.
#[inline]
pub(super) fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    for (one, other) in one.as_chunks::<BLOCK>().0.iter().zip(other.as_chunks::<BLOCK>().0) {
        let difference = u128::from_le_bytes(*one) ^ u128::from_le_bytes(*other);
        if difference != 0 {
            return length + difference.trailing_zeros() as usize / 8;
        }
        length += BLOCK;
    }
    length
}

/// The first word of padded `text` after `offset`, and where it ends. `offset` is 0 or the end
/// of a word.
#[inline]
pub(super) fn next_word(
    text: &[u8],
    offset: usize,
    vocabulary: Vocabulary,
) -> Option<(WordKey, usize)> {
    let mut start = offset + usize::from(offset != 0);
    loop {
        let block = text.get(start..)?.first_chunk::<BLOCK>()?;
        match WordKey::short_prefix(*block) {
            Some((key, length)) if is_separator(block[length]) => {
                return Some((key, start + length));
            }
            _ if is_separator(block[0]) => start += 1,
            _ => return Some(long_word(text, start, vocabulary)),
        }
    }
}

#[cold]
fn long_word(text: &[u8], start: usize, vocabulary: Vocabulary) -> (WordKey, usize) {
    let end = start + text[start..].iter().take_while(|&&byte| !is_separator(byte)).count();
    (WordKey::of_id(vocabulary.id(&text[start..end])), end)
}
