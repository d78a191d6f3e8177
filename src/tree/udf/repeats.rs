//! Finds subtrees whose text an earlier derivation had, so that they are not read again.
//!
//! A generator builds its results from shared edges and prints each edge the same way every time.
//! The table is only a hint: a subtree counts as repeated when all of its bytes compare equal.

use std::ops::Range;

use crate::base::{Recent, mix};
use crate::tree::graph::{NodeId, Slice};

/// Enough for an edge's id and the start of its name, and shorter than any node.
const PREFIX_BYTES: usize = 16;
/// Failed comparisons may cost this many times a derivation's length, which keeps reading linear.
const WASTE_FACTOR: usize = 8;

/// Where a node's text stands.
#[derive(Clone, Copy)]
struct Source {
    node: NodeId,
    /// A range of [`Repeats::texts`].
    bytes: Slice,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// By the hash of the node's first bytes.
    sources: Recent<Source, 2048>,
    /// Copies of the derivations, since the caller's text may be gone by the next one.
    texts: Vec<u8>,
    /// Where the derivation being read starts in `texts`.
    start: usize,
    waste_left: usize,
}

impl Repeats {
    pub(super) fn clear(&mut self) {
        self.sources.clear();
        self.texts.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.texts.len()
    }

    pub(super) fn begin(&mut self, derivation: &[u8]) {
        self.start = self.texts.len();
        self.texts.extend_from_slice(derivation);
        self.waste_left = WASTE_FACTOR * derivation.len();
    }

    #[inline]
    pub(super) fn prefix_of(rest: &[u8]) -> u64 {
        let bytes =
            rest.first_chunk::<PREFIX_BYTES>().map_or(0, |bytes| u128::from_le_bytes(*bytes));
        mix(bytes as u64, (bytes >> 64) as u64)
    }

    /// The stored node that `rest` starts with, and the length of its text.
    #[inline]
    pub(super) fn find(&mut self, prefix: u64, rest: &[u8]) -> Option<(NodeId, usize)> {
        let (_, source) = self.sources.find(prefix)?;
        let earlier = &self.texts[source.bytes.range()];
        if earlier.len() <= self.waste_left && rest.starts_with(earlier) {
            return Some((source.node, earlier.len()));
        }
        self.waste_left = self.waste_left.saturating_sub(earlier.len());
        None
    }

    /// Notes that these bytes of the derivation being read are `node`.
    #[inline]
    pub(super) fn record(&mut self, prefix: u64, node: NodeId, bytes: Range<usize>) {
        let bytes = Slice::new(self.start + bytes.start, self.start + bytes.end);
        self.sources.push(prefix, Source { node, bytes });
    }
}
