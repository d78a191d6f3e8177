//! The forest with its nodes split into states, and every rule taken two parts at a time.

use std::iter::successors;
use std::ops::Range;

use super::states::State;
use crate::base::StoredSymbol;
use crate::data::forest::Choice;
use crate::tree::templates::Shape;

pub(super) struct Chart {
    /// Each comes after those that it is made of, and the root is last.
    pub(super) slots: Vec<Slot>,
    pub(super) groups: Vec<EdgeGroup>,
    pub(super) edges: Vec<Edge>,
    /// Each node's states, slot after slot.
    pub(super) states: Vec<State>,
    /// For each state of each slot, the last edge that makes it.
    pub(super) last_edges: Vec<Option<u32>>,
}

/// A node at one position in the sentence, or the first daughters of a wide rule there.
pub(super) struct Slot {
    pub(super) state_count: usize,
    /// Whether it starts the sentence.
    pub(super) is_first: bool,
    groups: Range<usize>,
    /// Where a node's states start among the chart's.
    first_state: usize,
    /// Where its states start in `last_edges`.
    first_last_edge: usize,
}

/// One way to fill a slot.
#[derive(Clone)]
pub(super) struct EdgeGroup {
    /// The alternative that it finishes, with the label that the parts have as their mother.
    pub(super) finishes: Option<(Choice, StoredSymbol)>,
    /// Their slots. A word has none, and a rule with one daughter has no second.
    pub(super) parts: [Option<usize>; 2],
    pub(super) edges: Range<usize>,
}

/// One way to make a state from a state of each part.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) state: u32,
    pub(super) part_states: [u32; 2],
    pub(super) shape: Option<Shape>,
    /// What it adds, apart from the local trees of its shape.
    pub(super) score: f64,
    /// The last edge before it that makes the same state, once its slot is added.
    pub(super) earlier: Option<u32>,
}

impl Chart {
    pub(super) fn root(&self) -> usize {
        self.slots.len() - 1
    }

    /// Those of a node's slot.
    pub(super) fn states_of(&self, slot: usize) -> &[State] {
        &self.states[self.slots[slot].first_state..][..self.slots[slot].state_count]
    }

    pub(super) fn groups_of(&self, slot: usize) -> &[EdgeGroup] {
        &self.groups[self.slots[slot].groups.clone()]
    }

    /// The edges that make a state, each after the place of its group among the slot's.
    pub(super) fn edges_of(&self, slot: usize, state: u32) -> impl Iterator<Item = (usize, usize)> {
        let last = self.last_edges[self.slots[slot].first_last_edge + state as usize];
        let edges = successors(last, |&edge| self.edges[edge as usize].earlier);
        let groups = self.groups_of(slot);
        edges
            .map(|edge| edge as usize)
            .map(|edge| (groups.partition_point(|group| group.edges.end <= edge), edge))
    }

    /// A node's states are to be added next.
    pub(super) fn add_slot(
        &mut self,
        state_count: usize,
        is_first: bool,
        groups: impl IntoIterator<Item = EdgeGroup>,
    ) -> usize {
        let first_group = self.groups.len();
        self.groups.extend(groups);
        let groups = first_group..self.groups.len();
        let (first_state, first_last_edge) = (self.states.len(), self.last_edges.len());
        self.last_edges.resize(first_last_edge + state_count, None);
        for index in self.groups[groups.clone()].iter().flat_map(|group| group.edges.clone()) {
            let edge = &mut self.edges[index];
            let last = &mut self.last_edges[first_last_edge + edge.state as usize];
            edge.earlier = last.replace(index as u32);
        }
        self.slots.push(Slot { state_count, is_first, groups, first_state, first_last_edge });
        self.slots.len() - 1
    }
}
