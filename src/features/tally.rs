//! The features of a run of candidates, with every block that recurs written down once.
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

use std::ops::Range;

use super::identity::TemplateId;
use super::key::Key;
use super::names::NameStore;
use super::sink::{Sink, Suffix};
use crate::base::{Recent, Symbol, Table};

/// How many lookups ahead a weight's cache line is asked for.
const PREFETCH_DISTANCE: usize = 16;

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

/// The running sums of a tally's two lists under some weights.
#[derive(Default)]
pub(crate) struct Sums {
    counts: Vec<i128>,
    repeats: Vec<i128>,
}

impl Sums {
    #[inline]
    fn over(&self, range: &Range<Mark>) -> i128 {
        let Range { start, end } = range;
        self.counts[end.counts as usize] - self.counts[start.counts as usize]
            + (self.repeats[end.repeats as usize] - self.repeats[start.repeats as usize])
    }
}

/// How many features were looked up, and how many of them had a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KnownFeatures {
    pub(crate) known: usize,
    pub(crate) all: usize,
}

impl std::ops::AddAssign for KnownFeatures {
    fn add_assign(&mut self, other: Self) {
        self.known += other.known;
        self.all += other.all;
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

    #[inline]
    fn mark(&self) -> Mark {
        Mark { counts: self.counts.len() as u32, repeats: self.repeats.len() as u32 }
    }

    /// Gives everything since the last call to one candidate.
    pub(crate) fn end_candidate(&mut self) {
        let start = self.candidates.last().map_or(Mark::default(), |last| last.end);
        self.candidates.push(start..self.mark());
    }

    /// Looks every feature up, and leaves in `sums` what [`Self::total`] needs.
    pub(crate) fn weigh(&self, weights: Table<'_>, sums: &mut Sums) -> KnownFeatures {
        sums.counts.resize(self.counts.len() + 1, 0);
        sums.repeats.resize(self.repeats.len() + 1, 0);
        let (mut sum, mut known) = (0, 0);
        let counts_and_sums = self.counts.iter().zip(&mut sums.counts[1..]);
        for (index, (&(key, value), sum_after)) in counts_and_sums.enumerate() {
            if let Some((ahead, _)) = self.counts.get(index + PREFETCH_DISTANCE) {
                weights.prefetch(ahead.0);
            }
            let weight = weights.get(key.0).cast_signed();
            known += usize::from(weight != 0);
            sum += i128::from(weight) * i128::from(value);
            *sum_after = sum;
        }
        sum = 0;
        for (index, &block) in self.repeats.iter().enumerate() {
            sum += sums.over(&self.blocks[block]);
            sums.repeats[index + 1] = sum;
        }
        KnownFeatures { known, all: self.counts.len() }
    }

    /// The sum of value times weight for the `candidate`th of this tally.
    #[inline]
    pub(crate) fn total(&self, candidate: usize, sums: &Sums) -> i128 {
        sums.over(&self.candidates[candidate])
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
