//! What later tokens need to know of the prefixes that have been computed: their keys and values.

use std::collections::BTreeMap;

use super::config::Config;

/// A stored head is padded to a multiple of this, so that attention has no cut tiles.
pub(super) const HEAD_TILE: usize = 16;

/// A forest of prefixes. Nodes are numbered in the order they were added, parents first.
pub(super) struct Store {
    places: Vec<Place>,
    /// These only grow, so that memory is reused after a truncation.
    pub(super) layers: Vec<StoredLayer>,
}

struct Place {
    parent: Option<usize>,
    position: usize,
}

#[derive(Clone)]
pub(super) struct StoredLayer {
    /// For one node after another, the heads of its keys and then those of its values.
    numbers: Vec<f32>,
    pub(super) head_len: usize,
    pub(super) node_len: usize,
}

impl Store {
    pub(super) fn new(config: &Config) -> Self {
        let head_len = config.head_size.next_multiple_of(HEAD_TILE);
        let node_len = 2 * config.key_heads * head_len;
        let layer = StoredLayer { numbers: Vec::new(), head_len, node_len };
        Self { places: Vec::new(), layers: vec![layer; config.layers] }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Forgets all but the first `len` nodes.
    pub(super) fn truncate(&mut self, len: usize) {
        self.places.truncate(len);
    }

    /// Adds a node, whose keys and values are yet to be written, and returns its number.
    pub(super) fn push(&mut self, parent: Option<usize>) -> usize {
        let position = parent.map_or(0, |parent| self.position(parent) + 1);
        self.places.push(Place { parent, position });
        self.len() - 1
    }

    /// How many ancestors a node has.
    pub(super) fn position(&self, node: usize) -> usize {
        self.places[node].position
    }

    /// Up to 32 `nodes` and their ancestors, parents first. Bit `i` of the number beside each says
    /// whether it is on the path to `nodes[i]`.
    pub(super) fn paths_to(&self, nodes: &[usize]) -> Vec<(usize, u32)> {
        let mut waiting = BTreeMap::new();
        for (index, &node) in nodes.iter().enumerate() {
            *waiting.entry(node).or_default() |= 1 << index;
        }
        let mut found = Vec::new();
        while let Some((node, paths)) = waiting.pop_last() {
            found.push((node, paths));
            if let Some(parent) = self.places[node].parent {
                *waiting.entry(parent).or_default() |= paths;
            }
        }
        found.reverse();
        found
    }
}

impl StoredLayer {
    #[inline(always)]
    pub(super) fn head(&self, node: usize, head: usize) -> &[f32] {
        &self.numbers[node * self.node_len + head * self.head_len..][..self.head_len]
    }

    /// The room for `count` nodes from `first` on.
    pub(super) fn nodes_mut(&mut self, first: usize, count: usize) -> &mut [f32] {
        let end = (first + count) * self.node_len;
        self.numbers.resize(end.max(self.numbers.len()), 0.0);
        &mut self.numbers[first * self.node_len..end]
    }
}
