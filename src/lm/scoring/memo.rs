//! A hash table that keeps one index for each class of hashes, and no keys.

const MIN_SLOTS: usize = 1 << 10;
const MAX_SLOTS: usize = 1 << 12;

/// Each slot holds the index that was last stored there, zero at first. Its user compares what
/// that index names with what it looks for, so a collision only costs time.
pub(super) struct Memo {
    slots: Box<[u16; MAX_SLOTS]>,
    /// The number of slots in use, less one.
    mask: usize,
}

impl Default for Memo {
    fn default() -> Self {
        Self { slots: Box::new([0; MAX_SLOTS]), mask: 0 }
    }
}

impl Memo {
    /// Forgets everything. A table no larger than its work is quick to clear and stays in the cache.
    pub fn reset(&mut self, slots: usize) {
        self.mask = slots.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two() - 1;
        self.slots[..=self.mask].fill(0);
    }

    #[inline]
    pub fn guess(&mut self, hash: u64) -> &mut u16 {
        let spread = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - MAX_SLOTS.ilog2());
        &mut self.slots[spread as usize & self.mask]
    }
}
