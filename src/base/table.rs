//! A hash table from 64-bit keys to non-zero 64-bit values, used in place.
//!
//! A bucket is one cache line. A key that finds its bucket full moves on to the next one.

use std::hint::{black_box, select_unpredictable};

use bytemuck::{Pod, Zeroable};

use super::{bucket_of, prefetch};

const BUCKET_SLOTS: usize = 4;
/// Ends a lookup whatever a damaged table holds. Honest keys need a handful.
const MAX_PROBES: usize = 64;

/// Slots fill from the left, and an empty one has the value zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bucket {
    keys: [u64; BUCKET_SLOTS],
    values: [u64; BUCKET_SLOTS],
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(pub(crate) &'a [Bucket]);

impl Table<'_> {
    /// Lays out entries with distinct keys. A value of zero is the same as no entry.
    #[cfg(feature = "formats")]
    pub(crate) fn build(entries: &[(u64, u64)]) -> crate::Result<Vec<Bucket>> {
        // Half full: few buckets overflow, so the branch in `get` is predictable.
        let homes = entries.len().div_ceil(BUCKET_SLOTS / 2);
        let mut buckets = vec![Bucket::zeroed(); homes];
        for &(key, value) in entries.iter().filter(|&&(_, value)| value != 0) {
            let (at, slot) = probes(key, homes)
                .find_map(|at| Some((at, buckets[at].values.iter().position(|&held| held == 0)?)))
                .ok_or_else(|| crate::Error::limit("too many names share one hash"))?;
            buckets[at].keys[slot] = key;
            buckets[at].values[slot] = value;
        }
        Ok(buckets)
    }

    /// The key's value, or zero.
    #[inline]
    pub(crate) fn get(self, key: u64) -> u64 {
        for at in probes(key, self.0.len()) {
            let Some(bucket) = self.0.get(at) else { break };
            let slots = bucket.keys.iter().zip(&bucket.values);
            let matching = slots.map(|(&held, &value)| select_unpredictable(held == key, value, 0));
            let value = matching.fold(0, |found, value| found | value);
            // One branch that is nearly always taken. Left to itself the compiler makes two that
            // are each a toss-up.
            if black_box(value | u64::from(bucket.values[BUCKET_SLOTS - 1] == 0)) != 0 {
                return value;
            }
        }
        0
    }

    /// Starts loading the key's bucket, and the next: one bucket in seven is full.
    #[inline]
    pub(crate) fn prefetch(self, key: u64) {
        let home = bucket_of(key, self.0.len());
        prefetch(self.0, home);
        prefetch(self.0, home + 1);
    }
}

#[inline]
fn probes(key: u64, buckets: usize) -> impl Iterator<Item = usize> {
    let next = move |&at: &usize| Some(if at + 1 == buckets { 0 } else { at + 1 });
    std::iter::successors(Some(bucket_of(key, buckets)), next).take(MAX_PROBES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::mix;

    #[test]
    fn finds_what_was_stored_and_nothing_else() {
        for size in [0, 1, 2, 3, 9, 5000] {
            let entries: Vec<(u64, u64)> =
                (0..size).map(|index| (mix(1, index), index + 1)).collect();
            let buckets = Table::build(&entries).unwrap();
            assert!(entries.iter().all(|&(key, value)| Table(&buckets).get(key) == value));
            assert!((0..100).all(|index| Table(&buckets).get(mix(2, index)) == 0));
        }
    }

    #[test]
    fn a_lookup_ends_in_a_table_with_no_empty_slot() {
        let full = [Bucket { keys: [1; 4], values: [1; 4] }; 3];
        assert_eq!(Table(&full).get(2), 0);
    }
}
