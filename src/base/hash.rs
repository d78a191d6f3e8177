//! Hashes that are part of the file formats: changing one breaks every file.

/// XXH3, 64 bits, seed 0.
#[inline]
pub(crate) fn hash_text(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text)
}

/// Extends the hash `state` of a sequence by one more `value`.
#[inline]
pub(crate) const fn mix(state: u64, value: u64) -> u64 {
    // The rotation keeps the two arguments from commuting.
    let product = (state.rotate_left(23) ^ value) as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Maps a hash evenly onto `0..buckets`, by its high bits.
#[inline]
pub(crate) fn bucket_of(hash: u64, buckets: usize) -> usize {
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}

/// Starts loading `table[index]` into the cache. Any index is harmless.
#[inline]
pub(crate) fn prefetch<T>(table: &[T], index: usize) {
    let address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
