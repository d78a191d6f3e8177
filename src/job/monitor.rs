//! What a job tells its host: progress, notes and warnings. The host may cancel it in return.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::memory;
use crate::base::message::printable;
use crate::base::threads::no_threads;
use crate::{Cancellation, Result, Stop, Warning, WarningKind};

const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// What a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// How far the work has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What is being counted, such as "fits".
    pub unit: &'static str,
    /// How many so far.
    pub done: u64,
    /// How many in all, if that is known.
    pub total: Option<u64>,
}

/// What the user should hear, in one line.
pub enum Message {
    /// What was done.
    Note(String),
    /// What is doubtful.
    Warning(Warning),
}

/// What the threads of one job share. Cloning is cheap.
#[derive(Clone)]
pub struct Monitor {
    cancellation: Cancellation,
    /// Heeds the cancellation.
    pub(super) stop: Stop,
    /// Each unit that has been counted, the latest last.
    progress: Arc<Mutex<Vec<Progress>>>,
    hear: Arc<dyn Fn(Message) + Send + Sync>,
}

impl Monitor {
    /// `hear` is called on any thread.
    pub fn new(hear: impl Fn(Message) + Send + Sync + 'static) -> Self {
        let cancellation = Cancellation::default();
        let stop = Stop::when(&cancellation);
        Self { cancellation, stop, progress: Arc::default(), hear: Arc::new(hear) }
    }

    /// Does `work` on a thread of its own. Meanwhile `goes_on` hears the progress on this thread:
    /// first, last and at intervals, until it returns false. That cancels the work.
    pub fn watch<Output: Send>(
        &self,
        mut goes_on: impl FnMut(Progress) -> bool,
        work: impl FnOnce() -> Result<Output> + Send,
    ) -> Result<Output> {
        let mut report = || {
            if self.stop.check().is_ok() && !goes_on(self.progress()) {
                self.cancellation.cancel();
            }
        };
        report();
        self.stop.check()?;
        memory::check_for_thread()?;
        let outcome = thread::scope(|scope| {
            let (is_working, has_ended) = channel::<()>();
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _until_the_end = is_working;
                work()
            });
            let worker = worker.map_err(no_threads)?;
            while has_ended.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                report();
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic))
        });
        report();
        self.stop.check().and(outcome)
    }

    /// One that says nothing, for a first pass over items that will be read again.
    pub(super) fn muted(&self) -> Self {
        Self { progress: Arc::default(), hear: Arc::new(|_| ()), ..self.clone() }
    }

    pub(super) fn note(&self, note: impl AsRef<str>) {
        (self.hear)(Message::Note(printable(note.as_ref())));
    }

    pub(super) fn warn(&self, warning: Warning) {
        (self.hear)(Message::Warning(warning));
    }

    pub(super) fn doubt(&self, doubt: impl AsRef<str>) {
        self.warn(Warning::new(WarningKind::Job, doubt));
    }

    pub(super) fn count(&self, unit: &'static str) {
        self.update(unit, |progress| progress.done += 1);
    }

    pub(super) fn update(&self, unit: &'static str, change: impl FnOnce(&mut Progress)) {
        let mut counts = self.progress.lock();
        let earlier = counts.iter().position(|progress| progress.unit == unit);
        let mut progress =
            earlier.map_or(Progress { unit, done: 0, total: None }, |it| counts.remove(it));
        change(&mut progress);
        counts.push(progress);
    }

    fn progress(&self) -> Progress {
        let start = Progress { unit: "", done: 0, total: None };
        self.progress.lock().last().copied().unwrap_or(start)
    }
}
