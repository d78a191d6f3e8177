//! Templates, and the `realrank_slot`s that fill them.

use std::ffi::c_char;
use std::ptr;

use super::boundary::boundary;
use super::error::{REALRANK_OK, realrank_error, realrank_status};
use super::forest::{realrank_forest, realrank_forest_free};
use super::pointers::{array, handle, output, utf8};
use super::ranker::realrank_ranker;
use super::ranking::{realrank_ranker_best, realrank_ranking};
use crate::Forest;
use crate::base::memory;

/// The text for `{name}` in a template. It is never read as a template itself.
#[repr(C)]
pub struct realrank_slot {
    pub name: *const c_char,
    pub name_len: usize,
    pub value: *const c_char,
    pub value_len: usize,
}

/// Makes a forest of words from a template, `{Hello|Hi} {name}!`. Braces with a bar are a choice,
/// and braces around a slot's name stand for its value. All else is literal, and a backslash makes
/// a brace or bar so too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_forest_from_template(
    text: *const c_char,
    text_len: usize,
    slots: *const realrank_slot,
    slot_count: usize,
    forest: *mut *mut realrank_forest,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (out, slots) = (output(forest, "forest")?, array(slots, slot_count, "slots")?);
            let mut pairs = memory::with_capacity(slots.len())?;
            for slot in slots {
                let name = utf8(slot.name, slot.name_len, "a slot's name")?;
                pairs.push((name, utf8(slot.value, slot.value_len, "a slot's value")?));
            }
            let made = Forest::from_template(utf8(text, text_len, "text")?, &pairs)?;
            out.write(handle(realrank_forest(made)));
            Ok(())
        })
    }
}

/// realrank_ranker_best() of a template. The best string is that of the ranking's tree 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_best_of_template(
    ranker: *const realrank_ranker,
    text: *const c_char,
    text_len: usize,
    slots: *const realrank_slot,
    slot_count: usize,
    top: usize,
    ranking: *mut *mut realrank_ranking,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let mut forest = ptr::null_mut();
    // SAFETY: the header requires each pointer to be NULL or valid for this call, and the forest is
    // freed once, after its use.
    unsafe {
        let mut status =
            realrank_forest_from_template(text, text_len, slots, slot_count, &mut forest, error);
        if status == REALRANK_OK {
            status = realrank_ranker_best(ranker, forest, top, ranking, error);
            realrank_forest_free(forest);
        }
        status
    }
}
