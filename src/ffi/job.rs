//! `realrank_job`: its options, its progress and its account.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::collections::VecDeque;
use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use parking_lot::Mutex;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::lm::realrank_lm;
use super::pointers::{HostText, borrow, borrow_mut, handle, release, terminated};
use super::warning::realrank_warning;
use super::with_training::with_training;
use crate::Warning;
#[cfg(feature = "train")]
use crate::job::{self, JobOptions, Message, Monitor, Progress};

/// Hears how far a job has come: on the thread that called it, at its start and its end, and about
/// twenty times a second between them. `unit` is what is being counted: "items", "fits", "neural
/// items", "sentences" or "bytes", and "" at first. `total` is 0 where it is not known.
///
/// Return 0 to go on. After any other answer it is not called again, and the job soon fails with
/// REALRANK_ERROR_CANCELLED. It must return, not jump or throw, and must leave the job and its
/// inputs alone. Floating-point traps are masked while it runs.
pub type realrank_progress = Option<
    unsafe extern "C" fn(data: *mut c_void, unit: *const c_char, done: u64, total: u64) -> i32,
>;

/// Long work: training, evaluating, labelling or building an LM. Set its options, and then call the
/// function for the work, as often as you like. The work runs on threads that have ended when that
/// function returns. One thread at a time may use a job. Free it with realrank_job_free().
///
/// Jobs and items need a library built with the Cargo feature `train`. In any other, each of their
/// functions that can fail gives REALRANK_ERROR_ARGUMENT.
#[derive(Default)]
pub struct realrank_job {
    #[cfg(feature = "train")]
    pub(super) options: JobOptions,
    progress: realrank_progress,
    progress_data: *mut c_void,
    notes: Option<HostText>,
    warnings: VecDeque<Warning>,
    warning_lines: Option<HostText>,
}

#[cfg(feature = "train")]
impl realrank_job {
    /// # Safety
    /// The job's callback may be called with its data.
    pub(super) unsafe fn run<Output: Send>(
        &mut self,
        work: impl FnOnce(&JobOptions, &Monitor) -> crate::Result<Output> + Send,
    ) -> crate::Result<Output> {
        let goes_on = |Progress { unit, done, total }| {
            let (unit, data) = (CString::new(unit).unwrap_or_default(), self.progress_data);
            // SAFETY: the caller's promise, and `unit` outlives the call.
            self.progress.is_none_or(
                |hear| unsafe { hear(data, unit.as_ptr(), done, total.unwrap_or(0)) } == 0,
            )
        };
        let heard = Arc::new(Mutex::new(Vec::new()));
        let (options, listener) = (&self.options, heard.clone());
        let monitor = Monitor::new(move |message| listener.lock().push(message));
        let outcome = monitor.watch(goes_on, || work(options, &monitor));
        let mut notes = String::new();
        self.warnings.clear();
        for message in heard.lock().drain(..) {
            match message {
                Message::Note(note) => notes.extend([&note, "\n"]),
                Message::Warning(warning) => self.warnings.push_back(warning),
            }
        }
        let lines = self.warnings.iter().map(|warning| format!("{warning}\n"));
        (self.notes, self.warning_lines) =
            (Some(HostText::new(notes)), Some(HostText::new(lines.collect())));
        outcome
    }
}

/// A job with the default options.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_job_new() -> *mut realrank_job {
    handle(realrank_job::default())
}

/// Sets an option by the name and with the value that the command for the work takes, such as "lm"
/// or "variance" for `realrank train`. Both end in NUL, and a flag is "true" or "false". An option
/// that may be repeated gains a value each time. A name that no work knows fails now, and the rest
/// is checked when the work starts. The function for each work lists its options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_set(
    job: *mut realrank_job,
    name: *const c_char,
    value: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let name = terminated(name, "name")?.to_string_lossy();
                job::set(&mut borrow_mut(job, "job")?.options, &name, terminated(value, "value")?)
            })
        })
    }
}

/// Checks the options now, which spares you making items in vain. `work` ends in NUL, and is the
/// end of a function's name: "train", "cross_validate", "evaluate", "label", "generate" or
/// "build_lm".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_check(
    job: *const realrank_job,
    work: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let work = terminated(work, "work")?.to_string_lossy();
                job::check(&borrow(job, "job")?.options, &work)
            })
        })
    }
}

/// As setting "lm", for an LM that is open; the job keeps it so. `name` ends in NUL, and is what the
/// model will call the LM in messages. The command uses the last part of the LM's path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_add_lm(
    job: *mut realrank_job,
    lm: *const realrank_lm,
    name: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (lm, name) = (borrow(lm, "lm")?, terminated(name, "name")?.to_string_lossy());
                borrow_mut(job, "job")?.options.add_lm(lm.lm.clone(), &name);
                Ok(())
            })
        })
    }
}

/// Has `progress`, unless it is NULL, called with `data` during the job's work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_on_progress(
    job: *mut realrank_job,
    progress: realrank_progress,
    data: *mut c_void,
) {
    // SAFETY: the header requires a job to be NULL or live, and used by one thread.
    if let Some(job) = unsafe { job.as_mut() } {
        (job.progress, job.progress_data) = (progress, data);
    }
}

/// The account of the job's last work, such as the penalty that training chose: sentences that each
/// end in a line feed. The job owns them until its next work; before its first, this is NULL. `len`
/// may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_notes(
    job: *const realrank_job,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(job.as_ref().and_then(|job| job.notes.as_ref()), len) }
}

/// Takes the oldest warning of that work, or returns NULL if there is none. Ask until NULL, after a
/// failure too, and show your user the messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_next_warning(
    job: *mut realrank_job,
) -> *mut realrank_warning {
    // SAFETY: the header requires a job to be NULL or live, and used by one thread.
    let warning = unsafe { job.as_mut() }.and_then(|job| job.warnings.pop_front());
    warning.map_or(std::ptr::null_mut(), |warning| handle(realrank_warning::new(warning)))
}

/// The messages of all those warnings, taken or not, in the form of the notes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_warnings(
    job: *const realrank_job,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(job.as_ref().and_then(|job| job.warning_lines.as_ref()), len) }
}

/// Frees a job. What it made stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_free(job: *mut realrank_job) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(job) }
}
