//! The jobs that measure, and the systems that they compare.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::ffi::c_char;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::items::realrank_items;
use super::job::realrank_job;
use super::pointers::{array, borrow, borrow_mut, handle, output, terminated};
use super::ranker::realrank_ranker;
use super::results::realrank_results;
use super::with_training::with_training;
#[cfg(feature = "train")]
use crate::job::{self, HostSystem};

/// Adds a system for realrank_job_evaluate(), under a name that ends in NUL. The job keeps the
/// ranker open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_add_ranker(
    job: *mut realrank_job,
    name: *const c_char,
    ranker: *const realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(add(
                job,
                name,
                HostSystem::Ranker(borrow(ranker, "ranker")?.ranker.clone())
            ))
        })
    }
}

/// Adds a system whose scores are those that `realrank rank --json` wrote for the same items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_add_ranked_file(
    job: *mut realrank_job,
    name: *const c_char,
    path: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(add(job, name, HostSystem::RankedFile(terminated(path, "path")?.into())))
        })
    }
}

/// Adds a system whose scores you have. `counts` has each item's number of candidates, and `scores`
/// has their scores, item after item. Higher is better.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_add_scores(
    job: *mut realrank_job,
    name: *const c_char,
    scores: *const f64,
    counts: *const usize,
    item_count: usize,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let counts = array(counts, item_count, "counts")?;
                let total = counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count));
                let mut scores = array(scores, total, "scores")?.iter().copied();
                let lists = counts.iter().map(|&count| scores.by_ref().take(count).collect());
                add(job, name, HostSystem::Scores(lists.collect()))
            })
        })
    }
}

/// Adds a system that keeps the decoder's or generator's own order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_add_input_order(
    job: *mut realrank_job,
    name: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { boundary(error, || with_training!(add(job, name, HostSystem::InputOrder))) }
}

/// Measures the job's systems on `items`: one as `realrank eval` does, and several as `realrank
/// compare`. The options are "measure", "top", "ties" and "threads", and two flags: "per-item"
/// keeps each item's results, and "report" what the HTML report needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_evaluate(
    job: *mut realrank_job,
    items: *const realrank_items,
    results: *mut *mut realrank_results,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (items, out) = (&borrow(items, "items")?.0, output(results, "results")?);
                let found = borrow_mut(job, "job")?
                    .run(|options, monitor| job::evaluate(options, items, monitor))?;
                out.write(handle(realrank_results(found)));
                Ok(())
            })
        })
    }
}

/// Ranks each fold of `items` by a model trained on the others, as `realrank train
/// --cross-validate` does. It takes the options of training and of evaluation, and
/// "learning-curve". `held_out` may be NULL; if not, those items choose each fold's penalty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_cross_validate(
    job: *mut realrank_job,
    items: *const realrank_items,
    held_out: *const realrank_items,
    results: *mut *mut realrank_results,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (items, out) = (&borrow(items, "items")?.0, output(results, "results")?);
                let held_out = held_out.as_ref().map(|items| &items.0);
                let found = borrow_mut(job, "job")?.run(|options, monitor| {
                    job::cross_validate(options, items, held_out, monitor)
                })?;
                out.write(handle(realrank_results(found.results)));
                Ok(())
            })
        })
    }
}

/// # Safety
/// Each pointer is NULL or valid for this call.
#[cfg(feature = "train")]
unsafe fn add(
    job: *mut realrank_job,
    name: *const c_char,
    system: HostSystem,
) -> crate::Result<()> {
    // SAFETY: the caller's promise.
    let (job, name) = unsafe { (borrow_mut(job, "job")?, terminated(name, "name")?) };
    job.options.systems.push((name.to_string_lossy().into_owned(), system));
    Ok(())
}
