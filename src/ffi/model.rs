//! `realrank_model`.

use std::ffi::{c_char, c_void};
use std::path::Path;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{array, borrow, handle, output, release, terminated, utf8, write_if_wanted};
use crate::{Error, Model};

/// A log-linear model, as `realrank train` and `realrank model import` write it. Threads may share
/// it. Free it with realrank_model_free().
pub struct realrank_model(pub(super) Model);

/// ======== Models and LMs ========
///
/// Maps a model file, in the same short time at any size. A library with the Cargo feature `formats`
/// also reads a .mem file or a list of weights; to give one a lexicon, see realrank_options_set().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_open(
    path: *const c_char,
    model: *mut *mut realrank_model,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (path, out) = (Path::new(terminated(path, "path")?), output(model, "model")?);
            let model = Model::open_any(path, &[], None).map_err(Error::about_a_model_file)?;
            out.write(handle(realrank_model(model)));
            Ok(())
        })
    }
}

/// Opens a model from a copy of a file's bytes, for hosts that cannot map the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_from_bytes(
    bytes: *const c_void,
    len: usize,
    model: *mut *mut realrank_model,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let bytes = array(bytes.cast(), len, "bytes")?;
            output(model, "model")?.write(handle(realrank_model(Model::from_bytes(bytes)?)));
            Ok(())
        })
    }
}

/// Reads the whole file and checks its checksum, which opening does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_verify(
    model: *const realrank_model,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { boundary(error, || borrow(model, "model")?.0.verify()) }
}

/// Writes the weight of one feature, or 0 if the model lacks it. `is_known`, unless NULL, receives
/// 1 or 0. Names are as in explanations: `1 (0) hspec det noun` for a local tree,
/// `1 (0) n_intr_le "dog"` for a word, `feature transfer` for one of the caller's. Letter case
/// matters only where it matters to the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_weight(
    model: *const realrank_model,
    name: *const c_char,
    name_len: usize,
    weight: *mut f64,
    is_known: *mut i32,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let realrank_model(model) = borrow(model, "model")?;
            model.check_unchanged()?;
            let found = model.weight(utf8(name, name_len, "name")?);
            output(weight, "weight")?.write(found.unwrap_or(0.0));
            write_if_wanted(is_known, &[found.is_some().into()]);
            Ok(())
        })
    }
}

/// Frees the handle. Rankers made from it keep the model open for themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_model_free(model: *mut realrank_model) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(model) }
}
