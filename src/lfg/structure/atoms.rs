//! Labels, attributes and words, each stored once and known by a small number.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::hash_text;

/// A text in [`Atoms`]. Its number depends on the order of the input, so no result may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Atom(u32);

impl Atom {
    /// Atoms are numbered from 0 without gaps.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Like features, atoms are told apart by their 64-bit hashes.
#[derive(Default)]
pub(crate) struct Atoms {
    texts: String,
    ranges: Vec<Range<usize>>,
    by_hash: FxHashMap<u64, Atom>,
}

impl Atoms {
    pub(crate) fn clear(&mut self) {
        self.texts.clear();
        self.ranges.clear();
        self.by_hash.clear();
    }

    pub(crate) fn intern(&mut self, text: &str) -> Atom {
        *self.by_hash.entry(hash_text(text.as_bytes())).or_insert_with(|| {
            self.ranges.push(self.texts.len()..self.texts.len() + text.len());
            self.texts.push_str(text);
            Atom(self.ranges.len() as u32 - 1)
        })
    }

    pub(crate) fn find(&self, text: &str) -> Option<Atom> {
        self.by_hash.get(&hash_text(text.as_bytes())).copied()
    }

    pub(crate) fn text(&self, atom: Atom) -> &str {
        &self.texts[self.ranges[atom.index()].clone()]
    }

    /// The texts of all atoms but the first `skipped`.
    pub(crate) fn texts_from(&self, skipped: usize) -> impl Iterator<Item = &str> {
        self.ranges[skipped..].iter().map(|range| &self.texts[range.clone()])
    }
}
