//! Handles of a ranker that differ in what applies to a call, and `realrank_cancellation`.

use std::ffi::c_char;
use std::time::{Duration, Instant};

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{borrow, handle, output, release, utf8};
use super::ranker::realrank_ranker;
use crate::{Cancellation, Error, Ranker, Result};

/// A flag by which one thread stops the calls of others. Threads may share it. Free it with
/// realrank_cancellation_free().
pub struct realrank_cancellation(Cancellation);

/// ======== Context, deadline and cancelling ========
///
/// Each of the next four functions makes a new handle of `ranker`, which every call takes. That is
/// cheap, so make one for each list. The two handles share their parts and their warnings, and are
/// freed in any order.
///
/// This one is for candidates that follow `context`: earlier sentences, or a prompt. Only a neural
/// model reads it, and of a long one only the end. It replaces any context that `ranker` has. A
/// blank one, or NULL with a length of 0, is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_in_context(
    ranker: *const realrank_ranker,
    context: *const c_char,
    context_len: usize,
    in_context: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        derive(ranker, (in_context, "in_context"), error, |ranker| {
            Ok(ranker.in_context(utf8(context, context_len, "context")?))
        })
    }
}

/// A handle for strings that are already split into tokens by white space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_for_tokenized(
    ranker: *const realrank_ranker,
    for_tokenized: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        derive(ranker, (for_tokenized, "for_tokenized"), error, |ranker| Ok(ranker.for_tokenized()))
    }
}

/// A handle whose calls and searches fail with REALRANK_ERROR_TIMED_OUT once `seconds` have passed
/// from now, or at any earlier deadline that `ranker` has. A call that is running gives up within
/// about 20 ms, and the pass that a neural model has begun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_with_deadline(
    ranker: *const realrank_ranker,
    seconds: f64,
    with_deadline: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let change = |ranker: &Ranker| {
        if seconds.is_nan() {
            return Err(Error::argument("the time until the deadline is not a number"));
        }
        let wait = Duration::try_from_secs_f64(seconds.max(0.0)).ok();
        let deadline = wait.and_then(|wait| Instant::now().checked_add(wait));
        Ok(deadline.map_or_else(|| ranker.clone(), |deadline| ranker.with_deadline(deadline)))
    };
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { derive(ranker, (with_deadline, "with_deadline"), error, change) }
}

/// A handle whose calls and searches fail as promptly with REALRANK_ERROR_CANCELLED once
/// `cancellation`, or any that `ranker` has, is cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_with_cancellation(
    ranker: *const realrank_ranker,
    cancellation: *const realrank_cancellation,
    with_cancellation: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        derive(ranker, (with_cancellation, "with_cancellation"), error, |ranker| {
            Ok(ranker.with_cancellation(&borrow(cancellation, "cancellation")?.0))
        })
    }
}

/// One that is not cancelled yet.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_cancellation_new() -> *mut realrank_cancellation {
    handle(realrank_cancellation(Cancellation::default()))
}

/// Cancels, for good. It does not wait, and any thread or signal handler may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_cancellation_cancel(cancellation: *const realrank_cancellation) {
    // SAFETY: the header requires a handle to be NULL or live.
    if let Some(realrank_cancellation(flag)) = unsafe { cancellation.as_ref() } {
        flag.cancel();
    }
}

/// Frees the handle, which does not cancel. Rankers keep the flag for themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_cancellation_free(cancellation: *mut realrank_cancellation) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(cancellation) }
}

/// `out` comes with its name in the header.
///
/// # Safety
/// Each pointer is NULL or valid for this call.
unsafe fn derive(
    ranker: *const realrank_ranker,
    (out, name): (*mut *mut realrank_ranker, &str),
    error: *mut *mut realrank_error,
    change: impl FnOnce(&Ranker) -> Result<Ranker>,
) -> realrank_status {
    // SAFETY: the caller's promise.
    unsafe {
        boundary(error, || {
            let (held, out) = (borrow(ranker, "ranker")?, output(out, name)?);
            let ranker = change(&held.ranker)?;
            out.write(handle(realrank_ranker { ranker, warnings: held.warnings.clone() }));
            Ok(())
        })
    }
}
