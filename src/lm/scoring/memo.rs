//! A table of guesses.

const MIN_SLOTS: usize = 1 << 10;
const MAX_SLOTS: usize = 1 << 12;

/// Remembers one small number for each class of hashes, zero at first. Its user checks every
/// guess, so a collision only costs time.
#[derive(Default)]
pub(super) struct Memo(Vec<u16>);

impl Memo {
    /// Forgets everything. A table no larger than its work is quick to clear and stays in the cache.
    pub fn reset(&mut self, slots: usize) {
        self.0.clear();
        self.0.resize(slots.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two(), 0);
    }

    #[inline]
    pub fn guess(&mut self, hash: u64) -> &mut u16 {
        let index = hash as usize & (self.0.len() - 1);
        &mut self.0[index]
    }
}
