//! Reads tokenized text many bytes at a time.

use std::ops::BitOr;

use crate::lm::vocabulary::{SHORT_BYTES, Vocabulary, WordKey};
use crate::words::characters::{SEPARATORS, is_separator};

const BLOCK: usize = 16;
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
        let equal = window_bits(|at| equal_bytes(block(one, at), block(other, at)));
        length += equal.trailing_ones() as usize;
        if equal != u64::MAX {
            break;
        }
    }
    length
}

/// Hands `visit` each word of padded `text` from `offset` on, and where it ends.
#[inline(always)]
pub(super) fn for_each_word(
    text: &[u8],
    mut offset: usize,
    vocabulary: Vocabulary,
    mut visit: impl FnMut(WordKey, usize),
) {
    while let Some(window) = text.get(offset..).and_then(<[u8]>::first_chunk::<{ PADDING.len() }>) {
        let gaps = window_bits(|at| {
            let found = SEPARATORS.map(|one| equal_bytes(block(window, at), [one; BLOCK]));
            found.into_iter().fold(0, BitOr::bitor)
        });
        let after_gaps = gaps << 1 | 1;
        let (mut starts, mut ends) = (!gaps & after_gaps, gaps & !after_gaps);
        if starts == 1 && ends == 0 {
            let end = end_of_word(text, offset);
            visit(long_word(&text[offset..end], vocabulary), end);
            offset = end;
            continue;
        }
        while ends != 0 {
            let (start, end) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
            let word = match window[start..].first_chunk() {
                Some(bytes) if end - start <= SHORT_BYTES => WordKey::of_short(bytes, end - start),
                _ => long_word(&window[start..end], vocabulary),
            };
            visit(word, offset + end);
            (starts, ends) = (starts & starts.wrapping_sub(1), ends & (ends - 1));
        }
        // A word that this window cuts starts the next one.
        offset += starts.trailing_zeros() as usize;
    }
}

#[inline(always)]
fn block(window: &[u8], index: usize) -> [u8; BLOCK] {
    window.as_chunks().0[index]
}

/// Joins the bits of a window's blocks.
#[inline(always)]
fn window_bits(block_bits: impl Fn(usize) -> u16) -> u64 {
    (0..WINDOW / BLOCK).map(|at| u64::from(block_bits(at)) << (at * BLOCK)).fold(0, BitOr::bitor)
}

/// One bit for each pair of bytes, set if they are equal.
#[inline(always)]
fn equal_bytes(one: [u8; BLOCK], other: [u8; BLOCK]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and these instructions touch no memory.
    unsafe {
        use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_movemask_epi8};
        _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(one), bytemuck::cast(other))) as u16
    }
    #[cfg(not(target_arch = "x86_64"))]
    (0..BLOCK).map(|at| u16::from(one[at] == other[at]) << at).fold(0, BitOr::bitor)
}

#[cold]
fn end_of_word(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|&&byte| !is_separator(byte)).count()
}

#[cold]
fn long_word(word: &[u8], vocabulary: Vocabulary) -> WordKey {
    WordKey::of_id(vocabulary.id(word))
}
