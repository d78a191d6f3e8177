//! The jobs that make something: a ranker, items or an LM.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::ffi::c_char;
use std::path::Path;
use std::ptr;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::items::realrank_items;
use super::job::realrank_job;
use super::lm::realrank_lm;
use super::pointers::{array, borrow, borrow_mut, handle, output, terminated};
use super::ranker::realrank_ranker;
use super::with_training::with_training;
#[cfg(feature = "train")]
use crate::job;

/// Trains a model, with the options of `realrank train`, and makes a ranker of it and of the LMs
/// that it was trained with. realrank_ranker_model() gives the model, whose file is the one that
/// the command writes. `held_out` may be NULL; if not, those items choose the penalty.
///
/// `realrank train --help` describes the options:
///
///   features   "lexicon", "encoding", "lm", "tokenized", "features", "with", "without", "by-entry",
///              "keep-case", "lfg-grammar", "min-items", "min-count", "no-base",
///              "base-weight", "for"
///   templates  "grandparenting", "ngram", "active-edges", "constituent-weight"
///   fitting    "objective", "variance", "l1", "standardize", "graft", "max-features", "folds",
///              "seed", "max-iterations", "tolerance", "threads"
///   neural     "neural", "neural-name", "neural-best", "neural-items", "neural-cache"
///
/// "neural" is a folder. The model calls it by that path, or by the option "neural-name".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_train(
    job: *mut realrank_job,
    items: *const realrank_items,
    held_out: *const realrank_items,
    ranker: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (items, out) = (&borrow(items, "items")?.0, output(ranker, "ranker")?);
                let held_out = held_out.as_ref().map(|items| &items.0);
                let ranker = borrow_mut(job, "job")?
                    .run(|options, monitor| job::train(options, items, held_out, monitor))?;
                out.write(handle(realrank_ranker::new(ranker, Vec::new())));
                Ok(())
            })
        })
    }
}

/// Marks as gold the candidates that reproduce each item's reference, with the options of `realrank
/// treebank label`: "by" and "keep-all". The items that it keeps are new ones, in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_label(
    job: *mut realrank_job,
    items: *const realrank_items,
    labelled: *mut *mut realrank_items,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (items, out) = (&borrow(items, "items")?.0, output(labelled, "labelled")?);
                let labelled = borrow_mut(job, "job")?
                    .run(|options, monitor| job::label(options, items, monitor))?;
                out.write(handle(realrank_items(labelled)));
                Ok(())
            })
        })
    }
}

/// Runs ACE as `realrank treebank generate` does, on the text file or profile at `sentences`, and
/// writes the items to `path`. Both end in NUL. `items` then names that file. The options are
/// "grammar", which is required, "ace", "timeout", "max-megabytes", "max-results", "failures",
/// "keep-all", "threads" and "encoding".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_generate(
    job: *mut realrank_job,
    sentences: *const c_char,
    path: *const c_char,
    items: *mut *mut realrank_items,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let sentences = Path::new(terminated(sentences, "sentences")?);
                let (path, out) = (Path::new(terminated(path, "path")?), output(items, "items")?);
                borrow_mut(job, "job")?
                    .run(|options, monitor| job::generate(options, sentences, path, monitor))?;
                let mut written = job::Items::default();
                written.add_path(path)?;
                out.write(handle(realrank_items(written)));
                Ok(())
            })
        })
    }
}

/// Reads the files that `items` names, and gives their items in memory. It ignores the job's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_read(
    job: *mut realrank_job,
    items: *const realrank_items,
    in_memory: *mut *mut realrank_items,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (items, out) = (&borrow(items, "items")?.0, output(in_memory, "in_memory")?);
                let read = borrow_mut(job, "job")?.run(|_, monitor| job::read(items, monitor))?;
                out.write(handle(realrank_items(read)));
                Ok(())
            })
        })
    }
}

/// Estimates an n-gram LM. Its sentences are the lines of `text`, which may be of any length, and
/// then those of the files at `paths`. Either may be empty. The options are those of `realrank lm
/// build`: "order", "smoothing", "prune", "vocabulary-limit", "keep-words", "tokenized",
/// "keep-case", "normalize-numbers", "rounded", "spelling-map" and "encoding".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_build_lm(
    job: *mut realrank_job,
    text: *const c_char,
    text_len: usize,
    paths: *const *const c_char,
    path_count: usize,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        realrank_job_build_lm_without(
            job,
            text,
            text_len,
            paths,
            path_count,
            ptr::null(),
            lm,
            error,
        )
    }
}

/// As realrank_job_build_lm(), without the sentences that are references or gold strings of the
/// `left_out` items, which may be NULL. Training and evaluation refuse an LM that has seen those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_build_lm_without(
    job: *mut realrank_job,
    text: *const c_char,
    text_len: usize,
    paths: *const *const c_char,
    path_count: usize,
    left_out: *const realrank_items,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (text, out) = (array(text.cast(), text_len, "text")?, output(lm, "lm")?);
                let files = files(paths, path_count)?;
                let left_out = left_out.as_ref().map(|items| &items.0);
                let lm = borrow_mut(job, "job")?.run(|options, monitor| {
                    job::build_lm(options, text, &files, left_out, monitor)
                })?;
                out.write(handle(realrank_lm { lm, warnings: Vec::new() }));
                Ok(())
            })
        })
    }
}

/// The LM of `realrank train --corpus`, for realrank_job_add_lm(): as realrank_job_build_lm(), without
/// the sentences of `items` and of `held_out`, which may be NULL. The job has the options of training.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_build_training_lm(
    job: *mut realrank_job,
    text: *const c_char,
    text_len: usize,
    paths: *const *const c_char,
    path_count: usize,
    items: *const realrank_items,
    held_out: *const realrank_items,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let (text, out) = (array(text.cast(), text_len, "text")?, output(lm, "lm")?);
                let (files, items) = (files(paths, path_count)?, &borrow(items, "items")?.0);
                let held_out = held_out.as_ref().map(|items| &items.0);
                let lm = borrow_mut(job, "job")?.run(|options, monitor| {
                    job::build_training_lm(options, text, &files, items, held_out, monitor)
                })?;
                out.write(handle(realrank_lm { lm, warnings: Vec::new() }));
                Ok(())
            })
        })
    }
}

/// # Safety
/// `paths` has `count` pointers, each to text that ends in NUL, and all outlive the result.
unsafe fn files<'a>(paths: *const *const c_char, count: usize) -> crate::Result<Vec<&'a Path>> {
    // SAFETY: the caller's promise.
    unsafe {
        let paths = array(paths, count, "paths")?.iter();
        paths.map(|&path| terminated(path, "paths[i]").map(Path::new)).collect()
    }
}
