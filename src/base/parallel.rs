//! Works on a stream on several threads, and hands the results on in the stream's order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::{Condvar, Mutex};

use super::error::{Error, Result};
use super::memory;

/// How many results a thread may be ahead of the slowest, which bounds the memory.
const LEAD_PER_THREAD: usize = 8;

/// Calls `work` on each input and `consume` on each result, until either fails or panics.
pub(crate) fn for_each_in_order<Input, Output: Send>(
    inputs: impl Iterator<Item = Input> + Send,
    threads: usize,
    work: impl Fn(Input) -> Result<Output> + Sync,
    consume: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let inputs = Mutex::new(inputs.fuse().enumerate());
    let delivery =
        Mutex::new(Delivery { consume, waiting: BTreeMap::new(), next: 0, outcome: Ok(()) });
    let advanced = Condvar::new();
    let next_input = || inputs.lock().next();
    let work_until_done = || {
        while let Some((index, input)) = next_input() {
            let result = work(input);
            let mut delivery = delivery.lock();
            delivery.accept(index, result);
            advanced.notify_all();
            advanced.wait_while(&mut delivery, |delivery| {
                delivery.outcome.is_ok() && index > delivery.next + LEAD_PER_THREAD * threads
            });
            if delivery.outcome.is_err() {
                return;
            }
        }
    };
    // The other threads would wait for ever for the result of one that panicked.
    let worker = || {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(work_until_done)) {
            delivery.lock().outcome = Err(Error::from_panic(&*panic));
            advanced.notify_all();
        }
    };
    std::thread::scope(|scope| {
        // If the system has no more threads or no memory for them, those that exist do the work.
        for _ in (1..threads).take_while(|_| memory::check_for_thread().is_ok()) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    delivery.into_inner().outcome
}

struct Delivery<Output, Consume> {
    consume: Consume,
    /// Results that came before their turn, by their place in the stream.
    waiting: BTreeMap<usize, Result<Output>>,
    next: usize,
    outcome: Result<()>,
}

impl<Output, Consume: FnMut(Output) -> Result<()>> Delivery<Output, Consume> {
    fn accept(&mut self, index: usize, result: Result<Output>) {
        self.waiting.insert(index, result);
        while self.outcome.is_ok()
            && let Some(result) = self.waiting.remove(&self.next)
        {
            self.outcome = result.and_then(&mut self.consume);
            self.next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::for_each_in_order;
    use crate::ErrorKind;

    #[test]
    fn results_keep_their_order() {
        let mut seen = Vec::new();
        let keep = |number| {
            seen.push(number);
            Ok(())
        };
        for_each_in_order(0..1000, 4, Ok, keep).unwrap();
        assert_eq!(seen, Vec::from_iter(0..1000));
    }

    #[test]
    fn a_panic_at_any_step_ends_the_work_with_an_error() {
        for failing_step in ["read", "work", "consume"] {
            let pass = |step: &str, number: usize| {
                assert!(step != failing_step || number != 3, "on purpose");
                number
            };
            let inputs = (0..1000).map(|number| pass("read", number));
            let consume = |number| {
                pass("consume", number);
                Ok(())
            };
            let outcome = for_each_in_order(inputs, 4, |number| Ok(pass("work", number)), consume);
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Internal);
        }
    }
}
