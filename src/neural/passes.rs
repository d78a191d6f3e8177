//! Runs pruners on the network, so that their rounds share its passes, in bounded memory.

use std::iter;

use rustc_hash::FxHashMap;

use super::ending;
use super::network::{Network, Node};
use super::prefix_tree::PrefixTree;
use super::pruner::Pruner;
use super::store::Store;
use super::tokenizer::Token;
use super::vocabulary::END;
use crate::Result;
use crate::base::Stop;

/// The most nodes whose keys and values are kept, beside a context and one long sentence.
const MAX_STORED: usize = 2048;

/// A node of one of the pruners' trees: the pruner's index, and the node's.
type TreeNode = (usize, usize);

pub(super) struct Passes<'a> {
    network: &'a Network,
    /// The tokens that [`END`] stands for.
    ends: &'a [Token],
    stop: &'a Stop,
    store: Store,
    /// Where each node is in the store, or will be once `waiting` has been computed.
    places: FxHashMap<TreeNode, usize>,
    waiting: Vec<Waiting>,
}

struct Waiting {
    node: TreeNode,
    token: Token,
    parent: Option<usize>,
    /// Empty for a node that is computed only for the sake of its descendants.
    next: Vec<Token>,
}

impl<'a> Passes<'a> {
    pub(super) fn new(network: &'a Network, ends: &'a [Token], stop: &'a Stop) -> Self {
        let store = network.new_store();
        Self { network, ends, stop, store, places: FxHashMap::default(), waiting: Vec::new() }
    }

    /// Takes every pruner to its end. As many run together as the store is sure to hold.
    pub(super) fn run(&mut self, mut pruners: &mut [&mut Pruner<'_>]) -> Result<()> {
        while !pruners.is_empty() {
            let totals = pruners.iter().scan(0, |total, pruner| {
                *total += pruner.tree.nodes.len();
                Some(*total)
            });
            let count = totals.take_while(|&total| total <= MAX_STORED).count().max(1);
            let (group, rest) = pruners.split_at_mut(count);
            self.run_together(group)?;
            self.forget_all_but(0);
            pruners = rest;
        }
        Ok(())
    }

    fn run_together(&mut self, group: &mut [&mut Pruner<'_>]) -> Result<()> {
        // Only a pruner that is alone can fill the store, and its opening comes first there.
        let opening_len = group[0].tree.opening_len;
        let capacity = opening_len + group[0].tree.longest_sentence() + MAX_STORED;
        while !group.iter().all(|pruner| pruner.is_over()) {
            for pruner in 0..group.len() {
                for node in group[pruner].next_round()? {
                    if self.places.len() >= capacity {
                        self.compute(group)?;
                        self.forget_all_but(opening_len);
                    }
                    self.ask_for_children(&group[pruner].tree, (pruner, node));
                }
            }
            self.compute(group)?;
            group.iter_mut().try_for_each(|pruner| pruner.end_round())?;
        }
        Ok(())
    }

    /// Lets the node wait for the next pass, after those of its ancestors that the store lacks.
    fn ask_for_children(&mut self, tree: &PrefixTree, (pruner, asked): TreeNode) {
        let ancestry = iter::successors(Some(asked), |&node| tree.nodes[node].parent);
        let missing = ancestry.take_while(|&node| !self.places.contains_key(&(pruner, node)));
        for node in Vec::from_iter(missing).into_iter().rev() {
            let prefix = &tree.nodes[node];
            let mut next = Vec::new();
            for child in tree.children(node).filter(|_| node == asked) {
                match tree.nodes[child].token {
                    END => next.extend(self.ends),
                    token => next.push(token),
                }
            }
            let parent = prefix.parent.map(|parent| self.places[&(pruner, parent)]);
            self.places.insert((pruner, node), self.store.len() + self.waiting.len());
            self.waiting.push(Waiting { node: (pruner, node), token: prefix.token, parent, next });
        }
    }

    /// Computes the waiting nodes, and writes their children's probabilities into the trees.
    fn compute(&mut self, group: &mut [&mut Pruner<'_>]) -> Result<()> {
        let waiting = self.waiting.iter();
        let nodes = waiting.map(|it| Node { token: it.token, parent: it.parent, next: &it.next });
        let ln_probs = self.network.extend(&mut self.store, &Vec::from_iter(nodes), self.stop)?;
        let mut ln_probs = ln_probs.into_iter();
        for waiting in self.waiting.drain(..).filter(|waiting| !waiting.next.is_empty()) {
            let (pruner, node) = waiting.node;
            let tree = &mut group[pruner].tree;
            for child in Vec::from_iter(tree.children(node)) {
                tree.nodes[child].ln_prob = match tree.nodes[child].token {
                    END => Some(ending::ln_prob(ln_probs.by_ref().take(self.ends.len()))),
                    _ => ln_probs.next(),
                };
            }
        }
        Ok(())
    }

    fn forget_all_but(&mut self, first_nodes: usize) {
        self.store.truncate(first_nodes);
        self.places.retain(|_, place| *place < first_nodes);
    }
}
