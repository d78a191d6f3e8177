//! `realrank_text`.

use std::ffi::c_char;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{HostText, handle, output, release, utf8};
use crate::data::print::as_in_print;
use crate::{Result, Structure, kinds};

/// Text that the library has written for you. Free it with realrank_text_free().
pub struct realrank_text(HostText);

/// # Safety
/// `out` is NULL or writable.
pub(super) unsafe fn write_text(out: *mut *mut realrank_text, text: String) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { output(out, "text") }?.write(handle(realrank_text(HostText::new(text))));
    Ok(())
}

/// Writes the words of a bracketed tree as in print: the string of a candidate with only that tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_text_from_tree(
    tree: *const c_char,
    tree_len: usize,
    text: *mut *mut realrank_text,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let sentence = kinds::sentence(Structure::Tree(utf8(tree, tree_len, "tree")?))?;
            write_text(text, as_in_print(&sentence.unwrap_or_default()))
        })
    }
}

/// The text, which `text` owns; NULL for NULL. `len` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_text_string(
    text: *const realrank_text,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(text.as_ref().map(|text| &text.0), len) }
}

/// Frees a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_text_free(text: *mut realrank_text) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(text) }
}

/// The library's version, such as "0.1.0". The string is static and NUL-terminated.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
