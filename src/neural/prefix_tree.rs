//! Sentences merged by their common prefixes, so that each prefix is computed once.

use super::vocabulary::Token;

/// Enough columns to pay for reading the weights, and few enough to stay in the cache.
const NODES_PER_PASS: usize = 256;

/// A prefix that some sentence continues. A whole sentence predicts nothing, so it needs no node.
pub(super) struct Node {
    /// The prefix's last token.
    pub(super) token: Token,
    pub(super) position: usize,
    /// The first sentence with this prefix.
    sentence: usize,
}

pub(super) struct Sentence<'a> {
    pub(super) tokens: &'a [Token],
    /// The node of each token but the last.
    pub(super) path: Vec<usize>,
}

pub(super) struct PrefixTree<'a> {
    pub(super) nodes: Vec<Node>,
    pub(super) sentences: Vec<Sentence<'a>>,
}

impl<'a> PrefixTree<'a> {
    /// The tree of as many of the `sorted` sentences as suit one pass, and at least one.
    /// No sentence is empty.
    pub(super) fn of_first(sorted: &[&'a [Token]]) -> Self {
        let mut tree = Self { nodes: Vec::new(), sentences: Vec::new() };
        for &tokens in sorted {
            let read = &tokens[..tokens.len() - 1];
            let mut path = tree.shared_path(read);
            let sentence = tree.sentences.len();
            if sentence > 0 && tree.nodes.len() + read.len() - path.len() > NODES_PER_PASS {
                break;
            }
            for (position, &token) in read.iter().enumerate().skip(path.len()) {
                path.push(tree.nodes.len());
                tree.nodes.push(Node { token, position, sentence });
            }
            tree.sentences.push(Sentence { tokens, path });
        }
        tree
    }

    /// In sorted order, no earlier sentence shares more than the last one does.
    fn shared_path(&self, tokens: &[Token]) -> Vec<usize> {
        let last = self.sentences.last().map_or(&[][..], |sentence| &sentence.path);
        let pairs = last.iter().zip(tokens);
        let shared = pairs.take_while(|&(&node, &token)| self.nodes[node].token == token);
        shared.map(|(&node, _)| node).collect()
    }

    /// The nodes that `node` attends to, from the root to itself: its row of the tree's mask.
    pub(super) fn visible_from(&self, node: &Node) -> &[usize] {
        &self.sentences[node.sentence].path[..=node.position]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_prefix_has_one_node_and_a_last_token_has_none() {
        let tree = PrefixTree::of_first(&[&[0], &[0, 1, 2], &[0, 1, 2, 3], &[0, 1, 4, 5], &[0, 6]]);
        let tokens: Vec<Token> = tree.nodes.iter().map(|node| node.token).collect();
        assert_eq!(tokens, [0, 1, 2, 4]);
        assert_eq!(tree.visible_from(&tree.nodes[3]), [0, 1, 3]);
    }

    #[test]
    fn a_pass_is_bounded_unless_one_sentence_is_longer() {
        let (long, short) = ([0; 2 * NODES_PER_PASS], [1, 2]);
        assert_eq!(PrefixTree::of_first(&[&long, &short]).sentences.len(), 1);
    }
}
