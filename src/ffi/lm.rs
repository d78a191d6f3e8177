//! `realrank_lm`.

use std::ffi::{c_char, c_void};

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{array, borrow, file_name, handle, output, release, utf8};
use crate::LanguageModel;

/// An n-gram language model, as `realrank lm build` and `realrank lm import` write it. Threads may
/// share it. Free it with realrank_lm_free().
pub struct realrank_lm(pub(super) LanguageModel);

/// Maps an LM file, in the same short time at any size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_open(
    path: *const c_char,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            output(lm, "lm")?
                .write(handle(realrank_lm(LanguageModel::open(file_name(path, "path")?)?)));
            Ok(())
        })
    }
}

/// Opens an LM from a copy of a file's bytes, for hosts that cannot map the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_from_bytes(
    bytes: *const c_void,
    len: usize,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let bytes = array(bytes.cast(), len, "bytes")?;
            output(lm, "lm")?.write(handle(realrank_lm(LanguageModel::from_bytes(bytes)?)));
            Ok(())
        })
    }
}

/// Reads the whole file and checks its checksum, which opening does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_verify(
    lm: *const realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { boundary(error, || borrow(lm, "lm")?.0.verify()) }
}

/// Writes the log10 probability of one sentence, tokenized as the LM's file says. For many
/// sentences a ranker with only this LM is faster; its scores are natural logarithms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_log10_prob(
    lm: *const realrank_lm,
    text: *const c_char,
    text_len: usize,
    log10_prob: *mut f64,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let score = borrow(lm, "lm")?.0.score(utf8(text, text_len, "text")?);
            output(log10_prob, "log10_prob")?.write(score.log10_prob);
            Ok(())
        })
    }
}

/// Frees the handle. Rankers made from it keep the LM open for themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_free(lm: *mut realrank_lm) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(lm) }
}
