//! `realrank_explanation`.

use std::ffi::c_char;

use super::boundary::boundary;
use super::candidate::{CandidateArray, realrank_candidate};
use super::error::{realrank_error, realrank_status};
use super::pointers::{HostText, borrow, handle, output, release, write_if_wanted};
use super::ranker::realrank_ranker;
use crate::rank::second_stage::Precision;
use crate::{Explanation, Result};

/// A score as a sum of value times weight, largest effect first. Threads may share it. Free it with
/// realrank_explanation_free().
pub struct realrank_explanation {
    explanation: Explanation,
    names: Vec<HostText>,
}

impl realrank_explanation {
    fn new(explanation: Explanation) -> Self {
        let names = explanation.features.iter().map(|feature| HostText::new(feature.name.clone()));
        Self { names: names.collect(), explanation }
    }
}

fn explain<const N: usize>(
    ranker: &realrank_ranker,
    mut array: CandidateArray<'_>,
    indices: [usize; N],
) -> Result<[Explanation; N]> {
    let list = array.take();
    let ranking = ranker.score(&list, Precision::Top(1))?;
    let explanations = ranker.ranker.explain_ranking(&list, &ranking, &indices)?;
    Ok(explanations.try_into().expect("there is one for each index"))
}

/// ======== Explaining ========
///
/// Explains the score that `candidates[index]` has in this list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_explain(
    ranker: *const realrank_ranker,
    candidates: *const realrank_candidate,
    count: usize,
    candidate_size: usize,
    index: usize,
    explanation: *mut *mut realrank_explanation,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (ranker, out) = (borrow(ranker, "ranker")?, output(explanation, "explanation")?);
            let [only] = explain(ranker, ranker.read(candidates, count, candidate_size)?, [index])?;
            out.write(handle(realrank_explanation::new(only)));
            Ok(())
        })
    }
}

/// Explains why `candidates[index]` is ahead of `candidates[other]`: the features in which they
/// differ, with the first one's value less the other's. The score is the gap between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_explain_difference(
    ranker: *const realrank_ranker,
    candidates: *const realrank_candidate,
    count: usize,
    candidate_size: usize,
    index: usize,
    other: usize,
    explanation: *mut *mut realrank_explanation,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (ranker, out) = (borrow(ranker, "ranker")?, output(explanation, "explanation")?);
            let [first, second] =
                explain(ranker, ranker.read(candidates, count, candidate_size)?, [index, other])?;
            out.write(handle(realrank_explanation::new(first.differences(&second))));
            Ok(())
        })
    }
}

/// The score that the contributions sum to, but for rounding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_explanation_score(
    explanation: *const realrank_explanation,
) -> f64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { explanation.as_ref() }.map_or(0.0, |held| held.explanation.score)
}

/// The number of features.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_explanation_count(
    explanation: *const realrank_explanation,
) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { explanation.as_ref() }.map_or(0, |held| held.names.len())
}

/// Returns the name of feature `index`, which the explanation owns, and writes its numbers. Each
/// output may be NULL. Past the end it returns NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_explanation_feature(
    explanation: *const realrank_explanation,
    index: usize,
    name_len: *mut usize,
    value: *mut f64,
    weight: *mut f64,
    contribution: *mut f64,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        let held = explanation.as_ref();
        if let Some(feature) = held.and_then(|held| held.explanation.features.get(index)) {
            write_if_wanted(value, &[feature.value]);
            write_if_wanted(weight, &[feature.weight]);
            write_if_wanted(contribution, &[feature.contribution]);
        }
        HostText::lend(held.and_then(|held| held.names.get(index)), name_len)
    }
}

/// Frees an explanation and its names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_explanation_free(explanation: *mut realrank_explanation) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(explanation) }
}
