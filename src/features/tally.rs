//! The features of a chunk of candidates, with every block that recurs written down once.
//!
//! A tally has two lists: counted features, and repeats of earlier blocks. A candidate or a block
//! is a range of both. Say that two candidates share the subtree NP, whose features are a and b:
//!
//! ```text
//! candidate 0:  count s, open NP, count a, count b, close
//! candidate 1:  count t, open NP (known, so skipped)
//!
//! counts    s a b t        block NP      counts 1..3, repeats 0..0
//! repeats   NP             candidate 0   counts 0..3, repeats 0..0
//!                          candidate 1   counts 3..4, repeats 0..1
//! ```
//!
//! With the weights s = 5, a = 1, b = 2 and t = 7, the running sums of the counts are 0 5 6 8 15.
//! NP is worth 8 − 5 = 3, so those of the repeats are 0 3. Candidate 0 scores 8 − 0, and
//! candidate 1 scores (15 − 8) + (3 − 0). Weights are integers, so these differences are exact,
//! and a score depends neither on the order of features nor on the other candidates.

use std::ops::{Add, AddAssign, Range, Sub};

use super::identity::TemplateId;
use super::key::Key;
use super::names::NameStore;
use super::sink::{Sink, Suffix};
use crate::base::{Recent, Symbol, Table};

/// How many lookups ahead a weight's memory is asked for.
const PREFETCH_DISTANCE: usize = 32;

/// A place in both lists.
#[derive(Clone, Copy, Default)]
struct Mark {
    counts: u32,
    repeats: u32,
}

/// Scoring needs only the features' keys. With `NAMES` it keeps their names and templates too.
#[derive(Default)]
pub(crate) struct Tally<const NAMES: bool> {
    counts: Vec<(Key, i32)>,
    /// Indices into `blocks`.
    repeats: Vec<u32>,
    blocks: Recent<Range<Mark>, 4096>,
    open_blocks: Vec<u32>,
    candidates: Vec<Range<Mark>>,
    /// With `NAMES`, the name and the template of each of `counts`.
    descriptions: Vec<(u32, TemplateId)>,
    names: NameStore,
    template: TemplateId,
}

/// A tally with or without names.
pub(crate) enum AnyTally<'a> {
    Keys(&'a mut Tally<false>),
    Names(&'a mut Tally<true>),
}

impl<'a> From<&'a mut Tally<false>> for AnyTally<'a> {
    fn from(tally: &'a mut Tally<false>) -> Self {
        Self::Keys(tally)
    }
}

impl<'a> From<&'a mut Tally<true>> for AnyTally<'a> {
    fn from(tally: &'a mut Tally<true>) -> Self {
        Self::Names(tally)
    }
}

/// The running sums of some value over a tally's two lists, from the sum of nothing on.
#[derive(Default)]
struct RunningSums<Value> {
    counts: Vec<Value>,
    repeats: Vec<Value>,
}

impl<Value: Copy + Default + Add<Output = Value> + Sub<Output = Value>> RunningSums<Value> {
    fn restart(&mut self) {
        for sums in [&mut self.counts, &mut self.repeats] {
            sums.clear();
            sums.push(Value::default());
        }
    }

    /// How many of the tally's counts are summed.
    fn summed_counts(&self) -> usize {
        self.counts.len() - 1
    }

    /// Catches up with `tally`. `values` has one for each count that is not summed yet.
    #[inline]
    fn extend<const NAMES: bool>(
        &mut self,
        tally: &Tally<NAMES>,
        values: impl Iterator<Item = Value>,
    ) {
        let mut sum = self.counts[self.summed_counts()];
        self.counts.extend(values.map(move |value| {
            sum = sum + value;
            sum
        }));
        let summed_repeats = self.repeats.len() - 1;
        let mut sum = self.repeats[summed_repeats];
        for &block in &tally.repeats[summed_repeats..] {
            sum = sum + self.over(&tally.blocks[block]);
            self.repeats.push(sum);
        }
    }

    #[inline]
    fn over(&self, range: &Range<Mark>) -> Value {
        let Range { start, end } = range;
        self.counts[end.counts as usize] - self.counts[start.counts as usize]
            + (self.repeats[end.repeats as usize] - self.repeats[start.repeats as usize])
    }
}

/// What some weights make of a tally, as far as it has been weighed.
#[derive(Default)]
pub(crate) struct Sums {
    weights: RunningSums<i128>,
    /// Only for [`Tally::known_features`].
    known: RunningSums<KnownFeatures>,
}

impl Sums {
    /// Starts on a new tally, or on one that has been cleared.
    pub(crate) fn restart(&mut self) {
        self.weights.restart();
        self.known.restart();
    }
}

/// How many features were looked up, and how many of them had a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KnownFeatures {
    pub(crate) known: usize,
    pub(crate) all: usize,
}

