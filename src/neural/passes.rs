//! Computes trees of prefixes on the network, so that they share its passes, in bounded memory.

use std::collections::BTreeSet;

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

/// A search forgets nodes only once it has this many for each that it would have to compute again.
const STORED_PER_TOKEN: usize = 4;

/// A node of one of the trees: the tree's index, and the node's.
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

    /// Computes the tree's nodes from `first` on, which lie up to `depth` tokens after its opening.
    pub(super) fn compute_from(
        &mut self,
        tree: &mut PrefixTree,
        first: usize,
        depth: usize,
    ) -> Result<()> {
        let capacity = tree.opening_len + STORED_PER_TOKEN * depth + MAX_STORED;
        for parent in BTreeSet::from_iter(tree.nodes[first..].iter().filter_map(|it| it.parent)) {
            if self.store.len() + self.waiting.len() >= capacity {
                self.compute(&mut [tree])?;
                self.forget_all_but(tree.opening_len);
            }
            // A node that has new children must predict again.
            self.places.remove(&(0, parent));
            self.ask_for_children(tree, (0, parent));
        }
        self.compute(&mut [tree])
    }

    fn run_together(&mut self, group: &mut [&mut Pruner<'_>]) -> Result<()> {
        // Only a pruner that is alone can fill the store, and its opening comes first there.
        let opening_len = group[0].tree.opening_len;
        let capacity = opening_len + group[0].tree.longest_sentence() + MAX_STORED;
        while !group.iter().all(|pruner| pruner.is_over()) {
            for pruner in 0..group.len() {
                for node in group[pruner].next_round()? {
                    if self.places.len() >= capacity {
                        self.compute(&mut trees_of(group))?;
                        self.forget_all_but(opening_len);
                    }
                    self.ask_for_children(&group[pruner].tree, (pruner, node));
                }
            }
            self.compute(&mut trees_of(group))?;
            group.iter_mut().try_for_each(|pruner| pruner.end_round())?;
        }
        Ok(())
    }

    /// Lets the node wait for the next pass, after those of its ancestors that the store lacks.
    fn ask_for_children(&mut self, tree: &PrefixTree, (index, asked): TreeNode) {
        let missing =
            tree.ancestry(asked).take_while(|&node| !self.places.contains_key(&(index, node)));
        for node in Vec::from_iter(missing).into_iter().rev() {
            let prefix = &tree.nodes[node];
            let mut next = Vec::new();
            for child in tree.children(node).filter(|_| node == asked) {
                match tree.nodes[child].token {
                    END => next.extend(self.ends),
                    token => next.push(token),
                }
            }
            let parent = prefix.parent.map(|parent| self.places[&(index, parent)]);
            self.places.insert((index, node), self.store.len() + self.waiting.len());
            self.waiting.push(Waiting { node: (index, node), token: prefix.token, parent, next });
        }
    }

    /// Computes the waiting nodes, and writes their children's probabilities into the trees.
    fn compute(&mut self, trees: &mut [&mut PrefixTree]) -> Result<()> {
        let waiting = self.waiting.iter();
        let nodes = waiting.map(|it| Node { token: it.token, parent: it.parent, next: &it.next });
        let ln_probs = self.network.extend(&mut self.store, &Vec::from_iter(nodes), self.stop)?;
        let mut ln_probs = ln_probs.into_iter();
        for waiting in self.waiting.drain(..).filter(|waiting| !waiting.next.is_empty()) {
            let (index, node) = waiting.node;
            let tree = &mut trees[index];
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

fn trees_of<'a>(group: &'a mut [&mut Pruner<'_>]) -> Vec<&'a mut PrefixTree> {
    group.iter_mut().map(|pruner| &mut pruner.tree).collect()
}
