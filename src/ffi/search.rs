//! `realrank_search`, and the `realrank_tree`s that it offers.

use std::ffi::c_char;
use std::sync::Arc;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::forest::realrank_forest;
use super::pointers::{HostText, borrow, borrow_mut, handle, output, release, write_if_wanted};
use super::ranker::realrank_ranker;
use super::warning::WarningQueue;
use crate::{Error, ForestTree, Search, Subtree};

/// A forest's trees, best first. One thread at a time may use it. Free it with
/// realrank_search_free().
pub struct realrank_search {
    search: Search,
    warnings: Arc<WarningQueue>,
    /// Given again at each later call, so that it cannot be mistaken for the end.
    failure: Option<Error>,
}

/// One tree of a forest. Threads may share it. Free it with realrank_tree_free().
pub struct realrank_tree {
    score: f64,
    string: HostText,
    derivation: Option<HostText>,
    subtrees: Vec<Subtree>,
}

impl realrank_tree {
    pub(super) fn new(ForestTree { string, derivation, subtrees }: ForestTree, score: f64) -> Self {
        Self {
            score,
            string: HostText::new(string),
            derivation: derivation.map(HostText::new),
            subtrees,
        }
    }
}

/// Starts to offer the forest's trees in the exact order of their scores, but for a neural model's.
/// To apply that, rank the trees that you keep as a list, or use realrank_ranker_best(). A neural
/// model alone has no such order, and is refused. If `distinct_strings` is not 0, only the
/// best tree of each string comes, so do not set it if you may reject trees.
///
/// The search keeps the ranker and the forest open, and its warnings are the ranker's. When its work
/// passes the option "search-limit", this or a later call gives REALRANK_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_ranker_search(
    ranker: *const realrank_ranker,
    forest: *const realrank_forest,
    distinct_strings: i32,
    search: *mut *mut realrank_search,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let (ranker, out) = (borrow(ranker, "ranker")?, output(search, "search")?);
            let forest = &borrow(forest, "forest")?.0;
            let search = ranker.ranker.search(forest, distinct_strings != 0)?;
            ranker.warnings.add_forest(forest);
            let warnings = ranker.warnings.clone();
            out.write(handle(realrank_search { search, warnings, failure: None }));
            Ok(())
        })
    }
}

/// Gives the next best tree, or NULL after the last. After a failure the trees so far still stand,
/// and every later call fails too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_search_next(
    search: *mut realrank_search,
    tree: *mut *mut realrank_tree,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call, and a search to
    // have one thread.
    unsafe {
        boundary(error, || {
            let (held, out) = (borrow_mut(search, "search")?, output(tree, "tree")?);
            held.failure.clone().map_or(Ok(()), Err)?;
            let next = held.search.next_with_ranking();
            let next = next.inspect_err(|failure| held.failure = Some(failure.clone()))?;
            out.write(next.map_or(std::ptr::null_mut(), |(tree, ranking)| {
                held.warnings.add(&ranking);
                handle(realrank_tree::new(tree, ranking.scores[0]))
            }));
            Ok(())
        })
    }
}

/// Frees a search. The trees that it gave stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_search_free(search: *mut realrank_search) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(search) }
}

/// Its score in the ranking that it is from. From a search, the score before any neural model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_score(tree: *const realrank_tree) -> f64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { tree.as_ref() }.map_or(0.0, |tree| tree.score)
}

/// Its sentence, which the tree owns. `len` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_string(
    tree: *const realrank_tree,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(tree.as_ref().map(|tree| &tree.string), len) }
}

/// Its derivation in UDX, as for realrank_tree_string(). NULL if the forest's words have no entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_derivation(
    tree: *const realrank_tree,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe { HostText::lend(tree.as_ref().and_then(|tree| tree.derivation.as_ref()), len) }
}

/// The number of its subtrees: one for each time that it reaches a node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_subtree_count(tree: *const realrank_tree) -> usize {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { tree.as_ref() }.map_or(0, |tree| tree.subtrees.len())
}

/// Writes each subtree's id, its node, and the alternative taken there. Each array has room for
/// realrank_tree_subtree_count() values, or is NULL. Daughters come before their mother, from left
/// to right, so the last is the whole tree. A subtree has the same id in every tree of one search,
/// and ids count up from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_subtrees(
    tree: *const realrank_tree,
    ids: *mut usize,
    nodes: *mut usize,
    alternatives: *mut usize,
) {
    // SAFETY: the header requires each pointer to be NULL or valid for this call, so an array that
    // is not NULL has a place for each subtree.
    unsafe {
        let subtrees = tree.as_ref().map_or(&[][..], |tree| &tree.subtrees);
        for (place, subtree) in subtrees.iter().enumerate() {
            let values =
                [(ids, subtree.id), (nodes, subtree.node), (alternatives, subtree.alternative)];
            for (array, value) in values.into_iter().filter(|(array, _)| !array.is_null()) {
                write_if_wanted(array.add(place), &[value]);
            }
        }
    }
}

/// Frees a tree and its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_tree_free(tree: *mut realrank_tree) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(tree) }
}
