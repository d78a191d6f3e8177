//! The files of models and LMs that a job has made.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::ffi::{c_char, c_void};
use std::path::Path;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::lm::realrank_lm;
use super::model::realrank_model;
use super::pointers::{borrow, terminated, write_if_wanted};
use super::with_training::with_training;

/// Writes the model's file, replacing any earlier one whole. It needs the Cargo feature `train`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_save(
    model: *const realrank_model,
    path: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(borrow(model, "model")?.0.save(Path::new(terminated(path, "path")?)))
        })
    }
}

/// The bytes of the model's file, which `model` owns; NULL for NULL, or if the file has changed.
/// `len` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_bytes(
    model: *const realrank_model,
    len: *mut usize,
) -> *const c_void {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        lend(
            model.as_ref().filter(|it| it.0.check_unchanged().is_ok()).map(|it| it.0.as_bytes()),
            len,
        )
    }
}

/// How many n-gram LMs the model was trained with, and so needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_lm_count(model: *const realrank_model) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { model.as_ref() }.map_or(0, |model| model.0.lm_count())
}

/// As realrank_model_save().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_save(
    lm: *const realrank_lm,
    path: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!(borrow(lm, "lm")?.lm.save(Path::new(terminated(path, "path")?)))
        })
    }
}

/// As realrank_model_bytes().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_bytes(
    lm: *const realrank_lm,
    len: *mut usize,
) -> *const c_void {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        lend(
            lm.as_ref().filter(|it| it.lm.check_unchanged().is_ok()).map(|it| it.lm.as_bytes()),
            len,
        )
    }
}

/// # Safety
/// `len` is NULL or writable.
unsafe fn lend(bytes: Option<&[u8]>, len: *mut usize) -> *const c_void {
    // SAFETY: the caller's promise.
    unsafe { write_if_wanted(len, &[bytes.map_or(0, <[u8]>::len)]) };
    bytes.map_or(std::ptr::null(), |bytes| bytes.as_ptr().cast())
}
