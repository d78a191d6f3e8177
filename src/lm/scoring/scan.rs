//! Reads tokenized text many bytes at a time.

use super::dictionary::Dictionary;
use crate::lm::vocabulary::{SHORT_BYTES, WordKey};
use crate::words::blocks::{BLOCK, bits};
use crate::words::characters::is_separator;

const WINDOW: usize = 64;
/// Follows every text, so that a window and then a block can be read from any place in it.
pub(super) const PADDING: &str = match str::from_utf8(&[b' '; WINDOW + BLOCK]) {
    Ok(spaces) => spaces,
    Err(_) => unreachable!(),
};

/// A length up to which two texts agree. It may fall short in their padding.
#[inline]
pub(super) fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    for (one, other) in one.as_chunks::<WINDOW>().0.iter().zip(other.as_chunks::<WINDOW>().0) {
        let equal = window_bits(|index| one[index] == other[index]);
        length += equal.trailing_ones() as usize;
        if equal != u64::MAX {
            break;
        }
    }
    length
}

/// Where the last word of `text` ends that has a separator after it, or 0 if none has.
#[inline]
pub(super) fn last_word_end(text: &[u8]) -> usize {
    let gap = text.iter().rposition(|&byte| is_separator(byte)).unwrap_or(0);
    text[..gap].iter().rposition(|&byte| !is_separator(byte)).map_or(0, |last| last + 1)
}

/// Hands `visit` each word of padded `text` from `offset` on, and where it ends.
#[inline(always)]
pub(super) fn for_each_word(
    text: &[u8],
    mut offset: usize,
    dictionary: &Dictionary,
    mut visit: impl FnMut(WordKey, usize),
) {
    while let Some(window) = text.get(offset..).and_then(<[u8]>::first_chunk::<{ PADDING.len() }>) {
        let gaps = window_bits(|index| is_separator(window[index]));
        let after_gaps = gaps << 1 | 1;
        let (mut starts, mut ends) = (!gaps & after_gaps, gaps & !after_gaps);
        if starts == 1 && ends == 0 {
            let end = end_of_word(text, offset);
            visit(long_word(&text[offset..end], dictionary), end);
            offset = end;
            continue;
        }
        while ends != 0 {
            let (start, end) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
            let word = match window[start..].first_chunk() {
                Some(bytes) if end - start <= SHORT_BYTES => WordKey::of_short(bytes, end - start),
                _ => long_word(&window[start..end], dictionary),
            };
            visit(word, offset + end);
            (starts, ends) = (starts & starts.wrapping_sub(1), ends & (ends - 1));
        }
        // A word that this window cuts starts the next one.
        offset += starts.trailing_zeros() as usize;
    }
}

/// One bit for each index in a window, set if it passes `test`.
#[inline(always)]
fn window_bits(test: impl Fn(usize) -> bool) -> u64 {
    let mut joined = 0;
    for block in 0..WINDOW / BLOCK {
        joined |= u64::from(bits(|index| test(block * BLOCK + index))) << (block * BLOCK);
    }
    joined
}

#[cold]
fn end_of_word(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|&&byte| !is_separator(byte)).count()
}

#[cold]
fn long_word(word: &[u8], dictionary: &Dictionary) -> WordKey {
    WordKey::of_id(dictionary.id(word))
}
