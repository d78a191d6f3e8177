//! One of several inputs that are ranked in one call.

use crate::{Candidate, Forest};

/// A list or a forest, with what applies to it alone.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Input<'a> {
    pub(super) candidates: Candidates<'a>,
    /// As [`Ranker::in_context`](crate::Ranker::in_context), in place of the ranker's own.
    pub context: Option<&'a str>,
    /// As [`Ranker::for_tokenized`](crate::Ranker::for_tokenized).
    pub tokenized: bool,
    /// How much of its ranking is wanted.
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Candidates<'a> {
    List(&'a [Candidate<'a>]),
    /// All the trees of a forest, among which the same one wins as in the forest.
    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only evaluation unpacks"))]
    Unpacked(&'a [Candidate<'a>], &'a Forest),
    Forest(&'a Forest),
}

/// How much of a ranking is wanted. The winner is the same whatever this says.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// How many of the best: a neural model estimates none of them, and a forest gives no more.
    /// By default only the winner is sure to be exact, and a forest gives ten trees.
    pub top: Option<usize>,
    /// Whether a forest gives each string only once, as it always does under a neural model.
    pub distinct_strings: bool,
}

impl<'a> Input<'a> {
    /// The candidates for one input.
    pub fn list(candidates: &'a [Candidate<'a>]) -> Self {
        Self::new(Candidates::List(candidates))
    }

    /// A forest, whose ranking has its best [trees](crate::Ranking::trees).
    pub fn forest(forest: &'a Forest) -> Self {
        Self::new(Candidates::Forest(forest))
    }

    /// The same input, of which the `top` best are wanted.
    #[must_use]
    pub fn top(self, top: usize) -> Self {
        Self { wanted: Wanted { top: Some(top), ..self.wanted }, ..self }
    }

    pub(super) fn new(candidates: Candidates<'a>) -> Self {
        Self { candidates, context: None, tokenized: false, wanted: Wanted::default() }
    }
}
