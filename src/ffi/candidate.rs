//! `realrank_candidate`, which crosses the boundary with the caller's `sizeof`.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::pointers::{
    array, optional_text, read_sized, struct_bytes, terminated, text_bytes, utf8,
};
use crate::base::limits::check_candidate_count;
use crate::base::memory;
use crate::{Candidate, Error, NamedValue, Result, Stop, Structure, StructureKind};

/// A number from the caller, which the model weights by its name. Start from all zeros. Later versions
/// add fields at the end only.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct realrank_feature {
    pub name: *const c_char,
    pub name_len: usize,
    /// Must be finite.
    pub value: f64,
}

/// One realisation, reading or translation. Start from all zeros, which means "absent", and fill in
/// what you have. Later versions add fields at the end only, which is why calls take your
/// sizeof(realrank_candidate).
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct realrank_candidate {
    /// The sentence. Language models need it.
    pub string: *const c_char,
    pub string_len: usize,
    /// A DELPH-IN derivation, in UDF or UDX.
    pub derivation: *const c_char,
    pub derivation_len: usize,
    /// Or else an XLE term with one reading, `fstructure(...).`
    pub xle: *const c_char,
    pub xle_len: usize,
    /// A feature that is left out counts as 0, unless every training candidate had it.
    pub features: *const realrank_feature,
    pub feature_count: usize,
    /// A natural-log score that is added as it is.
    pub base: f64,
    /// 1 if `base` is set. All candidates of a list have a base score, or none.
    pub has_base: i64,
    /// Or else a structure of any kind, with the NUL-terminated name that JSON Lines has for that
    /// kind: "derivation", "xle" or "tree". A tree's words stand for a missing string.
    pub structure_kind: *const c_char,
    pub structure: *const c_char,
    pub structure_len: usize,
    /// sizeof(realrank_feature). 0 stands for a struct that ends with `value`.
    pub feature_size: usize,
}

const FIRST_SIZE: usize = std::mem::offset_of!(realrank_candidate, has_base) + size_of::<i64>();
const FIRST_FEATURE_SIZE: usize = std::mem::offset_of!(realrank_feature, value) + size_of::<f64>();

/// The bytes that `count` candidates of the caller's take.
pub(super) fn array_bytes(count: usize, candidate_size: usize) -> Result<usize> {
    check_candidate_count(count)?;
    struct_bytes(count, candidate_size, FIRST_SIZE, "candidate")
}

/// The caller's array as checked candidates, whose features are still apart from them.
#[derive(Default)]
pub(super) struct CandidateArray<'a> {
    candidates: Vec<Candidate<'a>>,
    features: Vec<NamedValue<'a>>,
    /// Where each candidate's features end, once any candidate has some.
    feature_ends: Vec<usize>,
}

impl CandidateArray<'_> {
    /// # Safety
    /// `candidates` is NULL or points to `count` structs of `size` bytes, whose pointers are each
    /// NULL or valid for as long as the result is used.
    #[inline]
    pub(super) unsafe fn read(
        candidates: *const realrank_candidate,
        count: usize,
        size: usize,
        stop: &Stop,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let bytes =
            unsafe { array(candidates.cast::<u8>(), array_bytes(count, size)?, "candidates") }?;
        let mut read = Self { candidates: memory::with_capacity(count)?, ..Self::default() };
        for index in 0..count {
            stop.check_at(index)?;
            // SAFETY: the caller's promise covers the pointers inside the struct.
            let candidate = unsafe { convert(&bytes[index * size..][..size], &mut read.features) };
            read.candidates.push(candidate.map_err(|error| error.in_candidate(index))?);
            if !read.features.is_empty() {
                let to_come = count - read.feature_ends.len();
                memory::reserve(&mut read.feature_ends, to_come)?;
                read.feature_ends.resize(index, 0);
                read.feature_ends.push(read.features.len());
            }
        }
        Ok(read)
    }

    /// Gives the candidates away, each with its features.
    #[inline]
    pub(super) fn take(&mut self) -> Vec<Candidate<'_>> {
        let (mut candidates, mut start): (Vec<Candidate<'_>>, _) =
            (std::mem::take(&mut self.candidates), 0);
        for (candidate, &end) in candidates.iter_mut().zip(&self.feature_ends) {
            candidate.features = &self.features[start..end];
            start = end;
        }
        candidates
    }
}

