//! A list of things from the current item, most of which can be found again by their hash.
//!
//! Each slot holds the low 16 bits of the index of the last entry whose hash fell there. A lookup
//! compares that entry's whole hash, so a slot that is out of date finds nothing, and the caller
//! works the thing out again. The slots thus need no clearing, and fit the first-level cache.

use super::bucket_of;

pub(crate) struct Recent<Value, const SLOTS: usize> {
    slots: Box<[u16; SLOTS]>,
    entries: Vec<(u64, Value)>,
}

impl<Value, const SLOTS: usize> Default for Recent<Value, SLOTS> {
    fn default() -> Self {
        Self { slots: Box::new([0; SLOTS]), entries: Vec::new() }
    }
}

impl<Value, const SLOTS: usize> Recent<Value, SLOTS> {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The index and value of an entry with this hash.
    #[inline(always)]
    pub(crate) fn find(&self, hash: u64) -> Option<(u32, &Value)> {
        let index = self.slots[bucket_of(hash, SLOTS)];
        let (held, value) = self.entries.get(usize::from(index))?;
        (*held == hash).then_some((index.into(), value))
    }

    /// Returns the new entry's index.
    #[inline(always)]
    pub(crate) fn push(&mut self, hash: u64, value: Value) -> u32 {
        let index = self.entries.len() as u32;
        self.slots[bucket_of(hash, SLOTS)] = index as u16;
        self.entries.push((hash, value));
        index
    }
}

impl<Value, const SLOTS: usize> std::ops::Index<u32> for Recent<Value, SLOTS> {
    type Output = Value;

    #[inline]
    fn index(&self, index: u32) -> &Value {
        &self.entries[index as usize].1
    }
}

impl<Value, const SLOTS: usize> std::ops::IndexMut<u32> for Recent<Value, SLOTS> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Value {
        &mut self.entries[index as usize].1
    }
}
