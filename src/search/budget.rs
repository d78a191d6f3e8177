//! The limit on a search's work, which bounds its time and its memory, and the caller's own.

use crate::base::{Stop, memory};
use crate::{Error, Result};

/// The most that a step keeps.
const BYTES_PER_STEP: u64 = 200;
/// Work that is mostly sums and comparisons has this many parts to a step.
const PARTS_PER_STEP: u64 = 16;

/// A step is about the work of joining two states.
pub(super) struct Budget {
    limit: u64,
    spent_parts: u64,
    /// The steps for which there was memory at the last check.
    steps_with_memory: u64,
    stop: Stop,
    ticks: usize,
}

impl Budget {
    pub(super) fn new(limit: u64, stop: Stop) -> Self {
        let stop = stop.with_time_to_unwind();
        Self { limit, spent_parts: 0, steps_with_memory: 0, stop, ticks: 0 }
    }

    pub(super) fn check_stop(&self) -> Result<()> {
        self.stop.check()
    }

    /// Marks a bit of work, which may have been paid for in advance.
    #[inline]
    pub(super) fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        self.stop.check_at(self.ticks)
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.spend_parts(steps.saturating_mul(PARTS_PER_STEP as usize))
    }

    #[inline]
    pub(super) fn spend_parts(&mut self, parts: usize) -> Result<()> {
        self.tick()?;
        self.spent_parts = self.spent_parts.saturating_add(parts as u64);
        let steps = self.spent_parts / PARTS_PER_STEP;
        if steps < self.steps_with_memory { Ok(()) } else { self.check(steps) }
    }

    #[cold]
    fn check(&mut self, steps: u64) -> Result<()> {
        if steps > self.limit {
            let cause = format!(
                "the search of the forest takes more than the limit of {} steps",
                self.limit
            );
            return Err(Error::limit(cause).with_option_remedy("raise it with {search-limit}"));
        }
        // Tables double as they grow, so look ahead as far again.
        let next_check = steps.saturating_mul(2).max(1024).min(self.limit.saturating_add(1));
        let bytes = (next_check - self.steps_with_memory).saturating_mul(BYTES_PER_STEP);
        memory::check_available(bytes.try_into().unwrap_or(usize::MAX))?;
        self.steps_with_memory = next_check;
        Ok(())
    }
}
