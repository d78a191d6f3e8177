//! The distinct words in context of a batch of sentences.
//!
//! A model of order n sees only the last n − 1 words, so sentences that part can meet again. The
//! first node that ends in given n − 1 words is the *state* that stands for all such nodes.

use super::memo::Memo;
use crate::base::mix;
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
    /// A hash of the last n − 1 words: each new word shifts the oldest out.
    context_hash: u64,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    context_words: u32,
    hash_bits_per_word: u32,
    by_previous_and_word: Memo,
    by_context: Memo,
}

impl Graph {
    pub fn reset(&mut self, order: usize) {
        self.context_words = order as u32 - 1;
        self.hash_bits_per_word = u64::BITS.div_ceil(self.context_words.max(1));
        self.nodes.clear();
        self.add(ROOT, WordKey::of_id(BEGIN));
    }

    /// Prepares to share nodes among about this many sentences.
    pub fn reset_sharing(&mut self, sentences: usize) {
        self.by_previous_and_word.reset(sentences * SLOTS_PER_SENTENCE);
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
        self.nodes.push(Node { word, previous, state: id, context_hash: 0 });
        id
    }

    /// The node for `word` after the state `previous`, and the state after it.
    #[inline(always)]
    pub fn find_or_add(&mut self, previous: NodeId, word: WordKey) -> (NodeId, NodeId) {
        let guess = self.by_previous_and_word.guess(word.quick_hash() ^ u64::from(previous));
        let node = &self.nodes[usize::from(*guess)];
        if node.word == word && node.previous == previous {
            return (NodeId::from(*guess), node.state);
        }
        *guess = self.nodes.len() as u16;
        self.add_and_merge(previous, word)
    }

    #[inline(never)]
    fn add_and_merge(&mut self, previous: NodeId, word: WordKey) -> (NodeId, NodeId) {
        let id = self.add(previous, word);
        let mut state = id;
        let older = self.nodes[previous as usize].context_hash;
        let context_hash = older.unbounded_shl(self.hash_bits_per_word) ^ word.hash();
        let guess = self.by_context.guess(mix(0, context_hash));
        if end_alike(&self.nodes, NodeId::from(*guess), id, self.context_words) {
            state = self.nodes[usize::from(*guess)].state;
        }
        *guess = state as u16;
        self.nodes[id as usize] = Node { word, previous, state, context_hash };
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
