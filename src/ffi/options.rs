//! `realrank_options`.

use super::neural::NeuralOptions;
use super::pointers::{handle, release};
use crate::{RankerBuilder, Result};

/// Settings for realrank_ranker_new(), which checks and copies them. One thread at a time may use
/// them. Free them with realrank_options_free().
#[derive(Default)]
pub struct realrank_options {
    lm_weight: Option<f64>,
    tokenized: bool,
    pub(super) neural: NeuralOptions,
}

impl realrank_options {
    pub(super) fn apply(&self, parts: RankerBuilder) -> Result<RankerBuilder> {
        let parts = self.lm_weight.into_iter().fold(parts, RankerBuilder::lm_weight);
        self.neural.apply(parts.tokenized(self.tokenized))
    }
}

/// The default settings.
#[unsafe(no_mangle)]
pub extern "C" fn realrank_options_new() -> *mut realrank_options {
    handle(realrank_options::default())
}

/// Weights the natural-log probability from each LM that the model was not trained with. Such an
/// LM needs it; without a model it is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_lm_weight(
    options: *mut realrank_options,
    weight: f64,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    if let Some(options) = unsafe { options.as_mut() } {
        options.lm_weight = Some(weight);
    }
}

/// If not 0, strings are split at white space only, rather than as each LM's file says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_tokenized(
    options: *mut realrank_options,
    tokenized: i32,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    if let Some(options) = unsafe { options.as_mut() } {
        options.tokenized = tokenized != 0;
    }
}

/// Frees the settings. No ranker refers to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_free(options: *mut realrank_options) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(options) }
}
