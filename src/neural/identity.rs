//! The hash that a model's identity is made with. Trained cascades store it, so it cannot change.

pub(super) fn hash_of(parts: impl IntoIterator<Item = u64>) -> u64 {
    let bytes: Vec<u8> = parts.into_iter().flat_map(u64::to_le_bytes).collect();
    xxhash_rust::xxh3::xxh3_64(&bytes)
}
