//! `realrank_input` and `realrank_ranking`: many lists and forests in one call.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::boundary::boundary;
use super::candidate::{CandidateArray, realrank_candidate};
use super::error::{realrank_error, realrank_status};
use super::forest::realrank_forest;
use super::pointers::{
    array, borrow, handle, optional_text, output, read_sized, release, struct_bytes,
    write_if_wanted,
};
use super::ranker::realrank_ranker;
use super::search::realrank_tree;
use crate::base::memory;
use crate::{Candidate, Error, Exactness, Input, Ranking, Result, Wanted};

/// How a score came about. The numbers never change, and later versions may add more.
pub type realrank_exactness = u8;

/// Nothing in it is an estimate. Without a neural model, every score is exact.
pub const REALRANK_EXACT: realrank_exactness = 0;
/// The string had lost before its end, and the ln P of the rest is an estimate.
pub const REALRANK_ESTIMATED: realrank_exactness = 1;
/// The neural model did not see the string, which is ranked behind all that it did see.
pub const REALRANK_BELOW_CUT: realrank_exactness = 2;
/// Nothing in it is an estimate, but a beam search found the string, and may have missed better.
pub const REALRANK_BEAM: realrank_exactness = 3;

/// A list or a forest to rank. Start from all zeros, which means "absent". Later versions add fields
/// at the end only.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct realrank_input {
    pub candidates: *const realrank_candidate,
    pub count: usize,
    /// In place of candidates.
    pub forest: *const realrank_forest,
    /// As for realrank_ranker_in_context(), in place of the ranker's own.
    pub context: *const c_char,
    pub context_len: usize,
    /// 1 if the strings are already split into tokens by white space.
    pub tokenized: i64,
    /// How many of the best you want: a neural model estimates none of them, and a forest gives no
    /// more. A string that does not pass to it stays below the cut. With 0 only the winner is
    /// sure to be exact, and a forest gives ten trees. The winner is the same whatever this says.
    pub top: usize,
    /// 1 if a forest is to give each string only once, as it always does under a neural model.
    pub distinct_strings: i64,
}

const FIRST_SIZE: usize = std::mem::offset_of!(realrank_input, distinct_strings) + size_of::<i64>();
/// The most that an input and its ranking take, beside what grows with their candidates.
const BYTES_PER_INPUT: usize = 2048;

/// The result for one input. The candidates of a forest are its best trees, best first, and their
/// probabilities are among them alone. Threads may share it. Free it with realrank_ranking_free().
pub struct realrank_ranking(Ranking);

/// Ranks `input_count` lists and forests, and writes a ranking for each to `rankings`. Each is the
/// one that its input gets alone, but they share a neural model's passes, which is faster. Pass
/// sizeof(realrank_input) and sizeof(realrank_candidate). If an input fails, none is written, and
/// realrank_error_item() tells which of several it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_rank_many(
    ranker: *const realrank_ranker,
    inputs: *const realrank_input,
    input_count: usize,
    input_size: usize,
    candidate_size: usize,
    rankings: *mut *mut realrank_ranking,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let in_input = |index: usize| {
        move |error: Error| if input_count > 1 { error.at_item_index(index) } else { error }
    };
    // SAFETY: the header requires each pointer to be NULL or valid for this call, so `rankings` has
    // room for each input. Every bit pattern is a valid `realrank_input`.
    unsafe {
        boundary(error, || {
            let ranker = borrow(ranker, "ranker")?;
            let bytes = struct_bytes(input_count, input_size, FIRST_SIZE, "input")?;
            let structs = array(inputs.cast::<u8>(), bytes, "inputs")?;
            if input_count > 0 {
                output(rankings, "rankings")?;
            }
            memory::check_available(input_count.saturating_mul(BYTES_PER_INPUT))?;
            let mut read: Vec<(realrank_input, CandidateArray<'_>)> =
                Vec::with_capacity(input_count);
            for index in 0..input_count {
                let raw: realrank_input = read_sized(&structs[index * input_size..][..input_size])
                    .map_err(in_input(index))?;
                read.push((
                    raw,
                    ranker
                        .read(raw.candidates, raw.count, candidate_size)
                        .map_err(in_input(index))?,
                ));
            }
            let lists = Vec::from_iter(read.iter_mut().map(|(raw, array)| (*raw, array.take())));
            let converted = lists
                .iter()
                .enumerate()
                .map(|(index, (raw, list))| convert(raw, list).map_err(in_input(index)));
            let ranked = ranker.ranker.rank_many(&converted.collect::<Result<Vec<_>>>()?);
            let located =
                ranked.into_iter().enumerate().map(|(index, it)| it.map_err(in_input(index)));
            for (index, ranking) in located.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
                if let Some(forest) = lists[index].0.forest.as_ref() {
                    ranker.warnings.add_forest(&forest.0);
                }
                ranker.warnings.add(&ranking);
                rankings.add(index).write(handle(realrank_ranking(ranking)));
            }
            Ok(())
        })
    }
}

