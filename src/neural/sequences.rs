//! Many sequences in one buffer, which is freed at once however many there are.

use std::ops::Index;

use crate::Result;
use crate::base::memory;

#[derive(Default)]
pub(super) struct Sequences<Value> {
    values: Vec<Value>,
    ends: Vec<usize>,
}

impl<Value: Copy> Sequences<Value> {
    pub(super) fn push(&mut self, sequence: &[Value]) -> Result<()> {
        memory::reserve(&mut self.values, sequence.len())?;
        self.values.extend(sequence);
        self.ends.push(self.values.len());
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of values in all of them.
    pub(super) fn total_len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.len()).map(|index| &self[index])
    }
}

impl<Value> Index<usize> for Sequences<Value> {
    type Output = [Value];

    fn index(&self, index: usize) -> &[Value] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.values[start..self.ends[index]]
    }
}
