//! The distinct words in context of a batch of sentences.
//!
//! A model of order n sees only the last n − 1 words, so sentences that part can meet again. The
//! first node that ends in given n − 1 words is the *state* that stands for all such nodes.

use super::memo::Memo;
use crate::lm::vocabulary::{BEGIN, WordKey};

pub(super) type NodeId = u32;
/// The start marker. It is its own predecessor.
pub(super) const ROOT: NodeId = 0;

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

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

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A new node for `word` after the state `previous`, and the state after it.
    #[inline]
    pub fn add(&mut self, previous: NodeId, word: WordKey) -> (NodeId, NodeId) {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { word, previous, state: id, context_hash: 0 });
        (id, id)
    }

    /// As [`Self::add`], but reuses a node or a state that is there already.
    #[inline]
    pub fn find_or_add(&mut self, previous: NodeId, word: WordKey) -> (NodeId, NodeId) {
        let hash = word.hash().wrapping_add(u64::from(previous).wrapping_mul(SPREAD));
        let guess = self.by_previous_and_word.guess(hash);
        match self.nodes.get(*guess as usize) {
            Some(node) if node.previous == previous && node.word == word => (*guess, node.state),
            _ => {
                *guess = self.nodes.len() as NodeId;
                self.add_and_merge(previous, word)
            }
        }
    }

    fn add_and_merge(&mut self, previous: NodeId, word: WordKey) -> (NodeId, NodeId) {
        let (id, mut state) = self.add(previous, word);
        let older = self.nodes[previous as usize].context_hash;
        let context_hash = older.unbounded_shl(self.hash_bits_per_word) ^ word.hash();
        let guess = self.by_context.guess(context_hash.wrapping_mul(SPREAD));
        if *guess < id && end_alike(&self.nodes, *guess, id, self.context_words) {
            state = self.nodes[*guess as usize].state;
        }
        *guess = state;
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
