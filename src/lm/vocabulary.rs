//! Words and their ids. A short word is its own key, so finding it reads one row and no text.

use bytemuck::{Pod, Zeroable};

use crate::base::{bucket_of, hash_text, mix, prefetch};
use crate::words::markers;

/// A word's place in the vocabulary: the markers, then the words from the most probable down.
pub(super) type WordId = u32;

pub(super) const UNKNOWN: WordId = 0;
pub(super) const BEGIN: WordId = 1;
pub(super) const END: WordId = 2;
pub(super) const MARKERS: [&str; 3] = [markers::UNKNOWN, markers::BEGIN, markers::END];

pub(super) const SHORT_BYTES: usize = 12;
/// Ends a search of a damaged table. Sound tables need a small part of it.
const MAX_PROBES: usize = 4096;

/// Twelve bytes that stand for a word. A short word is its bytes, each XOR a space and so never
/// zero, and then zeros. Any other is a zero and then a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct WordKey {
    head: u64,
    tail: u32,
}

impl WordKey {
    /// The key of the short word in the first `length` bytes of `text`.
    #[inline]
    pub fn of_short(text: &[u8; SHORT_BYTES], length: usize) -> Self {
        let [a, b, c, d, e, f, g, h, tail @ ..] = *text;
        let spaces = u64::from_le_bytes([b' '; 8]);
        let mask = FIRST_BYTES[length];
        Self {
            head: (u64::from_le_bytes([a, b, c, d, e, f, g, h]) ^ spaces) & mask as u64,
            tail: (u32::from_le_bytes(tail) ^ spaces as u32) & (mask >> 64) as u32,
        }
    }

    /// The key of a word that has been looked up already.
    #[inline]
    pub const fn of_id(id: WordId) -> Self {
        Self { head: 0, tail: id }
    }

    fn of(word: &[u8]) -> Self {
        if word.len() > SHORT_BYTES {
            return Self { head: hash_text(word) << 8, tail: 1 };
        }
        let mut padded = [0; SHORT_BYTES];
        padded[..word.len()].copy_from_slice(word);
        Self::of_short(&padded, word.len())
    }

    #[inline]
    fn is_short(self) -> bool {
        self.head as u8 != 0
    }

    /// Whether the key's own bytes are all ASCII, as they are for the id [`UNKNOWN`].
    #[inline]
    pub fn is_ascii(self) -> bool {
        (self.head | u64::from(self.tail)) & u64::from_le_bytes([0x80; 8]) == 0
    }

    /// Calls `work` with the text of a short word.
    pub fn with_text<Output>(self, work: impl FnOnce(&[u8]) -> Output) -> Output {
        let bytes = (u128::from(self.tail) << 64 | u128::from(self.head)).to_le_bytes();
        let length = bytes.iter().take_while(|&&byte| byte != 0).count();
        work(&bytes.map(|byte| byte ^ b' ')[..length])
    }

    /// Sixteen bits of hash for tables in memory, ready sooner than [`Self::hash`].
    #[inline]
    pub fn quick_hash(self) -> u64 {
        self.head.wrapping_add(u64::from(self.tail)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48
    }

    #[inline]
    pub fn hash(self) -> u64 {
        mix(u64::from(self.tail), self.head)
    }
}

/// Masks that keep the first bytes of sixteen.
static FIRST_BYTES: [u128; SHORT_BYTES + 1] = {
    let mut masks = [0; SHORT_BYTES + 1];
    let mut length = 1;
    while length <= SHORT_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

/// A row of the word table. An empty one has the id [`UNKNOWN`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WordRow {
    head: u64,
    tail: u32,
    id: WordId,
}

/// A linear-probing table of at least one row, and the text of every word.
#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'a> {
    pub rows: &'a [WordRow],
    pub offsets: &'a [u32],
    pub text: &'a [u8],
}

impl<'a> Vocabulary<'a> {
    #[inline]
    pub fn prefetch(self, key: WordKey) {
        prefetch(self.rows, bucket_of(key.hash(), self.rows.len()));
    }

    /// The id of a short word, or the id that [`WordKey::of_id`] was given.
    #[inline]
    pub fn id_of_key(self, key: WordKey) -> WordId {
        if key.is_short() { self.search(key, |_| true) } else { key.tail }
    }

    /// The id of any word.
    pub fn id(self, word: &[u8]) -> WordId {
        self.search(WordKey::of(word), |id| self.word(id) == Some(word))
    }

    #[inline]
    fn search(self, key: WordKey, is_word: impl Fn(WordId) -> bool) -> WordId {
        let mut index = bucket_of(key.hash(), self.rows.len());
        for _ in 0..MAX_PROBES {
            let row = &self.rows[index];
            if (WordKey { head: row.head, tail: row.tail } == key && is_word(row.id))
                || row.id == UNKNOWN
            {
                return row.id;
            }
            index = if index + 1 == self.rows.len() { 0 } else { index + 1 };
        }
        UNKNOWN
    }

    pub fn word(self, id: WordId) -> Option<&'a [u8]> {
        let &[start, end] = self.offsets.get(id as usize..)?.first_chunk()?;
        self.text.get(start as usize..end as usize)
    }
}

/// The sections of a [`Vocabulary`], before they are in a file.
#[cfg(feature = "formats")]
pub(super) struct VocabularySections {
    pub rows: Vec<WordRow>,
    pub offsets: Vec<u32>,
    pub text: String,
}

#[cfg(feature = "formats")]
impl VocabularySections {
    /// Lays out distinct `words`, which are in the order of their ids.
    pub fn new(words: &[&str]) -> crate::Result<Self> {
        let too_large = || crate::Error::limit("the vocabulary is too large");
        let count = words.len() * 3 / 2 + 1;
        let mut rows = vec![WordRow::default(); count];
        let (mut offsets, mut text) = (vec![0], String::new());
        for (id, word) in (0..).zip(words) {
            text.push_str(word);
            offsets.push(u32::try_from(text.len()).map_err(|_| too_large())?);
            // Without a row, a `<s>` inside a sentence is an unknown word rather than a free one.
            if id != UNKNOWN && id != BEGIN {
                let key = WordKey::of(word.as_bytes());
                let home = bucket_of(key.hash(), count);
                let mut probes = (home..count).chain(0..home).take(MAX_PROBES);
                let free = probes.find(|&index| rows[index].id == UNKNOWN);
                rows[free.ok_or_else(too_large)?] = WordRow { head: key.head, tail: key.tail, id };
            }
        }
        Ok(Self { rows, offsets, text })
    }
}
