//! The model's own threads, which keep its work off the host's stack and away from its traps.
//!
//! A thread inherits the floating-point modes of its creator, whose traps the C ABI has masked.
//! Threads do not survive a fork, so a child starts its own at its first call.

use std::mem;
use std::num::NonZero;
use std::process;
use std::sync::Arc;

use parking_lot::RwLock;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, ErrorKind, Result};

const STACK_BYTES: usize = 8 << 20;

pub(super) struct Workers {
    count: Option<NonZero<usize>>,
    /// Never waited for, since a thread of the parent may have held it at the fork.
    latest: RwLock<Arc<ProcessPool>>,
}

struct ProcessPool {
    /// `None` only while dropping.
    pool: Option<ThreadPool>,
    process: u32,
}

impl Workers {
    pub(super) fn start(count: Option<NonZero<usize>>) -> Result<Self> {
        Ok(Self { count, latest: RwLock::new(ProcessPool::start(count)?) })
    }

    /// Runs `task`, and any parallel work that it starts, on these threads.
    pub(super) fn run<T: Send>(&self, task: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = self.of_this_process()?;
        threads.pool.as_ref().expect("it is not being dropped").install(task)
    }

    /// Applies `task` to each item on these threads or, if they cannot start, on the caller's.
    pub(super) fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        task: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        let parallel = self.run(|| Ok(items.par_iter().with_max_len(1).map(&task).collect()));
        parallel.unwrap_or_else(|_| items.iter().map(&task).collect())
    }

    fn of_this_process(&self) -> Result<Arc<ProcessPool>> {
        if let Some(latest) = self.latest.try_read().filter(|latest| !latest.is_inherited()) {
            return Ok(latest.clone());
        }
        let started = ProcessPool::start(self.count)?;
        if let Some(mut latest) = self.latest.try_write() {
            *latest = started.clone();
        }
        Ok(started)
    }
}

impl ProcessPool {
    fn start(count: Option<NonZero<usize>>) -> Result<Arc<Self>> {
        let builder = ThreadPoolBuilder::new()
            .num_threads(count.map_or(0, NonZero::get))
            .thread_name(|index| format!("realrank-{index}"))
            .stack_size(STACK_BYTES);
        let pool = builder.build().map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot start the neural model's threads: {error}"))
        })?;
        Ok(Arc::new(Self { pool: Some(pool), process: process::id() }))
    }

    fn is_inherited(&self) -> bool {
        self.process != process::id()
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        if self.is_inherited() {
            // Stopping the pool takes locks that a thread of the parent may have held.
            mem::forget(self.pool.take());
        }
    }
}
