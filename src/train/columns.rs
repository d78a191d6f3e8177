//! An item's feature values in their smallest form.
//!
//! Only differences between an item's candidates matter, and neighbours differ little, so a feature
//! is stored as its changes from each candidate to the next. Features that change alike, as all
//! those of one subtree do, share one pattern of changes. For three candidates:
//!
//! ```text
//! feature   values     changes
//! a         1 1 0      −1 at candidate 2
//! b         3 3 2      −1 at candidate 2: the same pattern as a
//! c         0 2 2      +2 at candidate 1
//! d         5 5 5      none, so it is dropped
//! ```
//!
//! There are two patterns, one with the members a and b and one with c. Under weights w the scores
//! are, but for a constant, 0, 2 w(c) and 2 w(c) − (w(a) + w(b)).

use rustc_hash::FxHashMap;

use crate::base::mix;

/// Rows of varying length in one array.
#[derive(Clone, Debug, Default)]
pub(super) struct Ragged<Cell> {
    cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl<Cell: Copy + Default> Ragged<Cell> {
    /// Sorts `(row, cell)` pairs into rows, keeping their order within each.
    fn gather(rows: usize, pairs: impl Iterator<Item = (usize, Cell)> + Clone) -> Self {
        let mut ends = vec![0; rows];
        pairs.clone().for_each(|(row, _)| ends[row] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut cells = vec![Cell::default(); total];
        for (row, cell) in pairs {
            cells[ends[row]] = cell;
            ends[row] += 1;
        }
        Self { cells, ends }
    }

    pub(super) fn push_row(&mut self, cells: impl Iterator<Item = Cell>) {
        self.cells.extend(cells);
        self.ends.push(self.cells.len());
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.ends[..])
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[Cell]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.cells[std::mem::replace(start, end)..end]))
    }

    pub(super) fn cells_mut(&mut self) -> &mut [Cell] {
        &mut self.cells
    }
}

/// How much a value grows from the candidate before to this one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(super) struct Change {
    pub(super) candidate: u32,
    pub(super) by: f64,
}

/// A feature that follows a pattern.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub(super) feature: u32,
    /// The sum of its values in the item's candidates, without their signs.
    pub(super) occurrences: u32,
}

/// Row by row, each pattern's changes and the features that follow it.
#[derive(Clone, Debug, Default)]
pub(super) struct Patterns {
    pub(super) changes: Ragged<Change>,
    pub(super) members: Ragged<Member>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    previous: f64,
    current: f64,
    /// A hash of the changes so far; 0 while there is none.
    signature: u64,
    occurrences: u32,
}

/// Takes the values of features numbered from 0, one candidate after another.
#[derive(Default)]
pub(super) struct Columns {
    columns: Vec<Column>,
    in_previous: Vec<u32>,
    in_current: Vec<u32>,
    changes: Vec<(u32, Change)>,
    candidate: u32,
}

impl Columns {
    /// Makes room for one more feature, and returns its number.
    pub(super) fn new_feature(&mut self) -> u32 {
        self.columns.push(Column::default());
        self.columns.len() as u32 - 1
    }

    #[inline]
    pub(super) fn add(&mut self, feature: u32, value: f64) {
        let column = &mut self.columns[feature as usize];
        column.current += value;
        column.occurrences = column.occurrences.saturating_add(value.abs() as u32);
        self.in_current.push(feature);
    }

    pub(super) fn end_candidate(&mut self) {
        for &feature in self.in_current.iter().chain(&self.in_previous) {
            let column = &mut self.columns[feature as usize];
            let by = column.current - std::mem::replace(&mut column.previous, column.current);
            if by != 0.0 && self.candidate > 0 {
                column.signature =
                    mix(mix(column.signature, self.candidate.into()), by.to_bits()) | 1;
                self.changes.push((feature, Change { candidate: self.candidate, by }));
            }
        }
        for &feature in &self.in_current {
            self.columns[feature as usize].current = 0.0;
        }
        std::mem::swap(&mut self.in_previous, &mut self.in_current);
        self.in_current.clear();
        self.candidate += 1;
    }

    /// The patterns of the features that tell some candidates apart.
    pub(super) fn finish(self) -> Patterns {
        let mut pattern_of_signature = FxHashMap::default();
        let mut pattern_led_by = vec![None; self.columns.len()];
        let mut members = Vec::new();
        for (feature, column) in
            self.columns.iter().enumerate().filter(|(_, column)| column.signature != 0)
        {
            let next = pattern_of_signature.len();
            let pattern = *pattern_of_signature.entry(column.signature).or_insert(next);
            pattern_led_by[feature] = (pattern == next).then_some(pattern);
            members.push((
                pattern,
                Member { feature: feature as u32, occurrences: column.occurrences },
            ));
        }
        let count = pattern_of_signature.len();
        let changes = self
            .changes
            .iter()
            .filter_map(|&(feature, change)| Some((pattern_led_by[feature as usize]?, change)));
        Patterns {
            changes: Ragged::gather(count, changes),
            members: Ragged::gather(count, members.iter().copied()),
        }
    }
}

/// The variance, over an item's `candidates`, of the value that `changes` describe.
pub(super) fn variance(changes: &[Change], candidates: usize) -> f64 {
    let (mut value, mut sum, mut squares) = (0.0, 0.0, 0.0);
    let ends = changes.iter().skip(1).map(|next| next.candidate as usize).chain([candidates]);
    for (change, end) in changes.iter().zip(ends) {
        value += change.by;
        let share = (end - change.candidate as usize) as f64 / candidates as f64;
        sum += share * value;
        squares += share * value * value;
    }
    (squares - sum * sum).max(0.0)
}
