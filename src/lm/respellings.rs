//! Finds the words that a vocabulary spells otherwise than running text does.

use bytemuck::{Pod, Zeroable};

use super::vocabulary::WordId;
use crate::base::hash_text;
use crate::words::case::Case;
use crate::words::known::plain_form;

/// A word by the hash of its plain form. A table of them is sorted by hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Respelling {
    hash: u64,
    id: u64,
}

/// The table for words with their ids. Of those with one plain form it keeps the likeliest.
pub(super) fn table<'a>(
    words: impl Iterator<Item = (WordId, &'a str)>,
    case: Case,
) -> Vec<Respelling> {
    let mut rows = Vec::new();
    let mut folded = String::new();
    for (id, word) in
        words.filter(|(_, word)| !word.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    {
        folded.clear();
        case.fold(word, &mut folded);
        let plain = plain_form(&folded);
        if plain != word {
            rows.push(Respelling { hash: hash_text(plain.as_bytes()), id: id.into() });
        }
    }
    rows.sort_unstable();
    rows.dedup_by_key(|row| row.hash);
    rows
}

pub(super) fn find(table: &[Respelling], plain: &str) -> Option<WordId> {
    let hash = hash_text(plain.as_bytes());
    let index = table.binary_search_by_key(&hash, |row| row.hash).ok()?;
    Some(table[index].id as WordId)
}
