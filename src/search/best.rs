//! The best score of each state, under each list of ancestors that its slot can have.
//!
//! States do not depend on ancestors, so each list costs only a sum for each edge.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use super::chart::{Chart, Edge, EdgeGroup};
use super::states::Joiner;
use crate::Result;
use crate::base::{StoredSymbol, memory, mix};
use crate::tree::templates::Shape;

pub(super) const ROOT_CELL: usize = 0;
const LABELS_PER_STEP: usize = 8;

/// A state in a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Vertex {
    pub(super) cell: usize,
    pub(super) state: u32,
}

/// A slot under given ancestors.
pub(super) struct Cell {
    pub(super) slot: usize,
    ancestors: Ancestors,
    /// Where its states start among all cells' scores.
    first_score: usize,
    /// Where its slot's groups start among all cells' parts.
    first_parts: usize,
}

/// As many as features see. The mother is last.
#[derive(Clone, Default)]
struct Ancestors {
    identity: u64,
    labels: Range<usize>,
}

pub(super) struct BestScores {
    pub(super) cells: Vec<Cell>,
    /// The cells of a group's parts.
    parts: Vec<[Option<usize>; 2]>,
    scores: Vec<f64>,
    /// The score of a shape's local trees under some ancestors.
    local_scores: Vec<f64>,
    /// Where each is, by the ancestors' identity.
    local_places: FxHashMap<(u64, Shape), usize>,
}

impl BestScores {
    pub(super) fn new(chart: &Chart, joiner: &mut Joiner<'_>, budget: &mut Budget) -> Result<Self> {
        let usual = 2 * chart.slots.len();
        let best = Self {
            cells: memory::with_capacity(usual)?,
            parts: memory::with_capacity(usual)?,
            scores: memory::with_capacity(usual)?,
            local_scores: memory::with_capacity(usual)?,
            local_places: FxHashMap::with_capacity_and_hasher(usual, FxBuildHasher),
        };
        let by_identity = FxHashMap::with_capacity_and_hasher(usual, FxBuildHasher);
        let labels = memory::with_capacity(usual * joiner.ancestors_seen().min(4))?;
        let mut finder = CellFinder { chart, joiner, best, labels, by_identity, weighed_locals: 0 };
        finder.find_all(budget)?;
        let mut best = finder.best;
        for (slot, cell) in best.parts_first() {
            best.fill(cell, chart.groups_of(slot), &chart.edges, budget)?;
        }
        Ok(best)
    }

    /// Each cell with its slot before it. A cell comes after those that it is made of.
    fn parts_first(&self) -> Vec<(usize, usize)> {
        let mut all: Vec<_> = self.cells.iter().map(|cell| cell.slot).zip(0..).collect();
        all.sort_unstable_by_key(|&(slot, _)| slot);
        all
    }

    fn index_of(&self, cell: usize, state: u32) -> usize {
        self.cells[cell].first_score + state as usize
    }

    pub(super) fn of(&self, cell: usize, state: u32) -> f64 {
        self.scores[self.index_of(cell, state)]
    }

    /// The cells of the parts of the `group`th of the cell's slot.
    pub(super) fn parts(&self, cell: usize, group: usize) -> [Option<usize>; 2] {
        self.parts[self.cells[cell].first_parts + group]
    }

    /// All that an edge adds in a cell.
    pub(super) fn added_by(&self, cell: usize, edge: &Edge) -> f64 {
        let identity = self.cells[cell].ancestors.identity;
        let local = |shape| self.local_scores[self.local_places[&(identity, shape)]];
        edge.score + edge.shape.map_or(0.0, local)
    }

    fn fill(
        &mut self,
        cell: usize,
        groups: &[EdgeGroup],
        edges: &[Edge],
        budget: &mut Budget,
    ) -> Result<()> {
        for (place, group) in groups.iter().enumerate() {
            let parts = self.parts(cell, place);
            for edge in &edges[group.edges.clone()] {
                budget.tick()?;
                let of_part =
                    |part: usize| parts[part].map_or(0.0, |it| self.of(it, edge.part_states[part]));
                let score = self.added_by(cell, edge) + of_part(0) + of_part(1);
                let index = self.index_of(cell, edge.state);
                self.scores[index] = self.scores[index].max(score);
            }
        }
        Ok(())
    }
}