/// # Safety
/// `bytes` is a caller's struct of at least [`FIRST_SIZE`], whose pointers are NULL or valid for `'a`.
#[inline]
unsafe fn convert<'a>(bytes: &[u8], features: &mut Vec<NamedValue<'a>>) -> Result<Candidate<'a>> {
    // SAFETY: every bit pattern is a valid `realrank_candidate`.
    let raw: realrank_candidate = unsafe { read_sized(bytes) }?;
    let size = if raw.feature_size == 0 { FIRST_FEATURE_SIZE } else { raw.feature_size };
    let feature_bytes = struct_bytes(raw.feature_count, size, FIRST_FEATURE_SIZE, "feature")?;
    // SAFETY: the caller promises that each pointer is NULL or valid for its length.
    let (string, structure, raw_features) = unsafe {
        let features = array(raw.features.cast::<u8>(), feature_bytes, "features")?;
        (optional_text(raw.string, raw.string_len, "string")?, structure_of(&raw)?, features)
    };
    memory::reserve(features, raw.feature_count)?;
    for index in 0..raw.feature_count {
        // SAFETY: every bit pattern is a valid `realrank_feature`.
        let feature: realrank_feature =
            unsafe { read_sized(&raw_features[index * size..][..size]) }?;
        // SAFETY: as above.
        let name = unsafe { optional_text(feature.name, feature.name_len, "name") }?;
        let name = name.ok_or_else(|| Error::argument("a feature's `name` is a null pointer"))?;
        features.push(NamedValue { name: name.into(), value: feature.value });
    }
    if raw.has_base == 0 && raw.base != 0.0 {
        return Err(Error::argument("`base` is set, but `has_base` is 0"));
    }
    let base = (raw.has_base != 0).then_some(raw.base);
    Ok(Candidate { string, structure, base, ..Candidate::default() })
}

/// # Safety
/// The pointers in `raw` are NULL or valid for `'a`.
#[inline]
unsafe fn structure_of<'a>(raw: &realrank_candidate) -> Result<Option<Structure<'a>>> {
    let is_given = |pointer: *const c_char, len: usize| !pointer.is_null() || len > 0;
    let given = (
        is_given(raw.derivation, raw.derivation_len),
        is_given(raw.xle, raw.xle_len),
        is_given(raw.structure, raw.structure_len),
    );
    let (kind, pointer, len, field) = match given {
        (false, false, false) => return Ok(None),
        (true, false, false) => {
            (StructureKind::Derivation, raw.derivation, raw.derivation_len, "derivation")
        }
        (false, true, false) => (StructureKind::Xle, raw.xle, raw.xle_len, "xle"),
        (false, false, true) => {
            // SAFETY: the caller's promise.
            let name = unsafe { terminated(raw.structure_kind, "structure_kind") }?;
            let unknown = || Error::argument(format!("there is no kind of structure {name:?}"));
            // Compared as bytes, to spare each candidate a check for UTF-8.
            let mut kinds = StructureKind::ALL.iter().copied();
            let kind = kinds.find(|kind| name == kind.name()).ok_or_else(unknown)?;
            (kind, raw.structure, raw.structure_len, "structure")
        }
        (true, true, _) => return Err(Error::argument("it has both a derivation and an XLE term")),
        _ => return Err(Error::argument("it has more than one structure")),
    };
    // SAFETY: the caller's promise.
    unsafe {
        Ok(Some(match kind {
            StructureKind::Derivation => {
                Structure::DerivationBytes(text_bytes(pointer, len, field)?)
            }
            _ => Structure::new(kind, utf8(pointer, len, field)?),
        }))
    }
}
