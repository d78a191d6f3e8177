//! The distinct words in context of a batch of sentences.
//!
//! A model of order n sees only the last n − 1 words, so sentences that part can meet again. The
//! first node that ends in given n − 1 words is the *state* that stands for all such nodes.

use super::memo::Memo;
use crate::lm::vocabulary::{BEGIN, WordKey};

pub(super) type NodeId = u32;
/// The start marker. It is its own predecessor.
pub(super) const ROOT: NodeId = 0;

const SLOTS_PER_SENTENCE: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub word: WordKey,
    /// The state before the word. It always has a lower id, except at the root.
    pub previous: NodeId,
    /// The state after the word.
    state: NodeId,
}

/// Where a path through the graph has come to.
#[derive(Clone, Copy)]
pub(super) struct Place {
    state: NodeId,
    /// A hash of the last n words: each new word shifts the oldest out. Nodes are found by this
    /// rather than by `state`, so that one word's search need not wait for the one before it.
    ngram_hash: u64,
}

impl Place {
    pub const START: Self = Self { state: ROOT, ngram_hash: 0 };
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    context_words: u32,
    /// Multiplying a hash by this power of two shifts it by one word.
    word_shift: u64,
    by_ngram: Memo,
    by_context: Memo,
}

impl Graph {
    pub fn reset(&mut self, order: usize) {
        self.context_words = order as u32 - 1;
        self.word_shift = 1u64.unbounded_shl(u64::BITS.div_ceil(order as u32));
        self.nodes.clear();
        self.add(ROOT, WordKey::of_id(BEGIN));
    }

    /// Prepares to share nodes among about this many sentences.
    pub fn reset_sharing(&mut self, sentences: usize) {
        self.by_ngram.reset(sentences * SLOTS_PER_SENTENCE);
        self.by_context.reset(sentences * SLOTS_PER_SENTENCE);
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Adds a node for `word` after the last one.
    #[inline]
    pub fn append(&mut self, word: WordKey) {
        self.add(self.nodes.len() as NodeId - 1, word);
    }

    /// Shortens a chain of appended nodes to those that a further word depends on.
    pub fn keep_only_context(&mut self) {
        let first_kept = self.nodes.len().saturating_sub(self.context_words as usize).max(1);
        self.nodes.drain(1..first_kept);
        self.nodes[1..].iter_mut().zip(ROOT..).for_each(|(node, before)| node.previous = before);
    }

    #[inline]
    fn add(&mut self, previous: NodeId, word: WordKey) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { word, previous, state: id });
        id
    }

    /// Moves `place` on by `word`, and returns the node for it.
    #[inline(always)]
    pub fn step(&mut self, place: &mut Place, word: WordKey) -> NodeId {
        let previous = place.state;
        place.ngram_hash = place.ngram_hash.wrapping_mul(self.word_shift) ^ word.quick_hash();
        let guess = self.by_ngram.guess(place.ngram_hash);
        let node = &self.nodes[usize::from(*guess)];
        if node.word == word && node.previous == previous {
            place.state = node.state;
            return NodeId::from(*guess);
        }
        *guess = self.nodes.len() as u16;
        let id;
        (id, place.state) = self.add_and_merge(previous, word, place.ngram_hash);
        id
    }

    /// A new node, and the state after it.
    #[inline(never)]
    fn add_and_merge(
        &mut self,
        previous: NodeId,
        word: WordKey,
        ngram_hash: u64,
    ) -> (NodeId, NodeId) {
        let id = self.add(previous, word);
        let mut state = id;
        let guess = self.by_context.guess(ngram_hash.wrapping_mul(self.word_shift));
        if end_alike(&self.nodes, NodeId::from(*guess), id, self.context_words) {
            state = self.nodes[usize::from(*guess)].state;
        }
        *guess = state as u16;
        self.nodes[id as usize].state = state;
        (id, state)
    }
}

fn end_alike(nodes: &[Node], mut one: NodeId, mut other: NodeId, words: u32) -> bool {
    (0..words).all(|_| {
        let pair = (&nodes[one as usize], &nodes[other as usize]);
        (one, other) = (pair.0.previous, pair.1.previous);
        pair.0.word == pair.1.word
    })
}
