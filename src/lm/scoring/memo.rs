//! A table of guesses.

const BITS: u32 = 14;

/// Remembers one index for each range of hashes. Its user checks every guess, so a collision or a
/// guess left by an earlier call only costs time, and the table never needs clearing.
#[derive(Default)]
pub(super) struct Memo(Vec<u32>);

impl Memo {
    #[inline]
    pub fn guess(&mut self, hash: u64) -> &mut u32 {
        if self.0.len() != 1 << BITS {
            self.allocate();
        }
        &mut self.0[(hash >> (64 - BITS)) as usize]
    }

    /// Waits for the first list, since a lone sentence has no use for it.
    #[cold]
    fn allocate(&mut self) {
        self.0 = vec![0; 1 << BITS];
    }
}
