//! `realrank_ranker`.

use std::ffi::c_char;
use std::sync::Arc;

use super::boundary::boundary;
use super::candidate::{CandidateArray, realrank_candidate};
use super::error::{realrank_error, realrank_status};
use super::lm::realrank_lm;
use super::model::realrank_model;
use super::options::realrank_options;
use super::pointers::{array, borrow, handle, output, release, utf8, write_if_wanted};
use super::warning::WarningQueue;
use crate::rank::second_stage::Precision;
use crate::{Candidate, Error, Ranker, Ranking, Result, Warning};

/// Scores candidates with a model, LMs or both. Any number of threads may use one at once, and none
/// waits for another. Free it with realrank_ranker_free().
pub struct realrank_ranker {
    pub(super) ranker: Ranker,
    pub(super) warnings: Arc<WarningQueue>,
}

impl realrank_ranker {
    /// `warnings` are from opening its parts.
    pub(super) fn new(ranker: Ranker, mut warnings: Vec<Warning>) -> Self {
        warnings.extend(ranker.warnings());
        Self { warnings: Arc::new(WarningQueue::new(&ranker, warnings)), ranker }
    }

    /// # Safety
    /// As for [`CandidateArray::read`].
    #[inline]
    pub(super) unsafe fn read<'a>(
        &self,
        candidates: *const realrank_candidate,
        count: usize,
        size: usize,
    ) -> Result<CandidateArray<'a>> {
        // SAFETY: the caller's promise.
        unsafe { CandidateArray::read(candidates, count, size, self.ranker.stop()) }
    }

    /// A ranking without its order and probabilities.
    #[inline]
    pub(super) fn score(&self, list: &[Candidate<'_>], precision: Precision) -> Result<Ranking> {
        self.ranker.score_list(list, precision).inspect(|ranking| self.warnings.add(ranking))
    }
}

/// Makes a ranker. `model` may be NULL, `lm_count` may be 0, and `options` may be NULL for the
/// defaults. The LMs that the model was trained with must all be there, in any order. The ranker
/// keeps its parts open, so you may free their handles at once. The options may name parts too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_new(
    model: *const realrank_model,
    lms: *const *mut realrank_lm,
    lm_count: usize,
    options: *const realrank_options,
    ranker: *mut *mut realrank_ranker,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let out = output(ranker, "ranker")?;
            let mut builder = options.as_ref().map(|options| options.0.clone()).unwrap_or_default();
            let mut warnings = Vec::new();
            if let Some(model) = model.as_ref() {
                builder = builder.model(model.0.clone());
            }
            for &lm in array(lms, lm_count, "lms")? {
                let lm = borrow(lm, "lms[i]")?;
                builder = builder.lm(lm.lm.clone());
                warnings.extend_from_slice(&lm.warnings);
            }
            let ranker = builder.build().map_err(Error::about_a_model_file)?;
            out.write(handle(realrank_ranker::new(ranker, warnings)));
            Ok(())
        })
    }
}

/// Ranks the candidates for one input. Pass them together: what they share is done once.
///
/// Each output is NULL or has room for `count` values. `scores` (higher is better) and
/// `probabilities` (their softmax) follow the input's order. `order` receives the candidates'
/// indices, best first; ties keep the input's order. A `count` of 0 succeeds and writes nothing.
/// Under a neural model, realrank_ranker_rank_many() also tells which scores are estimates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_rank(
    ranker: *const realrank_ranker,
    candidates: *const realrank_candidate,
    count: usize,
    candidate_size: usize,
    scores: *mut f64,
    probabilities: *mut f64,
    order: *mut usize,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let ranker = borrow(ranker, "ranker")?;
            let mut array = ranker.read(candidates, count, candidate_size)?;
            let ranking =
                ranker.score(&array.take(), Precision::Top(1))?.sorted(ranker.ranker.stop())?;
            write_if_wanted(scores, &ranking.scores);
            write_if_wanted(probabilities, &ranking.probabilities);
            write_if_wanted(order, &ranking.order);
            Ok(())
        })
    }
}

/// Writes one candidate's score, which has the same bits in any list that the same model ranks,
/// unless there is a neural model. That always runs here, so these scores are comparable.
/// A ranker with consensus refuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_score(
    ranker: *const realrank_ranker,
    candidate: *const realrank_candidate,
    candidate_size: usize,
    score: *mut f64,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (ranker, score) = (borrow(ranker, "ranker")?, output(score, "score")?);
            let mut array = ranker.read(candidate, 1, candidate_size)?;
            score.write(ranker.score(&array.take(), Precision::Full)?.scores[0]);
            Ok(())
        })
    }
}

/// 1 if the model has a weight for your feature of this name, else 0. An unknown feature counts for
/// nothing, and gives a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_knows_feature(
    ranker: *const realrank_ranker,
    name: *const c_char,
    name_len: usize,
) -> i32 {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    let (ranker, name) = unsafe { (ranker.as_ref(), utf8(name, name_len, "name").ok()) };
    ranker.zip(name).is_some_and(|(ranker, name)| ranker.ranker.knows_feature(name)).into()
}

/// A new handle of the ranker's model, for you to free; NULL if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_model(
    ranker: *const realrank_ranker,
) -> *mut realrank_model {
    // SAFETY: the header requires a handle to be NULL or live.
    let model = unsafe { ranker.as_ref() }.and_then(|ranker| ranker.ranker.model());
    model.map_or(std::ptr::null_mut(), |model| handle(realrank_model(model.clone())))
}

/// Frees a ranker. No call on it may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_free(ranker: *mut realrank_ranker) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(ranker) }
}
