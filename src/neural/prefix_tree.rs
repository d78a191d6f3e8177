//! Sentences merged by their common prefixes, so that each prefix is computed once.

use std::iter::successors;

use super::sequences::Sequences;
use super::tokenizer::Token;
use crate::Result;
use crate::base::{Stop, memory};

/// The most that a token takes here and in a pruner.
const BYTES_PER_TOKEN: usize = 256;

/// A prefix. A list's nodes are numbered depth first, so neighbours share most of their ancestors.
pub(super) struct Prefix {
    /// Its last token.
    pub(super) token: Token,
    pub(super) parent: Option<usize>,
    /// `None` within the opening, whose probability is of no interest.
    last_child: Option<usize>,
    earlier_sibling: Option<usize>,
    /// Of `token`, once the parent has been computed.
    pub(super) ln_prob: Option<f64>,
}

impl Prefix {
    fn new(token: Token, parent: Option<usize>) -> Self {
        Self { token, parent, last_child: None, earlier_sibling: None, ln_prob: None }
    }
}

pub(super) struct PrefixTree {
    /// Those of the opening come first.
    pub(super) nodes: Vec<Prefix>,
    pub(super) opening_len: usize,
    /// The node of each token, for each sentence in sorted order.
    paths: Sequences<usize>,
    /// Where each sentence is in `paths`.
    places: Vec<usize>,
}

impl PrefixTree {
    /// Every sentence follows `opening`, which is not empty.
    pub(super) fn new(
        opening: &[Token],
        sentences: &Sequences<Token>,
        stop: &Stop,
    ) -> Result<Self> {
        memory::check_available(sentences.total_len().saturating_mul(BYTES_PER_TOKEN))?;
        let in_opening = |(place, &token): (usize, _)| Prefix::new(token, place.checked_sub(1));
        let mut tree = Self {
            nodes: opening.iter().enumerate().map(in_opening).collect(),
            opening_len: opening.len(),
            paths: Sequences::default(),
            places: vec![0; sentences.len()],
        };

        let mut sorted: Vec<usize> = (0..sentences.len()).collect();
        stop.sort_by(&mut sorted, &|&one, &other| sentences[one].cmp(&sentences[other]))?;
        let mut path = Vec::new();
        for (place, sentence) in sorted.into_iter().enumerate() {
            stop.check_at(place)?;
            let mut node = opening.len() - 1;
            path.clear();
            for &token in &sentences[sentence] {
                // In sorted order, only the newest child can have this token.
                let newest =
                    tree.nodes[node].last_child.filter(|&it| tree.nodes[it].token == token);
                node = newest.unwrap_or_else(|| tree.add_child(node, token));
                path.push(node);
            }
            tree.paths.push(&path)?;
            tree.places[sentence] = place;
        }
        Ok(tree)
    }

    /// Adds the nodes that `tokens` lack after the opening, and returns that of the last.
    pub(super) fn add(&mut self, tokens: &[Token]) -> Result<usize> {
        memory::reserve(&mut self.nodes, tokens.len())?;
        let mut node = self.opening_len - 1;
        for &token in tokens {
            let known = self.children(node).find(|&child| self.nodes[child].token == token);
            node = known.unwrap_or_else(|| self.add_child(node, token));
        }
        Ok(node)
    }

    fn add_child(&mut self, parent: usize, token: Token) -> usize {
        let child = self.nodes.len();
        let earlier_sibling = self.nodes[parent].last_child.replace(child);
        self.nodes.push(Prefix { earlier_sibling, ..Prefix::new(token, Some(parent)) });
        child
    }

    /// A node, its parent, and so on.
    pub(super) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Of all the tokens after the opening, once they are computed.
    pub(super) fn ln_prob_up_to(&self, node: usize) -> f64 {
        self.ancestry(node).filter_map(|node| self.nodes[node].ln_prob).sum()
    }

    pub(super) fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(self.nodes[node].last_child, |&child| self.nodes[child].earlier_sibling)
    }

    pub(super) fn longest_sentence(&self) -> usize {
        self.paths.iter().map(<[usize]>::len).max().unwrap_or(0)
    }

    /// The nodes that must still be computed for the first `tokens` tokens of `sentence`.
    pub(super) fn needed_for(&self, sentence: usize, tokens: usize) -> impl Iterator<Item = usize> {
        let path = self.path(sentence).iter().take(tokens).map(|&node| &self.nodes[node]);
        path.filter(|node| node.ln_prob.is_none()).filter_map(|node| node.parent)
    }

    /// The ln P of each token of `sentence`, as far as they are known.
    pub(super) fn ln_probs(&self, sentence: usize) -> impl Iterator<Item = f64> {
        self.path(sentence).iter().map_while(|&node| self.nodes[node].ln_prob)
    }

    /// How many tokens two sentences share at the start.
    pub(super) fn shared_start(&self, one: usize, other: usize) -> usize {
        self.path(one).iter().zip(self.path(other)).take_while(|(one, other)| one == other).count()
    }

    fn path(&self, sentence: usize) -> &[usize] {
        &self.paths[self.places[sentence]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_prefix_has_one_node_and_a_last_token_needs_no_computing() {
        let mut sentences = Sequences::default();
        for tokens in [&[1, 4, 5][..], &[], &[1, 2, 3], &[6], &[1, 2]] {
            sentences.push(tokens).unwrap();
        }
        let tree = PrefixTree::new(&[9, 0], &sentences, &Stop::default()).unwrap();
        assert_eq!(
            Vec::from_iter(tree.nodes.iter().map(|node| node.token)),
            [9, 0, 1, 2, 3, 4, 5, 6]
        );
        let paths = Vec::from_iter((0..5).map(|sentence| tree.path(sentence)));
        assert_eq!(paths, [&[2, 5, 6][..], &[], &[2, 3, 4], &[7], &[2, 3]]);
        assert_eq!(Vec::from_iter(tree.needed_for(0, usize::MAX)), [1, 2, 5]);
    }
}
