//! `realrank_items`.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::ffi::c_char;
use std::path::Path;

use super::boundary::boundary;
use super::candidate::{CandidateArray, realrank_candidate};
use super::error::{realrank_error, realrank_status};
use super::pointers::{array, borrow, borrow_mut, handle, release, terminated, utf8};
use super::text::{realrank_text, write_text};
use super::with_training::with_training;

/// Items to train on, evaluate or label: either copies in memory, or files that each job reads as it
/// goes. Any number of jobs may read them at once, while nothing is added. Free them with
/// realrank_items_free().
#[derive(Default)]
pub struct realrank_items(#[cfg(feature = "train")] pub(super) crate::job::Items);

/// ======== Items and jobs: training and evaluating ========
///
/// No items.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_items_new() -> *mut realrank_items {
    handle(realrank_items::default())
}

/// Adds a copy of the candidates for one input. `gold` is NULL, or has a byte for each candidate
/// that is not 0 for a right answer. With NULL, a reference that you set says which are right. The
/// item's id is its index, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_add(
    items: *mut realrank_items,
    candidates: *const realrank_candidate,
    count: usize,
    candidate_size: usize,
    gold: *const u8,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let items = &mut borrow_mut(items, "items")?.0;
                let gold = (!gold.is_null()).then(|| array(gold, count, "gold")).transpose()?;
                CandidateArray::read(candidates, count, candidate_size, &crate::Stop::default())
                    .and_then(|mut array| items.add(&array.take(), gold))
                    .map_err(|error| error.at_item_index(items.count()))
            })
        })
    }
}

/// Says more of the item that was added last. `key` ends in NUL, and means what it does in JSON
/// Lines: "id", "group", "context", "reference" (which may be repeated) or "reference_derivation";
/// or "tokenized", "nbest", "references_tokenized" or "complete", whose value is "true" or "false".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_set(
    items: *mut realrank_items,
    key: *const c_char,
    value: *const c_char,
    value_len: usize,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let key = terminated(key, "key")?.to_string_lossy();
                borrow_mut(items, "items")?.0.set(&key, utf8(value, value_len, "value")?)
            })
        })
    }
}

/// Adds one item, from the object that JSON Lines has for it. Without an id, it has its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_add_json(
    items: *mut realrank_items,
    text: *const c_char,
    text_len: usize,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let items = &mut borrow_mut(items, "items")?.0;
                // An item may be longer than any one text.
                let text = crate::base::files::utf8(array(text.cast(), text_len, "text")?);
                items.add_json(text.map_err(|error| error.at_item_index(items.count()))?)
            })
        })
    }
}

/// Adds a file or folder in any format that the command reads. A job opens it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_add_path(
    items: *mut realrank_items,
    path: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(
                borrow_mut(items, "items")?.0.add_path(Path::new(terminated(path, "path")?))
            )
        })
    }
}

/// Says how those files are read, by the name and with the value that the command takes: "format",
/// "references", "encoding", "totals" or "correct". Both end in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_set_option(
    items: *mut realrank_items,
    name: *const c_char,
    value: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let name = terminated(name, "name")?.to_string_lossy();
                borrow_mut(items, "items")?.0.set_option(&name, terminated(value, "value")?)
            })
        })
    }
}

/// The number of items in memory. realrank_job_read() brings those of files there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_count(items: *const realrank_items) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    match unsafe { items.as_ref() } {
        #[cfg(feature = "train")]
        Some(items) => items.0.count(),
        _ => 0,
    }
}

/// Writes the item at `index` in memory as a line of JSON Lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_json(
    items: *const realrank_items,
    index: usize,
    text: *mut *mut realrank_text,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || with_training!(write_text(text, borrow(items, "items")?.0.json(index)?)))
    }
}

/// Writes the items in memory as a file of JSON Lines, compressed as its extension says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_save(
    items: *const realrank_items,
    path: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(borrow(items, "items")?.0.save(Path::new(terminated(path, "path")?)))
        })
    }
}

/// Frees the items. No job may be reading them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_items_free(items: *mut realrank_items) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(items) }
}
