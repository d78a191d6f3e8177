//! Works on items on several threads, and hands the results on in the input's order.

use std::collections::BTreeMap;
use std::num::NonZero;

use parking_lot::{Condvar, Mutex};
use realrank::Result;
use realrank::data::Item;
use realrank::formats::items::PendingItem;

use crate::item_args::ItemArgs;

/// How many results a thread may be ahead of the slowest, which bounds the memory.
const LEAD_PER_THREAD: usize = 8;

/// Whether some input may arrive bit by bit, from a program that waits for each answer.
pub fn is_live(items: &ItemArgs) -> bool {
    items.paths().iter().any(|path| !path.is_file() && !path.is_dir())
}

struct Delivery<Output, Consume> {
    consume: Consume,
    waiting: BTreeMap<usize, Result<Output>>,
    next: usize,
    outcome: Result<()>,
}

/// Calls `work` on each item and `consume` on each result, until either fails.
///
/// Without a number of `threads` it uses every core, but one for live input, where a thread that
/// waits for the next item would hold back an error.
pub fn for_each_in_order<Output: Send>(
    items: &ItemArgs,
    threads: Option<NonZero<usize>>,
    work: impl Fn(Item) -> Result<Output> + Sync,
    consume: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let cores = || std::thread::available_parallelism().ok().filter(|_| !is_live(items));
    let threads = threads.or_else(cores).map_or(1, NonZero::get);
    let source = Mutex::new(items.pending()?.fuse().enumerate());
    let delivery =
        Mutex::new(Delivery { consume, waiting: BTreeMap::new(), next: 0, outcome: Ok(()) });
    let advanced = Condvar::new();
    let worker = || {
        loop {
            let Some((index, pending)) = source.lock().next() else { return };
            let result = pending.and_then(PendingItem::parse).and_then(&work);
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
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads, those that exist do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    delivery.into_inner().outcome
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
