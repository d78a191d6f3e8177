//! The options for a neural language model. They exist in every build, so that one header fits all.

use std::ffi::c_char;
use std::path::PathBuf;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::options::realrank_options;
use super::pointers::{borrow_mut, file_name};
use crate::{RankerBuilder, Result};

#[derive(Default)]
pub(super) struct NeuralOptions {
    folder: Option<PathBuf>,
    weight: Option<f64>,
    best: Option<usize>,
}

impl NeuralOptions {
    #[cfg(feature = "neural-scoring")]
    pub(super) fn apply(&self, mut parts: RankerBuilder) -> Result<RankerBuilder> {
        if let Some(folder) = &self.folder {
            parts = parts.neural(crate::neural::NeuralModel::open(folder)?);
        }
        let parts = self.weight.into_iter().fold(parts, RankerBuilder::neural_weight);
        Ok(self.best.into_iter().fold(parts, RankerBuilder::neural_best))
    }

    #[cfg(not(feature = "neural-scoring"))]
    pub(super) fn apply(&self, parts: RankerBuilder) -> Result<RankerBuilder> {
        if self.folder.is_none() && self.weight.is_none() && self.best.is_none() {
            return Ok(parts);
        }
        Err(crate::Error::argument(
            "this library has no neural model; build it with `--features neural`",
        ))
    }
}

/// Makes realrank_ranker_new() load the Llama-style model in `folder` (config.json, tokenizer.json
/// and safetensors), which then rescores the best strings of each list. Such a ranker has threads
/// of its own, and fails in a forked child. The library must be built with the `neural` feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural(
    options: *mut realrank_options,
    folder: *const c_char,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            borrow_mut(options, "options")?.neural.folder =
                Some(file_name(folder, "folder")?.into());
            Ok(())
        })
    }
}

/// Weights the neural model's natural-log probability, in place of the trained weight or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural_weight(
    options: *mut realrank_options,
    weight: f64,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    if let Some(options) = unsafe { options.as_mut() } {
        options.neural.weight = Some(weight);
    }
}

/// Sets how many distinct strings the neural model sees, in place of the trained number. Untrained,
/// it is 12 with a model and all without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_options_set_neural_best(
    options: *mut realrank_options,
    strings: usize,
) {
    // SAFETY: the header requires options to be NULL or live, and used by one thread.
    if let Some(options) = unsafe { options.as_mut() } {
        options.neural.best = Some(strings);
    }
}
