//! `realrank_list`.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::boundary::boundary;
use super::candidate::{array_bytes, realrank_candidate};
use super::error::{realrank_error, realrank_status};
use super::pointers::{HostText, borrow, handle, output, release, utf8, write_if_wanted};
use crate::Result;
use crate::base::memory;
use crate::lfg::{packed_string, xle};

/// The most that the allocator takes to end the texts of one entry in NUL.
const TERMINATOR_BYTES: usize = 3 * 32;

/// The candidates that a packed XLE term or string stands for. Threads may share it. Free it with
/// realrank_list_free().
pub struct realrank_list(Vec<Entry>);

struct Entry {
    string: HostText,
    choices: HostText,
    term: Option<HostText>,
}

impl realrank_list {
    fn new<Expansion>(expansions: Vec<Expansion>, entry: fn(Expansion) -> Entry) -> Result<Self> {
        memory::check_available(expansions.len() * (size_of::<Entry>() + TERMINATOR_BYTES))?;
        Ok(Self(expansions.into_iter().map(entry).collect()))
    }
}

/// ======== Packed lists and texts ========
///
/// Expands an XLE term, `fstructure(...).`, into its readings. Too many readings are refused by
/// counting, before any is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_from_packed_xle(
    text: *const c_char,
    text_len: usize,
    list: *mut *mut realrank_list,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let entry = |reading: xle::Reading| Entry {
        string: HostText::new(reading.string),
        choices: HostText::new(reading.choices),
        term: Some(HostText::new(reading.term)),
    };
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let readings = xle::readings(utf8(text, text_len, "text")?)?;
            output(list, "list")?.write(handle(realrank_list::new(readings, entry)?));
            Ok(())
        })
    }
}

/// Expands a packed string, `Kim { gave Lee a book | gave a book to Lee }.`, into its distinct
/// sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_from_packed_string(
    text: *const c_char,
    text_len: usize,
    list: *mut *mut realrank_list,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let entry = |string| Entry {
        string: HostText::new(string),
        choices: HostText::new(String::new()),
        term: None,
    };
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let strings = packed_string::expand(utf8(text, text_len, "text")?)?;
            output(list, "list")?.write(handle(realrank_list::new(strings, entry)?));
            Ok(())
        })
    }
}

/// The number of candidates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_count(list: *const realrank_list) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { list.as_ref() }.map_or(0, |list| list.0.len())
}

/// The sentence of candidate `index`, which the list owns; NULL past the end. `len` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_string(
    list: *const realrank_list,
    index: usize,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(list.as_ref().and_then(|list| Some(&list.0.get(index)?.string)), len) }
}

/// The choice names of reading `index`, as for realrank_list_string(); "" if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_choices(
    list: *const realrank_list,
    index: usize,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(list.as_ref().and_then(|list| Some(&list.0.get(index)?.choices)), len) }
}

/// Fills `candidates`, which has room for realrank_list_count() of them, ready for ranking. They
/// point into the list, and must not outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_candidates(
    list: *const realrank_list,
    candidates: *mut realrank_candidate,
    candidate_size: usize,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call, so the caller's
    // array has `bytes` bytes, and no write passes the end of one of its structs.
    unsafe {
        boundary(error, || {
            let entries = &borrow(list, "list")?.0;
            let bytes = array_bytes(entries.len(), candidate_size)?;
            // As bytes, because an older caller's struct may be smaller than ours.
            let array = candidates.cast::<u8>();
            output(array, "candidates")?;
            array.write_bytes(0, bytes);
            for (index, entry) in entries.iter().enumerate() {
                let mut candidate = realrank_candidate::zeroed();
                candidate.string = HostText::lend(Some(&entry.string), &mut candidate.string_len);
                candidate.xle = HostText::lend(entry.term.as_ref(), &mut candidate.xle_len);
                let shared = candidate_size.min(size_of_val(&candidate));
                let fields =
                    std::slice::from_raw_parts((&raw const candidate).cast::<u8>(), shared);
                write_if_wanted(array.add(index * candidate_size), fields);
            }
            Ok(())
        })
    }
}

/// Frees a list and its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_list_free(list: *mut realrank_list) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(list) }
}
