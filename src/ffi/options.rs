//! `realrank_options`.

use std::ffi::c_char;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{borrow_mut, handle, release, terminated};
use crate::RankerBuilder;

/// Settings for realrank_ranker_new(), which checks and copies them. One thread at a time may use
/// them. Free them with realrank_options_free().
#[derive(Default)]
pub struct realrank_options(pub(super) RankerBuilder);

/// ======== Making a ranker and ranking ========
///
/// The default settings.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_options_new() -> *mut realrank_options {
    handle(realrank_options::default())
}

/// Sets an option by the name and with the value that `realrank rank` takes. Both end in NUL.
/// Numbers have a decimal point in any locale, and a flag is "true" or "false".
///
///   "model"          the path of a model file, a .mem file or a list of weights
///   "starter"        a flag: ranks English with the built-in starter, in place of a model. So does
///                    "starter" as "model", unless a file has that name
///   "lexicon"        adds a file of lexical types for such a text
///   "encoding"       the encoding of those texts, such as "latin1"
///   "lm"             adds the path of an LM file or an ARPA file
///   "lm-weight"      weights ln P from each LM that the model was not trained with. Such an LM
///                    needs it; without a model it is 1
///   "consensus"      a flag: ranks by each candidate's expected chrF against its list, from 0 to
///                    100. It needs no model. realrank_ranker_score() and forests refuse it
///   "consensus-weight"  adds that chrF with this weight, in place of the trained one
///   "base-weight"    weights the base scores, in place of the trained weight or 1
///   "tokenized"      a flag: strings are split at white space only, not as each LM's file says
///   "per-word"       a flag: ranks by the score per word, for candidates that differ in content
///   "search-limit"   the most steps for the search of one forest; 10000000 by default
///   "neural"         the folder of a neural model, which rescores the best strings of each
///                    list, on threads of its own
///   "neural-weight"  weights its ln P, in place of the trained weight or 1
///   "neural-best"    how many distinct strings it sees, in place of the trained number. Untrained,
///                    it is 12 with a model and all without one
///   "neural-margin"  how far behind the best score those may be; "inf" takes no shortcut
///   "threads"        how many threads the neural model has; by default, one for each core
///
/// realrank_ranker_new() opens the paths. Text needs a library built with the Cargo feature
/// `formats`, the starter one with `starter`, and a neural model one with `neural-scoring`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set(
    options: *mut realrank_options,
    name: *const c_char,
    value: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let name = terminated(name, "name")?.to_string_lossy();
            borrow_mut(options, "options")?.0.set_option(&name, terminated(value, "value")?)
        })
    }
}

/// Sets "lm-weight".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_lm_weight(
    options: *mut realrank_options,
    weight: f64,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    unsafe { change(options, |builder| builder.lm_weight(weight)) }
}

/// Sets "tokenized" to whether `tokenized` is not 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_tokenized(
    options: *mut realrank_options,
    tokenized: i32,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    unsafe { change(options, |builder| builder.tokenized(tokenized != 0)) }
}

/// Sets "neural".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural(
    options: *mut realrank_options,
    folder: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            borrow_mut(options, "options")?.0.set_option("neural", terminated(folder, "folder")?)
        })
    }
}

/// Sets "neural-weight".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural_weight(
    options: *mut realrank_options,
    weight: f64,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    unsafe { change(options, |builder| builder.neural_weight(weight)) }
}

/// Sets "neural-best".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural_best(
    options: *mut realrank_options,
    strings: usize,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    unsafe { change(options, |builder| builder.neural_best(strings)) }
}

/// Frees the settings. No ranker refers to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_free(options: *mut realrank_options) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(options) }
}

/// # Safety
/// `options` is NULL or live, and no other thread uses it.
unsafe fn change(
    options: *mut realrank_options,
    change: impl FnOnce(RankerBuilder) -> RankerBuilder,
) {
    // SAFETY: the caller's promise.
    if let Some(realrank_options(builder)) = unsafe { options.as_mut() } {
        *builder = change(std::mem::take(builder));
    }
}