impl Add for KnownFeatures {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { known: self.known + other.known, all: self.all + other.all }
    }
}

impl Sub for KnownFeatures {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { known: self.known - other.known, all: self.all - other.all }
    }
}

impl AddAssign for KnownFeatures {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const NAMES: bool> Tally<NAMES> {
    pub(crate) fn clear(&mut self) {
        self.counts.clear();
        self.repeats.clear();
        self.blocks.clear();
        self.open_blocks.clear();
        self.candidates.clear();
        if NAMES {
            self.descriptions.clear();
            self.names.clear();
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.counts.len() + self.repeats.len() + self.blocks.len() + self.candidates.len()
    }

    pub(crate) fn candidate_count(&self) -> usize {
        self.candidates.len()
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

    /// Looks up the features that are new to `sums`, and leaves there what [`Self::total`] needs.
    /// Returns how many of those have a weight.
    pub(crate) fn weigh(&self, weights: Table<'_>, sums: &mut Sums) -> KnownFeatures {
        let new = &self.counts[sums.weights.summed_counts()..];
        for (key, _) in new.iter().take(PREFETCH_DISTANCE) {
            weights.prefetch(key.0);
        }
        let mut known = 0;
        let products = new.iter().enumerate().map(|(index, &(key, value))| {
            if let Some((ahead, _)) = new.get(index + PREFETCH_DISTANCE) {
                weights.prefetch(ahead.0);
            }
            let weight = weights.get(key.0).cast_signed();
            known += usize::from(weight != 0);
            i128::from(weight) * i128::from(value)
        });
        sums.weights.extend(self, products);
        KnownFeatures { known, all: new.len() }
    }

    /// The sum of value times weight for the `candidate`th of this tally.
    #[inline]
    pub(crate) fn total(&self, candidate: usize, sums: &Sums) -> i128 {
        sums.weights.over(&self.candidates[candidate])
    }

    /// How many features the `candidate`th has, also in the blocks that it repeats, and how many
    /// of them have a weight.
    pub(crate) fn known_features(
        &self,
        candidate: usize,
        weights: Table<'_>,
        sums: &mut Sums,
    ) -> KnownFeatures {
        let new = self.counts[sums.known.summed_counts()..].iter();
        let is_known = new.map(|(key, _)| weights.get(key.0) != 0);
        sums.known.extend(self, is_known.map(|is| KnownFeatures { known: is.into(), all: 1 }));
        sums.known.over(&self.candidates[candidate])
    }
}

impl Tally<true> {
    /// Every feature as it was counted, with its value. One feature may be listed many times.
    pub(crate) fn counts(&self) -> &[(Key, i32)] {
        &self.counts
    }

    /// The ranges of [`Self::counts`] that make up the `candidate`th of this tally.
    pub(crate) fn ranges(&self, candidate: usize) -> impl Iterator<Item = Range<usize>> {
        let mut pending = vec![&self.candidates[candidate]];
        std::iter::from_fn(move || {
            let Range { start, end } = pending.pop()?;
            let repeats = &self.repeats[start.repeats as usize..end.repeats as usize];
            pending.extend(repeats.iter().map(|&block| &self.blocks[block]));
            Some(start.counts as usize..end.counts as usize)
        })
    }

    /// Appends the name of the `index`th of [`Self::counts`].
    pub(crate) fn spell(&self, index: usize, out: &mut String) {
        let (name, _) = self.descriptions[index];
        self.names.spell(name, out);
    }

    /// The template of the `index`th of [`Self::counts`].
    #[cfg(feature = "train")]
    pub(crate) fn template(&self, index: usize) -> TemplateId {
        let (_, template) = self.descriptions[index];
        template
    }

    #[cfg(feature = "train")]
    pub(crate) fn longest_symbol(&self) -> &str {
        self.names.longest_symbol()
    }
}

impl<const NAMES: bool> Sink for Tally<NAMES> {
    #[inline(always)]
    fn set_template(&mut self, template: TemplateId) {
        if NAMES {
            self.template = template;
        }
    }

    #[inline(always)]
    fn prepend(&mut self, symbol: Symbol<'_>, rest: Suffix) -> Suffix {
        let name = if NAMES { self.names.prepend(symbol, rest.name) } else { rest.name };
        Suffix { key: rest.key.prepend(symbol), name }
    }

    #[inline(always)]
    fn count(&mut self, feature: Suffix, value: i32) {
        self.counts.push((feature.key, value));
        if NAMES {
            self.descriptions.push((feature.name, self.template));
        }
    }

    #[inline(always)]
    fn open(&mut self, identity: u64) -> bool {
        if let Some((known, _)) = self.blocks.find(identity) {
            self.repeats.push(known);
            return false;
        }
        self.open_blocks.push(self.blocks.push(identity, self.mark()..self.mark()));
        true
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some(block) = self.open_blocks.pop() {
            self.blocks[block].end = self.mark();
        }
    }
}
