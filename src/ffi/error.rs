//! `realrank_status` and `realrank_error`.

use std::ffi::c_char;

use super::pointers::{HostText, release, terminated};
use crate::{Error, ErrorKind};

/// How a call ended. The numbers never change; treat one that you do not know as a failure.
pub type realrank_status = i32;

/// Success.
pub const REALRANK_OK: realrank_status = 0;
/// A null pointer, a NaN, an index out of range or the like.
pub const REALRANK_ERROR_ARGUMENT: realrank_status = 1;
/// A file could not be read.
pub const REALRANK_ERROR_IO: realrank_status = 2;
/// A broken derivation or XLE term, or invalid UTF-8.
pub const REALRANK_ERROR_SYNTAX: realrank_status = 3;
/// A model or LM file that is cut, damaged, foreign or too new, or that has changed while open.
pub const REALRANK_ERROR_BAD_FILE: realrank_status = 4;
/// Parts that do not belong together: a wrong or missing LM, another grammar's trees, a candidate
/// without the string, structure or feature that the model needs.
pub const REALRANK_ERROR_MISMATCH: realrank_status = 5;
/// Input beyond a limit, or beyond the memory that there is.
pub const REALRANK_ERROR_LIMIT: realrank_status = 6;
/// A fault in realrank. The handles stay usable.
pub const REALRANK_ERROR_INTERNAL: realrank_status = 7;
/// Your cancellation or progress callback stopped the work.
pub const REALRANK_ERROR_CANCELLED: realrank_status = 8;
/// Your deadline passed.
pub const REALRANK_ERROR_TIMED_OUT: realrank_status = 9;

/// Why a call failed. Free it with realrank_error_free().
pub struct realrank_error {
    error: Error,
    message: HostText,
}

impl realrank_error {
    pub(super) fn new(error: Error) -> Self {
        let error = error.spelling_options_like("the option \"option-name\"");
        Self { message: HostText::new(error.to_string()), error }
    }

    pub(super) fn status(&self) -> realrank_status {
        match self.error.kind() {
            ErrorKind::Argument => REALRANK_ERROR_ARGUMENT,
            ErrorKind::Io | ErrorKind::ClosedPipe => REALRANK_ERROR_IO,
            ErrorKind::Syntax => REALRANK_ERROR_SYNTAX,
            ErrorKind::BadFile => REALRANK_ERROR_BAD_FILE,
            ErrorKind::Mismatch => REALRANK_ERROR_MISMATCH,
            ErrorKind::Limit => REALRANK_ERROR_LIMIT,
            ErrorKind::Internal => REALRANK_ERROR_INTERNAL,
            ErrorKind::Cancelled => REALRANK_ERROR_CANCELLED,
            ErrorKind::TimedOut => REALRANK_ERROR_TIMED_OUT,
        }
    }
}

/// ======== Errors and warnings ========
///
/// The place and the cause, in one NUL-terminated line that `error` owns. "" for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_message(error: *const realrank_error) -> *const c_char {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { error.as_ref() }.map_or(c"".as_ptr(), |error| error.message.pointer())
}

/// Makes the message spell options as your users do. `example` is how they would write
/// one called "option name", such as "option_name=", ":option-name" or "optionName()". It ends in
/// NUL. Ask for the message after this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_spell_options_like(
    error: *mut realrank_error,
    example: *const c_char,
) {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    if let (Some(held), Ok(example)) = unsafe { (error.as_mut(), terminated(example, "example")) } {
        let respelt = held.error.clone().spelling_options_like(&example.to_string_lossy());
        held.message = HostText::new(respelt.to_string());
    }
}

/// The index of the item at fault, among your inputs or in a realrank_items, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_item(error: *const realrank_error) -> i64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { error.as_ref() }
        .and_then(|error| error.error.item_index())
        .map_or(-1, |index| index as i64)
}

/// The index of the candidate at fault, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_candidate(error: *const realrank_error) -> i64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { error.as_ref() }
        .and_then(|error| error.error.candidate())
        .map_or(-1, |index| index as i64)
}

/// The byte at fault in the text that the message names, counted from 0, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_offset(error: *const realrank_error) -> i64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { error.as_ref() }
        .and_then(|error| error.error.offset())
        .map_or(-1, |offset| offset as i64)
}

/// Frees an error and its message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_error_free(error: *mut realrank_error) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(error) }
}