/// # Safety
/// The pointers in `raw` are NULL or valid for `'a`.
unsafe fn convert<'a>(raw: &realrank_input, list: &'a [Candidate<'a>]) -> Result<Input<'a>> {
    // SAFETY: the caller's promise.
    let (forest, context) =
        unsafe { (raw.forest.as_ref(), optional_text(raw.context, raw.context_len, "context")?) };
    let mut input = match forest {
        None => Input::list(list),
        Some(forest) if list.is_empty() => Input::forest(&forest.0),
        Some(_) => return Err(Error::argument("it has both candidates and a forest")),
    };
    (input.context, input.tokenized) = (context, raw.tokenized != 0);
    input.wanted = Wanted {
        top: (raw.top > 0).then_some(raw.top),
        distinct_strings: raw.distinct_strings != 0,
    };
    Ok(input)
}

/// Ranks a forest by the full score, a neural model's too, and gives its `top` best trees. It is
/// realrank_ranker_rank_many() for one input that has only `forest` and `top`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_best(
    ranker: *const realrank_ranker,
    forest: *const realrank_forest,
    top: usize,
    ranking: *mut *mut realrank_ranking,
    error: *mut *mut realrank_error,
) -> realrank_status {
    let input = realrank_input { forest, top, ..Zeroable::zeroed() };
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        match boundary(error, || borrow(forest, "forest").map(drop)) {
            super::error::REALRANK_OK => {
                realrank_ranker_rank_many(ranker, &input, 1, size_of_val(&input), 0, ranking, error)
            }
            failure => failure,
        }
    }
}

/// The number of its candidates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranking_count(ranking: *const realrank_ranking) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { ranking.as_ref() }.map_or(0, |ranking| ranking.0.scores.len())
}

/// Fills the arrays as realrank_ranker_rank() does. Each has room for realrank_ranking_count()
/// values, or is NULL. `exactness` follows the input's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranking_values(
    ranking: *const realrank_ranking,
    scores: *mut f64,
    probabilities: *mut f64,
    order: *mut usize,
    exactness: *mut realrank_exactness,
) {
    // SAFETY: the header requires each pointer to be NULL or valid for this call, so an array that
    // is not NULL has a place for each candidate.
    unsafe {
        let Some(realrank_ranking(ranking)) = ranking.as_ref() else { return };
        write_if_wanted(scores, &ranking.scores);
        write_if_wanted(probabilities, &ranking.probabilities);
        write_if_wanted(order, &ranking.order);
        for index in (0..ranking.scores.len()).filter(|_| !exactness.is_null()) {
            exactness.add(index).write(match ranking.exactness(index) {
                Exactness::Exact => REALRANK_EXACT,
                Exactness::Estimated => REALRANK_ESTIMATED,
                Exactness::BelowCut => REALRANK_BELOW_CUT,
                Exactness::Beam => REALRANK_BEAM,
            });
        }
    }
}

/// A new handle of a forest's tree `index`, for you to free. NULL past the end, and for a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranking_tree(
    ranking: *const realrank_ranking,
    index: usize,
) -> *mut realrank_tree {
    // SAFETY: the header requires a handle to be NULL or live.
    let ranking = unsafe { ranking.as_ref() };
    let found = ranking.and_then(|it| it.0.trees.get(index).zip(it.0.scores.get(index)));
    found.map_or(std::ptr::null_mut(), |(tree, &score)| {
        handle(realrank_tree::new(tree.clone(), score))
    })
}

/// Frees a ranking. The trees that it gave stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranking_free(ranking: *mut realrank_ranking) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(ranking) }
}
