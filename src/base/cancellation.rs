//! How work is told to give up: by another thread, or by the clock.

use std::cmp::Ordering as Order;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::error::{Error, ErrorKind, Result};

/// A loop of small steps looks at the clock once in this many.
pub(crate) const STEPS_PER_CHECK: usize = 1024;
/// This many values are sorted in about a millisecond.
const SORTED_AT_ONCE: usize = 1 << 14;

/// A flag by which one thread stops the work of others. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Makes the work that heeds this flag fail with [`ErrorKind::Cancelled`], now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Every reason to give up some work. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    deadline: Option<Instant>,
    cancellations: Vec<Cancellation>,
}

impl Stop {
    pub(crate) fn at(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    pub(crate) fn when(cancellation: &Cancellation) -> Self {
        Self { cancellations: vec![cancellation.clone()], ..Self::default() }
    }

    /// One that stops as soon as either of the two does.
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self {
            deadline: self.deadline.into_iter().chain(other.deadline).min(),
            cancellations: [&self.cancellations[..], &other.cancellations].concat(),
        }
    }

    /// For work that is slow to stop once it is large, since it grows and frees tables in one
    /// piece. Of the time after the first 100 ms, this sets a tenth aside for that.
    pub(crate) fn with_time_to_unwind(&self) -> Self {
        let earlier = |deadline: Instant| {
            let long = Instant::now() + Duration::from_millis(100);
            deadline - deadline.saturating_duration_since(long) / 10
        };
        Self { deadline: self.deadline.map(earlier), ..self.clone() }
    }

    /// Fails if it is time to stop.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancellations.iter().any(Cancellation::is_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::new(
                ErrorKind::TimedOut,
                "the work could not be done by the deadline",
            ));
        }
        Ok(())
    }

    /// As [`Self::check`], but only now and then, for a loop that has come to `step`.
    #[inline]
    pub(crate) fn check_at(&self, step: usize) -> Result<()> {
        if step.is_multiple_of(STEPS_PER_CHECK) { self.check() } else { Ok(()) }
    }

    /// An unstable sort that halves a long slice, so that it can stop between the parts.
    pub(crate) fn sort_by<Value>(
        &self,
        values: &mut [Value],
        order: &impl Fn(&Value, &Value) -> Order,
    ) -> Result<()> {
        self.check()?;
        let can_stop = self.deadline.is_some() || !self.cancellations.is_empty();
        if !can_stop || values.len() <= SORTED_AT_ONCE {
            values.sort_unstable_by(order);
            return Ok(());
        }
        let (before, _, after) = values.select_nth_unstable_by(values.len() / 2, order);
        self.sort_by(before, order)?;
        self.sort_by(after, order)
    }
}
