//! `realrank_candidate`, which crosses the boundary with the caller's `sizeof`.

use std::ffi::c_char;
use std::ops::Range;

use bytemuck::Zeroable;

use super::pointers::{array, text_bytes, utf8};
use crate::{Candidate, Error, NamedValue, Result, Structure};

/// A number from the caller, which the model weights by its name.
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
}

/// The size of the first released struct, and so the least that a caller can have.
const FIRST_SIZE: usize = std::mem::offset_of!(realrank_candidate, has_base) + size_of::<i64>();

/// The bytes that `count` candidates of the caller's take.
pub(super) fn array_bytes(count: usize, candidate_size: usize) -> Result<usize> {
    Candidate::check_count(count)?;
    if count > 0 && !(FIRST_SIZE..=4096).contains(&candidate_size) {
        let cause =
            format!("`candidate_size` is {candidate_size}; pass sizeof(realrank_candidate)");
        return Err(Error::argument(cause));
    }
    Ok(count * candidate_size)
}

/// Calls `work` with the caller's array as checked candidates.
///
/// # Safety
/// `candidates` is NULL or points to `count` structs of `size` bytes, whose pointers are each NULL
/// or valid for this call.
pub(super) unsafe fn with_candidates<Output>(
    candidates: *const realrank_candidate,
    count: usize,
    size: usize,
    work: impl FnOnce(&[Candidate<'_>]) -> Result<Output>,
) -> Result<Output> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { array(candidates.cast::<u8>(), array_bytes(count, size)?, "candidates") }?;
    let mut converted = Vec::with_capacity(count);
    let mut features = Vec::new();
    let mut feature_ranges: Vec<(usize, Range<usize>)> = Vec::new();
    for index in 0..count {
        let first_feature = features.len();
        // SAFETY: the caller's promise covers the pointers inside the struct.
        let candidate = unsafe { convert(&bytes[index * size..][..size], &mut features) };
        converted.push(candidate.map_err(|error| error.in_candidate(index))?);
        if features.len() > first_feature {
            feature_ranges.push((index, first_feature..features.len()));
        }
    }
    for (index, range) in feature_ranges {
        converted[index].features = &features[range];
    }
    work(&converted)
}

/// # Safety
/// `bytes` is a caller's struct of at least [`FIRST_SIZE`], whose pointers are NULL or valid for `'a`.
#[inline]
unsafe fn convert<'a>(bytes: &[u8], features: &mut Vec<NamedValue<'a>>) -> Result<Candidate<'a>> {
    let (known, newer) = bytes.split_at(bytes.len().min(size_of::<realrank_candidate>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Error::argument("it sets a field that this older library does not know"));
    }
    let mut raw = realrank_candidate::zeroed();
    // SAFETY: `known` is no longer than `raw`, for which every bit pattern is valid.
    unsafe { (&raw mut raw).cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len()) };
    // SAFETY: the caller promises that each pointer is NULL or valid for its length.
    let text = |pointer: *const c_char, len, name| unsafe {
        (!pointer.is_null() || len > 0).then(|| utf8(pointer, len, name)).transpose()
    };
    // SAFETY: as above.
    for feature in unsafe { array(raw.features, raw.feature_count, "features") }? {
        let name = text(feature.name, feature.name_len, "name")?;
        let name = name.ok_or_else(|| Error::argument("a feature's `name` is a null pointer"))?;
        features.push(NamedValue { name: name.into(), value: feature.value });
    }
    // SAFETY: as above.
    let derivation = unsafe { text_bytes(raw.derivation, raw.derivation_len, "derivation") }?;
    let structure = match (raw.derivation.is_null(), text(raw.xle, raw.xle_len, "xle")?) {
        (false, Some(_)) => {
            return Err(Error::argument("it has both a derivation and an XLE term"));
        }
        (false, None) => Some(Structure::DerivationBytes(derivation)),
        (true, xle) => xle.map(Structure::Xle),
    };
    if raw.has_base == 0 && raw.base != 0.0 {
        return Err(Error::argument("`base` is set, but `has_base` is 0"));
    }
    let string = text(raw.string, raw.string_len, "string")?;
    Ok(Candidate {
        string,
        structure,
        features: &[],
        base: (raw.has_base != 0).then_some(raw.base),
    })
}
