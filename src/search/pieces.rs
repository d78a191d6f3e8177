//! Scores a string phrase by phrase, with any scorer that sees only so far across a boundary.
//!
//! Let S be the score of a text as a whole sentence. S(ab) − S(a) − S(b) has only the features
//! that the boundary changes, so it stays the same if a is cut to its tail and b to its head.
//! Sentence markers cancel, and the scorer needs no state of its own.

use std::ops::{Add, Range, Sub};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use crate::base::{hash_text, mix};
use crate::data::forest::{Joints, TextSpan};
use crate::tree::templates::Position;
use crate::words::reach::End;
use crate::{Forest, Result};

/// Storing, cutting and scoring this much text is one step.
const BYTES_PER_STEP: usize = 16;

/// A score, and the number of words that it may be divided by.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub(super) score: f64,
    pub(super) words: i32,
}

impl Add for Measure {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { score: self.score + other.score, words: self.words + other.words }
    }
}

impl Sub for Measure {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { score: self.score - other.score, words: self.words - other.words }
    }
}

pub(super) trait PieceScorer {
    fn measure(&mut self, sentence: &str) -> Result<Measure>;

    /// Appends all that the scorer sees of `text` from beyond one `end`. Returns whether that
    /// leaves the other end out.
    fn push_seen(&mut self, text: &str, end: End, out: &mut String) -> bool;
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PieceId(u32);

/// What the scorer sees of a phrase. An end that nothing can touch keeps the default.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Ends {
    head: PieceId,
    tail: PieceId,
    /// A phrase that is seen whole is left for a longer one to score.
    is_scored: bool,
}

struct Piece {
    text: Range<usize>,
    joints: Joints,
    /// Whether the phrase that it stands for goes on beyond it.
    is_cut: bool,
    /// By [`End`]. These and the measure are worked out when they are first needed.
    ends: [Option<PieceId>; 2],
    measure: Option<Measure>,
}

pub(super) struct Pieces<Scorer> {
    scorer: Scorer,
    texts: String,
    all: Vec<Piece>,
    by_hash: FxHashMap<u64, PieceId>,
    joined: FxHashMap<(PieceId, PieceId), PieceId>,
    draft: String,
}

impl<Scorer: PieceScorer> Pieces<Scorer> {
    pub(super) fn new(scorer: Scorer, forest: &Forest) -> Self {
        let usual = 2 * forest.nodes().len();
        Self {
            scorer,
            texts: String::with_capacity(usual * BYTES_PER_STEP),
            all: Vec::with_capacity(usual),
            by_hash: FxHashMap::with_capacity_and_hasher(usual, FxBuildHasher),
            joined: FxHashMap::with_capacity_and_hasher(usual, FxBuildHasher),
            draft: String::new(),
        }
    }

    pub(super) fn word(
        &mut self,
        word: TextSpan<'_>,
        position: Position,
        budget: &mut Budget,
    ) -> Result<(Ends, Measure)> {
        self.draft.clear();
        self.draft.push_str(word.text);
        let piece = self.keep_draft(word.joints, false, budget)?;
        self.unscored(piece, position, budget)
    }

    /// The ends of two phrases together, which stand at `position`, and what joining them adds.
    pub(super) fn join(
        &mut self,
        left: Ends,
        right: Ends,
        position: Position,
        budget: &mut Budget,
    ) -> Result<(Ends, Measure)> {
        let seam = self.joined(left.tail, right.head, budget)?;
        if !left.is_scored && !right.is_scored {
            return self.unscored(seam, position, budget);
        }
        let mut added = self.measure(seam)?;
        if left.is_scored {
            added = added - self.measure(left.tail)?;
        }
        if right.is_scored {
            added = added - self.measure(right.head)?;
        }
        let mut ends = Ends { head: left.head, tail: right.tail, is_scored: true };
        if !position.is_first && !self.piece(left.head).is_cut {
            let both = self.joined(left.head, right.head, budget)?;
            ends.head = self.end_of(both, End::Head, budget)?;
        }
        if !position.is_last && !self.piece(right.tail).is_cut {
            let both = self.joined(left.tail, right.tail, budget)?;
            ends.tail = self.end_of(both, End::Tail, budget)?;
        }
        Ok((ends, added))
    }

