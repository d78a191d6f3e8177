//! `realrank_lm`.

use std::ffi::{c_char, c_void};
use std::path::Path;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{array, borrow, handle, output, release, terminated, utf8};
use crate::base::memory;
use crate::{Error, LanguageModel, Warning, scorers};

/// An n-gram language model, as `realrank lm build` and `realrank lm import` write it. Threads may
/// share it. Free it with realrank_lm_free().
pub struct realrank_lm {
    pub(super) lm: LanguageModel,
    /// From reading an ARPA file. Each ranker that is made of it passes them on.
    pub(super) warnings: Vec<Warning>,
}

/// Maps an LM file, in the same short time at any size. A library with the Cargo feature `formats`
/// also reads an ARPA file, whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_lm_open(
    path: *const c_char,
    lm: *mut *mut realrank_lm,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (path, out) = (Path::new(terminated(path, "path")?), output(lm, "lm")?);
            let (lm, warnings) =
                scorers::open_ngram(path, false).map_err(Error::about_a_model_file)?;
            out.write(handle(realrank_lm { lm, warnings }));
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
            let opened =
                realrank_lm { lm: LanguageModel::from_bytes(bytes)?, warnings: Vec::new() };
            output(lm, "lm")?.write(handle(opened));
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
    unsafe { boundary(error, || borrow(lm, "lm")?.lm.verify()) }
}

/// Writes the log10 probability of one sentence, tokenized as the LM's file says. It agrees with
/// KenLM. A ranker with only this LM is faster for many sentences; its scores are natural
/// logarithms, and it charges more for an unknown word.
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
            let (lm, text) = (borrow(lm, "lm")?, utf8(text, text_len, "text")?);
            lm.lm.check_unchanged()?;
            memory::check_for_text(text.len())?;
            let score = lm.lm.score(text);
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
