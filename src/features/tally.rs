//! The features of a run of candidates, with every group that recurs written down once.
//!
//! A candidate or a group is a stretch of two lists: counted features, and repeats of earlier
//! groups. Weights are integers, so a stretch's total is a difference of running sums, exactly.
//! Hence a score depends neither on the order of features nor on the other candidates.

use std::ops::Range;

use super::{Key, Naming, Sink, Symbol};
use crate::base::{Recent, Table};

/// How many lookups ahead a weight's cache line is asked for.
const PREFETCH_DISTANCE: usize = 16;

/// A place in both lists.
#[derive(Clone, Copy, Default)]
struct Mark {
    counts: u32,
    repeats: u32,
}

#[derive(Default)]
pub(crate) struct Tally<Names: Naming> {
    pub(crate) names: Names,
    counts: Vec<(Names::Feature, i32)>,
    /// Indices into `groups`.
    repeats: Vec<u32>,
    groups: Recent<Range<Mark>, 4096>,
    open: Vec<u32>,
    candidates: Vec<Range<Mark>>,
}

/// Running sums for [`Tally::totals`], kept to save allocating them.
#[derive(Default)]
pub(crate) struct Sums {
    counts: Vec<i128>,
    repeats: Vec<i128>,
}

impl Sums {
    #[inline]
    fn over(&self, stretch: &Range<Mark>) -> i128 {
        let Range { start, end } = stretch;
        self.counts[end.counts as usize] - self.counts[start.counts as usize]
            + (self.repeats[end.repeats as usize] - self.repeats[start.repeats as usize])
    }
}

impl<Names: Naming> Tally<Names> {
    pub(crate) fn clear(&mut self) {
        self.names.clear();
        self.counts.clear();
        self.repeats.clear();
        self.groups.clear();
        self.open.clear();
        self.candidates.clear();
    }

    pub(crate) fn size(&self) -> usize {
        self.counts.len() + self.repeats.len() + self.groups.len()
    }

    #[inline]
    fn mark(&self) -> Mark {
        Mark { counts: self.counts.len() as u32, repeats: self.repeats.len() as u32 }
    }

    /// Gives everything since the last call to one candidate.
    pub(crate) fn end_candidate(&mut self) {
        let start = self.candidates.last().map_or(Mark::default(), |last| last.end);
        self.candidates.push(start..self.mark());
    }

    /// Every feature as it was counted, with its value. One feature may be listed many times.
    pub(crate) fn counts(&self) -> &[(Names::Feature, i32)] {
        &self.counts
    }

    /// The stretches of [`Self::counts`] that make up the `candidate`th of this tally.
    pub(crate) fn stretches(&self, candidate: usize) -> impl Iterator<Item = Range<usize>> {
        let mut pending = vec![&self.candidates[candidate]];
        std::iter::from_fn(move || {
            let Range { start, end } = pending.pop()?;
            let repeats = &self.repeats[start.repeats as usize..end.repeats as usize];
            pending.extend(repeats.iter().map(|&group| &self.groups[group]));
            Some(start.counts as usize..end.counts as usize)
        })
    }

    /// Each candidate's sum of value times weight.
    pub(crate) fn totals<'a>(
        &'a self,
        weights: Table<'_>,
        sums: &'a mut Sums,
    ) -> impl Iterator<Item = i128> + use<'a, Names> {
        let key = |&(feature, _): &(Names::Feature, i32)| -> Key { Names::key(feature) };
        sums.counts.resize(self.counts.len() + 1, 0);
        sums.repeats.resize(self.repeats.len() + 1, 0);
        let mut sum = 0;
        for (index, (count, after)) in self.counts.iter().zip(&mut sums.counts[1..]).enumerate() {
            if let Some(ahead) = self.counts.get(index + PREFETCH_DISTANCE) {
                weights.prefetch(key(ahead).0);
            }
            sum += i128::from(weights.get(key(count).0).cast_signed()) * i128::from(count.1);
            *after = sum;
        }
        sum = 0;
        for (index, &group) in self.repeats.iter().enumerate() {
            sum += sums.over(&self.groups[group]);
            sums.repeats[index + 1] = sum;
        }
        self.candidates.iter().map(|candidate| sums.over(candidate))
    }
}

impl<Names: Naming> Sink for Tally<Names> {
    type Feature = Names::Feature;
    const EMPTY: Self::Feature = Names::EMPTY;

    #[inline]
    fn prepend(&mut self, symbol: Symbol<'_>, rest: Self::Feature) -> Self::Feature {
        self.names.prepend(symbol, rest)
    }

    #[inline]
    fn count(&mut self, feature: Self::Feature, value: i32) {
        self.counts.push((feature, value));
    }

    #[inline(always)]
    fn open(&mut self, identity: u64) -> bool {
        if let Some((known, _)) = self.groups.find(identity) {
            self.repeats.push(known);
            return false;
        }
        self.open.push(self.groups.push(identity, self.mark()..self.mark()));
        true
    }

    #[inline]
    fn close(&mut self) {
        if let Some(group) = self.open.pop() {
            self.groups[group].end = self.mark();
        }
    }
}
