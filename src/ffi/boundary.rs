//! What every fallible entry point runs inside.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{REALRANK_OK, realrank_error, realrank_status};
use super::float_traps;
use crate::base::platform;
use crate::{Error, Result};

/// Runs `work` so that no panic or floating-point trap reaches the host, and reports the outcome.
///
/// # Safety
/// `error` is NULL or writable.
pub(super) unsafe fn boundary(
    error: *mut *mut realrank_error,
    work: impl FnOnce() -> Result<()>,
) -> realrank_status {
    // Threads and thread-local destructors of ours can outlive a host's unloading of the library.
    static IS_PINNED: AtomicBool = AtomicBool::new(false);
    if !IS_PINNED.load(Ordering::Relaxed) {
        platform::stay_loaded();
        IS_PINNED.store(true, Ordering::Relaxed);
    }
    // Handles are immutable and scratch space is dropped by unwinding, so nothing stays broken.
    let outcome = float_traps::masked(|| catch_unwind(AssertUnwindSafe(work)))
        .unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
    let failure = outcome.err().map(realrank_error::new);
    let status = failure.as_ref().map_or(REALRANK_OK, realrank_error::status);
    if !error.is_null() {
        let handle =
            failure.map_or(std::ptr::null_mut(), |failure| Box::into_raw(Box::new(failure)));
        // SAFETY: the caller promises that a non-NULL `error` is writable.
        unsafe { error.write(handle) };
    }
    status
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::error::REALRANK_ERROR_INTERNAL;

    #[test]
    fn a_panic_becomes_a_status() {
        // SAFETY: NULL is allowed.
        let status = unsafe { boundary(std::ptr::null_mut(), || panic!("on purpose")) };
        assert_eq!(status, REALRANK_ERROR_INTERNAL);
    }
}
