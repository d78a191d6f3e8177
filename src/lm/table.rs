//! The n-grams of one order, in a hash table whose buckets are cache lines.
//!
//! A key is an n-gram's last word and the slot that its context has in the order below, so it is
//! exact and takes eight bytes at any order. Keys ascend along every probe sequence (Amble and
//! Knuth 1974, "Ordered hash tables"): a search ends at the first key that is not smaller, and
//! frequent words, which have small ids, stay in their home bucket.

use bytemuck::{Pod, Zeroable};

use super::vocabulary::WordId;
use crate::base::{bucket_of, mix, prefetch};

/// The place of an n-gram in its table. A unigram's slot is its word's id.
pub(super) type Slot = u32;
/// Stands for an n-gram that the model does not list.
pub(super) const NO_SLOT: Slot = Slot::MAX;

/// Entries in a bucket that has back-off weights.
pub(super) const LANES: usize = 4;
/// Entries in a bucket of the highest order, which has none.
pub(super) const TOP_LANES: usize = 5;
/// Ends a search of a damaged table. Sound tables need a small part of it.
const MAX_PROBES: usize = 1024;

/// The two numbers of an n-gram.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NgramWeights {
    pub log10_prob: f32,
    pub log10_backoff: f32,
}

/// Keys, then as many probabilities, then as many back-off weights if there is room.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bucket([u64; 8]);

impl Bucket {
    #[inline]
    fn weights(&self, lane: usize, lanes: usize) -> NgramWeights {
        let numbers: &[f32; 16] = bytemuck::cast_ref(&self.0);
        let log10_backoff = if lanes == LANES { numbers[3 * lanes + lane] } else { 0.0 };
        NgramWeights { log10_prob: numbers[2 * lanes + lane], log10_backoff }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct NgramKey(u64);

impl NgramKey {
    #[inline]
    pub fn new(context: Slot, word: WordId) -> Self {
        Self(u64::from(word) << 32 | u64::from(context))
    }

    #[inline]
    fn home(self, buckets: usize) -> usize {
        bucket_of(mix(0, self.0), buckets)
    }
}

/// A table with at least one bucket.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    buckets: &'a [Bucket],
    pub lanes: usize,
}

impl<'a> Table<'a> {
    pub fn new(buckets: &'a [Bucket], is_top: bool) -> Self {
        Self { buckets, lanes: if is_top { TOP_LANES } else { LANES } }
    }

    /// The bucket where the search for `key` starts.
    #[inline]
    pub fn home(self, key: NgramKey) -> usize {
        key.home(self.buckets.len())
    }

    /// Asks for the next bucket too, since many searches go on to it.
    #[inline]
    pub fn prefetch(self, bucket: usize) {
        prefetch(self.buckets, bucket);
        prefetch(self.buckets, bucket + 1);
    }

    /// The slot of `key` and its weights, or [`NO_SLOT`] and any weights. `N` is `self.lanes`.
    /// Hits and misses take the same branches, since no processor can predict them.
    #[inline]
    pub fn find<const N: usize>(self, key: NgramKey, home: usize) -> (Slot, NgramWeights) {
        let mut index = home;
        for _ in 0..MAX_PROBES {
            let bucket = &self.buckets[index];
            if key.0 <= bucket.0[N - 1] {
                let lane = bucket.0[..N - 1].iter().filter(|&&other| other < key.0).count();
                let slot = (index * N + lane) as Slot;
                let slot = std::hint::select_unpredictable(bucket.0[lane] == key.0, slot, NO_SLOT);
                return (slot, bucket.weights(lane, N));
            }
            index = next_bucket(index, self.buckets.len());
        }
        (NO_SLOT, NgramWeights::default())
    }
}

#[inline]
fn next_bucket(index: usize, buckets: usize) -> usize {
    if index + 1 == buckets { 0 } else { index + 1 }
}

#[cfg(feature = "formats")]
pub(super) use writing::build;

#[cfg(feature = "formats")]
mod writing {
    use super::*;
    use crate::base::memory;
    use crate::{Error, Result};

    const EMPTY: u64 = u64::MAX;
    /// How far ahead of its work the builder asks for buckets.
    const LOOKAHEAD: usize = 16;

    impl NgramKey {
        pub fn context(self) -> Slot {
            self.0 as Slot
        }

        pub fn word(self) -> WordId {
            (self.0 >> 32) as WordId
        }
    }

    impl Table<'_> {
        pub fn slots(self) -> usize {
            self.buckets.len() * self.lanes
        }

        /// What a slot holds, or `None` if it is empty or beyond the table.
        pub fn entry(self, slot: Slot) -> Option<(NgramKey, NgramWeights)> {
            let (index, lane) = (slot as usize / self.lanes, slot as usize % self.lanes);
            let bucket = self.buckets.get(index).filter(|bucket| bucket.0[lane] != EMPTY)?;
            Some((NgramKey(bucket.0[lane]), bucket.weights(lane, self.lanes)))
        }
    }

    /// The table of distinct `keys`, and the slot of each. Their order does not change the table.
    pub fn build(
        keys: &[NgramKey],
        weights: &[NgramWeights],
        is_top: bool,
    ) -> Result<(Vec<Bucket>, Vec<Slot>)> {
        if is_top { filled::<TOP_LANES>(keys, weights) } else { filled::<LANES>(keys, weights) }
    }

    fn filled<const N: usize>(
        keys: &[NgramKey],
        weights: &[NgramWeights],
    ) -> Result<(Vec<Bucket>, Vec<Slot>)> {
        // Three slots in four are used: 21 bytes an n-gram, and 17 at the highest order.
        let count = keys.len() * 4 / (3 * N) + 1;
        if count * N >= NO_SLOT as usize {
            return Err(Error::limit("more than three billion n-grams of one order"));
        }
        let empty = Bucket(std::array::from_fn(|lane| if lane < N { EMPTY } else { 0 }));
        let mut buckets = memory::filled(empty, count)?;
        let look_ahead = |buckets: &[Bucket], index: usize| {
            if let Some(key) = keys.get(index + LOOKAHEAD) {
                prefetch(buckets, key.home(count));
                prefetch(buckets, key.home(count) + 1);
            }
        };
        for (index, &key) in keys.iter().enumerate() {
            look_ahead(&buckets, index);
            insert::<N>(&mut buckets, key);
        }
        let mut slots = memory::with_capacity(keys.len())?;
        for (index, (&key, weights)) in keys.iter().zip(weights).enumerate() {
            look_ahead(&buckets, index);
            let (slot, _) = Table { buckets: &buckets, lanes: N }.find::<N>(key, key.home(count));
            if slot == NO_SLOT {
                return Err(Error::limit("too many n-grams have the same hash"));
            }
            let numbers: &mut [f32; 16] = bytemuck::cast_mut(&mut buckets[slot as usize / N].0);
            numbers[2 * N + slot as usize % N] = weights.log10_prob;
            if N == LANES {
                numbers[3 * N + slot as usize % N] = weights.log10_backoff;
            }
            slots.push(slot);
        }
        Ok((buckets, slots))
    }

    /// Leaves the smaller key in each slot and carries the larger one on.
    fn insert<const N: usize>(buckets: &mut [Bucket], key: NgramKey) {
        let mut index = key.home(buckets.len());
        let mut carried = key.0;
        for _ in 0..MAX_PROBES {
            for held in &mut buckets[index].0[..N] {
                (*held, carried) = (carried.min(*held), carried.max(*held));
            }
            if carried == EMPTY {
                return;
            }
            index = next_bucket(index, buckets.len());
        }
    }
}