/// Goes down from the root, and makes a cell for each slot and ancestors that it meets.
struct CellFinder<'a, 'work> {
    chart: &'work Chart,
    joiner: &'work mut Joiner<'a>,
    best: BestScores,
    labels: Vec<StoredSymbol>,
    by_identity: FxHashMap<(usize, u64), usize>,
    /// The features of the later local scores wait in the weigher.
    weighed_locals: usize,
}

impl CellFinder<'_, '_> {
    fn find_all(&mut self, budget: &mut Budget) -> Result<()> {
        self.cell(self.chart.root(), Ancestors::default())?;
        let mut next = ROOT_CELL;
        while let Some(cell) = self.best.cells.get_mut(next) {
            cell.first_parts = self.best.parts.len();
            let (slot, ancestors) = (cell.slot, cell.ancestors.clone());
            for group in self.chart.groups_of(slot) {
                budget.spend(1 + ancestors.labels.len() / LABELS_PER_STEP)?;
                budget.spend_parts(group.edges.len())?;
                for shape in
                    self.chart.edges[group.edges.clone()].iter().filter_map(|edge| edge.shape)
                {
                    self.count_local_trees(shape, &ancestors, budget)?;
                }
                let parts = self.cells_of_parts(group, &ancestors)?;
                self.best.parts.push(parts);
            }
            next += 1;
        }
        self.weigh_local_trees();
        Ok(())
    }

    #[inline]
    fn count_local_trees(
        &mut self,
        shape: Shape,
        ancestors: &Ancestors,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.tick()?;
        let Entry::Vacant(new) = self.best.local_places.entry((ancestors.identity, shape)) else {
            return Ok(());
        };
        new.insert(self.best.local_scores.len());
        self.best.local_scores.push(0.0);
        self.joiner.count_under(&self.labels[ancestors.labels.clone()], shape);
        if self.joiner.weigher.is_full() {
            self.weigh_local_trees();
        }
        budget.spend(1 + ancestors.labels.len() / LABELS_PER_STEP)
    }

    fn weigh_local_trees(&mut self) {
        self.joiner.weigher.add_to(&mut self.best.local_scores[self.weighed_locals..]);
        self.weighed_locals = self.best.local_scores.len();
    }

    fn cells_of_parts(
        &mut self,
        group: &EdgeGroup,
        above: &Ancestors,
    ) -> Result<[Option<usize>; 2]> {
        let [Some(first), second] = group.parts else { return Ok([None, None]) };
        // A wide rule's first daughters stand under the same ancestors as each of them does.
        let ancestors = match group.finishes {
            Some((_, mother)) => self.below(above, mother),
            None => above.clone(),
        };
        let first = self.cell(first, ancestors.clone())?;
        Ok([Some(first), second.map(|slot| self.cell(slot, ancestors)).transpose()?])
    }

    fn below(&mut self, above: &Ancestors, mother: StoredSymbol) -> Ancestors {
        self.labels.extend_from_within(above.labels.clone());
        self.labels.push(mother);
        let count = self.joiner.ancestors_seen().min(above.labels.len() + 1);
        let labels = self.labels.len() - count..self.labels.len();
        let identity = self.labels[labels.clone()].iter().map(|label| label.hash).fold(0, mix);
        Ancestors { identity, labels }
    }

    fn cell(&mut self, slot: usize, ancestors: Ancestors) -> Result<usize> {
        let BestScores { cells, scores, .. } = &mut self.best;
        let index = *self.by_identity.entry((slot, ancestors.identity)).or_insert(cells.len());
        if index == cells.len() {
            cells.push(Cell { slot, ancestors, first_score: scores.len(), first_parts: 0 });
            let state_count = self.chart.slots[slot].state_count;
            memory::reserve(scores, state_count)?;
            scores.resize(scores.len() + state_count, f64::NEG_INFINITY);
        }
        Ok(index)
    }
}