    /// The ends of a `whole` phrase of which nothing is scored yet, and its score if that is due.
    fn unscored(
        &mut self,
        whole: PieceId,
        position: Position,
        budget: &mut Budget,
    ) -> Result<(Ends, Measure)> {
        let mut ends = Ends { is_scored: position.is_first && position.is_last, ..Ends::default() };
        if !position.is_first {
            ends.head = self.end_of(whole, End::Head, budget)?;
            ends.is_scored |= ends.head != whole;
        }
        if !position.is_last {
            ends.tail = self.end_of(whole, End::Tail, budget)?;
            ends.is_scored |= ends.tail != whole;
        }
        Ok((ends, if ends.is_scored { self.measure(whole)? } else { Measure::default() }))
    }

    fn piece(&self, id: PieceId) -> &Piece {
        &self.all[id.0 as usize]
    }

    #[inline]
    fn measure(&mut self, id: PieceId) -> Result<Measure> {
        let piece = &mut self.all[id.0 as usize];
        match piece.measure {
            Some(known) => Ok(known),
            None => {
                Ok(*piece.measure.insert(self.scorer.measure(&self.texts[piece.text.clone()])?))
            }
        }
    }

    fn joined(&mut self, left: PieceId, right: PieceId, budget: &mut Budget) -> Result<PieceId> {
        if let Some(&known) = self.joined.get(&(left, right)) {
            return Ok(known);
        }
        self.draft.clear();
        let (mut joints, mut is_cut) = (Joints::default(), false);
        for piece in [left, right].map(|id| &self.all[id.0 as usize]) {
            let spelt = TextSpan { text: &self.texts[piece.text.clone()], joints: piece.joints };
            spelt.append_to(&mut self.draft, &mut joints);
            is_cut |= piece.is_cut;
        }
        let both = self.keep_draft(joints, is_cut, budget)?;
        self.joined.insert((left, right), both);
        Ok(both)
    }

    fn end_of(&mut self, id: PieceId, end: End, budget: &mut Budget) -> Result<PieceId> {
        let piece = &self.all[id.0 as usize];
        if let Some(known) = piece.ends[end as usize] {
            return Ok(known);
        }
        self.draft.clear();
        let is_shorter =
            self.scorer.push_seen(&self.texts[piece.text.clone()], end, &mut self.draft);
        let is_cut = is_shorter || piece.is_cut;
        let joints = match end {
            End::Head if is_cut => Joints { after: false, ..piece.joints },
            End::Tail if is_cut => Joints { before: false, ..piece.joints },
            _ => piece.joints,
        };
        let is_unchanged = !is_cut && self.draft == self.texts[piece.text.clone()];
        let seen = if is_unchanged { id } else { self.keep_draft(joints, is_cut, budget)? };
        self.all[id.0 as usize].ends[end as usize] = Some(seen);
        Ok(seen)
    }

    fn keep_draft(&mut self, joints: Joints, is_cut: bool, budget: &mut Budget) -> Result<PieceId> {
        budget.spend(1 + self.draft.len() / BYTES_PER_STEP)?;
        let flags = [joints.before, joints.after, is_cut].map(u64::from);
        let hash = flags.into_iter().fold(hash_text(self.draft.as_bytes()), mix);
        Ok(*self.by_hash.entry(hash).or_insert_with(|| {
            let text = self.texts.len()..self.texts.len() + self.draft.len();
            self.texts.push_str(&self.draft);
            self.all.push(Piece { text, joints, is_cut, ends: [None; 2], measure: None });
            PieceId(self.all.len() as u32 - 1)
        }))
    }
}
