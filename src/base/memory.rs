//! Buffers that grow with the input. Rust aborts the process when an allocation fails, which a
//! host cannot catch, so these are reserved in a way that gives an error.

use super::error::{Error, Result};

/// An empty vector with room for `len` values.
pub(crate) fn with_capacity<Value>(len: usize) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    reserve(&mut values, len)?;
    Ok(values)
}

/// A vector of `len` copies of `value`.
pub(crate) fn filled<Value: Clone>(value: Value, len: usize) -> Result<Vec<Value>> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

/// Makes room for `more` values.
#[inline]
pub(crate) fn reserve<Value>(values: &mut Vec<Value>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| out_of_memory())
}

/// Fails unless `bytes` could be allocated now. It comes before work that needs at most that much,
/// in many small pieces.
pub(crate) fn check_available(bytes: usize) -> Result<()> {
    // Without `black_box` the compiler drops an allocation that is never used.
    with_capacity::<u8>(bytes).map(std::hint::black_box).map(drop)
}

#[cold]
fn out_of_memory() -> Error {
    Error::limit("there is not enough memory for input of this size")
}
