//! Buffers that grow with the input. Rust aborts the process when an allocation fails, which a
//! host cannot catch, so these are reserved in a way that gives an error.

use super::error::{Error, Result};

/// A call makes only a few allocations that are smaller than this, so they go unchecked.
const SMALL_BYTES: usize = 1 << 18;
/// What a large allocation must leave free, for the small ones after it.
const HEADROOM_BYTES: usize = 4 << 20;
/// A longer text is read only if the memory for it is there.
const LONG_TEXT_BYTES: usize = 1 << 16;
/// The most that reading and scoring a text takes, for each of its bytes.
const MEMORY_PER_BYTE: usize = 64;
/// The address space that the GNU C library asks for when a thread first allocates. Without it, each
/// allocation takes a whole page, and no check holds.
#[cfg(feature = "train")]
const THREAD_HEAP_BYTES: usize = 128 << 20;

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
    if more > values.capacity() - values.len() {
        let grown = values.len().saturating_add(more).max(values.capacity().saturating_mul(2));
        check_available(grown.saturating_mul(size_of::<Value>()))?;
        values.try_reserve(more).map_err(|_| out_of_memory())?;
    }
    Ok(())
}

/// Fails unless `bytes` could be allocated now. It comes before work that needs at most that much,
/// in many small pieces.
#[inline]
pub(crate) fn check_available(bytes: usize) -> Result<()> {
    if bytes < SMALL_BYTES {
        return Ok(());
    }
    let mut trial = Vec::<u8>::new();
    trial.try_reserve(bytes.saturating_add(HEADROOM_BYTES)).map_err(|_| out_of_memory())?;
    // Without `black_box` the compiler drops an allocation that is never used.
    std::hint::black_box(&trial);
    Ok(())
}

/// As [`check_available`], for one item of a stream. The headroom covers a usual one.
#[cfg(feature = "formats")]
pub(crate) fn check_for_item(bytes: usize) -> Result<()> {
    if bytes < HEADROOM_BYTES { Ok(()) } else { check_available(bytes) }
}

/// Fails unless one more thread could have a heap of its own.
#[cfg(feature = "train")]
pub(crate) fn check_for_thread() -> Result<()> {
    check_available(THREAD_HEAP_BYTES)
}

/// Keeps ahead of work that allocates many small pieces, and whose size is not known at first.
#[cfg(feature = "formats")]
#[derive(Default)]
pub(crate) struct Room {
    taken: usize,
    /// How much may be taken before the next check.
    checked: usize,
}

#[cfg(feature = "formats")]
impl Room {
    /// Fails unless there is room for `bytes` more, and for tables to grow.
    #[inline]
    pub(crate) fn take(&mut self, bytes: usize) -> Result<()> {
        self.taken = self.taken.saturating_add(bytes);
        if self.taken > self.checked {
            check_available(bytes.saturating_add(self.taken / 2))?;
            self.checked = self.taken + self.taken / 8;
        }
        Ok(())
    }
}

/// Fails unless a text of this length could be read and scored now.
#[inline]
pub(crate) fn check_for_text(text_bytes: usize) -> Result<()> {
    if text_bytes <= LONG_TEXT_BYTES {
        return Ok(());
    }
    check_available(text_bytes.saturating_mul(MEMORY_PER_BYTE))
}

#[cold]
fn out_of_memory() -> Error {
    Error::limit("there is not enough memory for input of this size")
}
