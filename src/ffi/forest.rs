//! `realrank_forest`, and the alternatives that it is made from.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::pointers::{
    array, handle, optional_text, output, read_sized, release, struct_bytes, utf8,
};
use crate::base::memory;
use crate::lfg::packed_string;
use crate::{Alternative, Error, Forest, ForestWord, Result};

/// The most that the allocator adds to the texts and daughters of one alternative.
const ALLOCATION_BYTES: usize = 5 * 32;

/// Many trees in one graph. A tree takes one alternative at each node that it reaches. Threads may
/// share it. Free it with realrank_forest_free().
pub struct realrank_forest(pub(super) Forest);

/// One way to build a node: a rule if it has daughters, and else a word. Start from all zeros, which
/// means "absent". Later versions add fields at the end only.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct realrank_alternative {
    /// The rule's name. It is needed if the words have entries.
    pub rule: *const c_char,
    pub rule_len: usize,
    /// The indices of earlier nodes, from left to right.
    pub daughters: *const usize,
    pub daughter_count: usize,
    /// The word's lexical entry. If one word has an entry, all must, and the trees have derivations.
    pub entry: *const c_char,
    pub entry_len: usize,
    /// The entry's type, unless the model's lexicon has it.
    pub lexical_type: *const c_char,
    pub lexical_type_len: usize,
    /// What the derivation prints. A word needs this or `surface`, and each stands in for the other.
    pub form: *const c_char,
    pub form_len: usize,
    /// What the string has.
    pub surface: *const c_char,
    pub surface_len: usize,
    /// What the string has if this is its first word, where that differs.
    pub initial: *const c_char,
    pub initial_len: usize,
    /// 1 if the word joins the one before it.
    pub no_space_before: i64,
    /// 1 if the word joins the one after it.
    pub no_space_after: i64,
}

const FIRST_SIZE: usize =
    std::mem::offset_of!(realrank_alternative, no_space_after) + size_of::<i64>();

/// ======== Forests ========
///
/// Copies and checks a forest. `alternatives` has those of the first node, then those of the second,
/// and so on, and `alternative_counts` says how many each node has. Daughters come before their
/// mothers, and the root is last. Pass sizeof(realrank_alternative) as `alternative_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_forest_new(
    alternative_counts: *const usize,
    node_count: usize,
    alternatives: *const realrank_alternative,
    alternative_size: usize,
    forest: *mut *mut realrank_forest,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let out = output(forest, "forest")?;
            let counts = array(alternative_counts, node_count, "alternative_counts")?;
            let total = counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count));
            let bytes = struct_bytes(total, alternative_size, FIRST_SIZE, "alternative")?;
            let structs = array(alternatives.cast::<u8>(), bytes, "alternatives")?;
            let mut structs = structs.chunks_exact(alternative_size.max(1));
            memory::check_available(total * (size_of::<Alternative>() + ALLOCATION_BYTES))?;
            let mut nodes = memory::with_capacity(node_count)?;
            for (node, &count) in counts.iter().enumerate() {
                let converted = structs.by_ref().take(count).enumerate().map(|(index, bytes)| {
                    convert(bytes).map_err(|error| error.at_alternative(node, index))
                });
                nodes.push(converted.collect::<Result<_>>()?);
            }
            out.write(handle(realrank_forest(Forest::new(nodes)?)));
            Ok(())
        })
    }
}

/// # Safety
/// `bytes` is a caller's struct, whose pointers are each NULL or valid for this call.
unsafe fn convert(bytes: &[u8]) -> Result<Alternative> {
    // SAFETY: every bit pattern is a valid `realrank_alternative`.
    let raw: realrank_alternative = unsafe { read_sized(bytes) }?;
    let text = |pointer, len, name| -> Result<Option<String>> {
        // SAFETY: the caller's promise.
        let text = unsafe { optional_text(pointer, len, name) }?;
        memory::check_available(len)?;
        Ok(text.map(str::to_owned))
    };
    // SAFETY: the caller's promise.
    let daughters = unsafe { array(raw.daughters, raw.daughter_count, "daughters") }?;
    memory::check_available(size_of_val(daughters))?;
    let name = text(raw.rule, raw.rule_len, "rule")?;
    let word = ForestWord {
        entry: text(raw.entry, raw.entry_len, "entry")?,
        lexical_type: text(raw.lexical_type, raw.lexical_type_len, "lexical_type")?,
        form: text(raw.form, raw.form_len, "form")?,
        surface: text(raw.surface, raw.surface_len, "surface")?,
        initial: text(raw.initial, raw.initial_len, "initial")?,
        no_space_before: raw.no_space_before != 0,
        no_space_after: raw.no_space_after != 0,
    };
    match (name.is_some() || !daughters.is_empty(), word == ForestWord::default()) {
        (false, _) => Ok(Alternative::Word(word)),
        (true, true) => Ok(Alternative::Rule { name, daughters: daughters.to_vec() }),
        (true, false) => Err(Error::argument("it has fields of both a rule and a word")),
    }
}

/// Makes a forest of words from a packed string, `Kim { gave Lee a book | gave a book to Lee }.`,
/// however many sentences it has. Several trees may have the same string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_forest_from_packed_string(
    text: *const c_char,
    text_len: usize,
    forest: *mut *mut realrank_forest,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            let lattice = packed_string::forest(utf8(text, text_len, "text")?)?;
            output(forest, "forest")?.write(handle(realrank_forest(lattice)));
            Ok(())
        })
    }
}

/// How many trees it stands for: exact up to 2^53, and infinite beyond 10^308.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_forest_tree_count(forest: *const realrank_forest) -> f64 {
    // SAFETY: the header requires a handle to be NULL or live.
    unsafe { forest.as_ref() }.map_or(0.0, |forest| forest.0.tree_count())
}

/// Frees a forest. Its searches go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_forest_free(forest: *mut realrank_forest) {
    // SAFETY: the header requires a handle to be freed once, after its last use.
    unsafe { release(forest) }
}
