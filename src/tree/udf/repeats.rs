//! Finds subtrees whose text an earlier candidate of the item had, so that they are not read again.
//!
//! A generator builds its results from shared edges and prints each edge the same way every time.
//! The table is only a hint: a subtree counts as repeated when all of its bytes compare equal.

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
    candidate: u32,
    bytes: Slice,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// By the hash of the node's first bytes.
    sources: Recent<Source, 2048>,
    waste_left: usize,
}

impl Repeats {
    pub(super) fn clear(&mut self) {
        self.sources.clear();
    }

    pub(super) fn begin(&mut self, derivation_bytes: usize) {
        self.waste_left = WASTE_FACTOR * derivation_bytes;
    }

    #[inline]
    pub(super) fn prefix_of(rest: &[u8]) -> u64 {
        let bytes =
            rest.first_chunk::<PREFIX_BYTES>().map_or(0, |bytes| u128::from_le_bytes(*bytes));
        mix(bytes as u64, (bytes >> 64) as u64)
    }

    /// The stored node that `rest` starts with, and the length of its text.
    #[inline]
    pub(super) fn find<'a>(
        &mut self,
        prefix: u64,
        rest: &[u8],
        text_of: impl Fn(usize) -> &'a [u8],
    ) -> Option<(NodeId, usize)> {
        let (_, source) = self.sources.find(prefix)?;
        let earlier = &text_of(source.candidate as usize)[source.bytes.range()];
        if earlier.len() <= self.waste_left && rest.starts_with(earlier) {
            return Some((source.node, earlier.len()));
        }
        self.waste_left = self.waste_left.saturating_sub(earlier.len());
        None
    }

    #[inline]
    pub(super) fn record(&mut self, prefix: u64, node: NodeId, candidate: usize, bytes: Slice) {
        self.sources.push(prefix, Source { node, candidate: candidate as u32, bytes });
    }
}
