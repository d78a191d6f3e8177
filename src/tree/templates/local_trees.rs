//! Redwoods types 1, 2 and 5: local trees, active edges and constituent weights, each under every
//! number of ancestors up to the grandparenting level (Velldal 2008).

use super::extras::Extras;
use super::junctions::{self, length_bin};
use super::redwoods::{Head, Redwoods, START};
use super::settings::DerivationTemplates;
use crate::base::{StoredSymbol, Symbol, mix};
use crate::features::{Sink, Suffix};
use crate::tree::graph::{Node, NodeId, SharedTrees};

/// While it generates, ACE looks up rules with at most this many daughters, and no words.
pub(super) const ACE_DAUGHTERS: usize = 2;
/// It sees this many ancestors, and the top of the tree above them.
pub(super) const ACE_ANCESTORS: usize = 3;

/// Keeps the block of a local tree alone apart from that of its whole subtree.
const SHAPE_BLOCK: u64 = Symbol::constant("shape").hash;

/// Each template's heads by level; none if it is off.
pub(super) struct LocalTrees {
    grandparenting: usize,
    local_tree: Vec<Head>,
    active_edge: Vec<Head>,
    skew: Vec<Head>,
    length_bins: Vec<Head>,
    extras: Extras,
    only_what_ace_applies: bool,
}

/// The path from the top node to the node being visited.
#[derive(Default)]
pub(super) struct Ancestors(Vec<Ancestor>);

struct Ancestor {
    node: NodeId,
    label: StoredSymbol,
    visited_daughters: usize,
    /// A hash of the ancestors that its daughters' features see.
    context: u64,
}

impl LocalTrees {
    pub(super) fn new(templates: &DerivationTemplates) -> Self {
        let grandparenting = templates.grandparenting;
        let heads = |is_on: bool, at: fn(usize) -> Redwoods| {
            let levels = if is_on { grandparenting + 1 } else { 0 };
            (0..levels).map(|level| Head::new(at(level))).collect()
        };
        Self {
            grandparenting,
            only_what_ace_applies: templates.only_what_ace_applies,
            extras: Extras::new(&templates.extras),
            local_tree: heads(templates.local_trees, |level| Redwoods::LocalTree { level }),
            active_edge: heads(templates.active_edges, |level| Redwoods::ActiveEdge { level }),
            skew: heads(templates.constituent_weight >= 1, |level| Redwoods::Skew { level }),
            length_bins: heads(templates.constituent_weight >= 2, |level| Redwoods::LengthBins {
                level,
            }),
        }
    }

    /// A subtree under the same last ancestors has the same features, so each is one block.
    #[inline]
    pub(super) fn emit(
        &self,
        trees: &SharedTrees,
        top: NodeId,
        Ancestors(path): &mut Ancestors,
        sink: &mut impl Sink,
    ) {
        path.clear();
        self.visit(trees, top, START.hash, path, sink);
        while let Some(mother) = path.last_mut() {
            if let Some(&next) =
                trees.daughters(trees.node(mother.node)).get(mother.visited_daughters)
            {
                mother.visited_daughters += 1;
                self.visit(trees, next, mother.context, path, sink);
            } else {
                path.pop();
                sink.close();
            }
        }
    }

    #[inline]
    fn visit(
        &self,
        trees: &SharedTrees,
        id: NodeId,
        context: u64,
        path: &mut Vec<Ancestor>,
        sink: &mut impl Sink,
    ) {
        let node = trees.node(id);
        if !sink.open(mix(context, node.identity)) {
            return;
        }
        let place = Place { trees, node, path };
        if node.is_preterminal() {
            let form = sink.prepend(trees.symbol(trees.first_word(node).form), Suffix::EMPTY);
            place.count_at_each_level(self.local_tree_heads(&place), form, sink);
            sink.close();
        } else {
            // Most new subtrees have a local tree that an earlier candidate had in this context.
            if sink.open(mix(context ^ SHAPE_BLOCK, node.shape)) {
                self.emit_shape(&place, sink);
                sink.close();
            }
            if !self.skew.is_empty() {
                self.emit_weights(&place, sink);
            }
            junctions::emit(self.extras, trees, node, sink);
            let labels = path.iter().rev().map(|ancestor| ancestor.label.hash);
            let seen = [node.label.hash].into_iter().chain(labels).take(self.grandparenting);
            let context = seen.fold(START.hash, mix);
            path.push(Ancestor { node: id, label: node.label, visited_daughters: 0, context });
        }
    }

    #[inline]
    fn local_tree_heads(&self, place: &Place<'_>) -> &[Head] {
        if !self.only_what_ace_applies {
            return &self.local_tree;
        }
        if place.node.is_preterminal() || place.daughters().len() > ACE_DAUGHTERS {
            return &[];
        }
        let sees_top = place.path.len() <= ACE_ANCESTORS;
        let highest_level = ACE_ANCESTORS + usize::from(sees_top);
        &self.local_tree[..self.local_tree.len().min(highest_level + 1)]
    }

    #[inline]
    fn emit_shape(&self, place: &Place<'_>, sink: &mut impl Sink) {
        let daughters = place.daughters_before(Suffix::EMPTY, sink);
        place.count_at_each_level(self.local_tree_heads(place), daughters, sink);
        if !self.active_edge.is_empty() && place.daughters().len() > 1 {
            for daughter in place.daughters() {
                let edge = sink.prepend(place.trees.symbol(daughter.label), Suffix::EMPTY);
                place.count_at_each_level(&self.active_edge, edge, sink);
            }
        }
    }

    fn emit_weights(&self, place: &Place<'_>, sink: &mut impl Sink) {
        let lengths = place.daughters().map(|daughter| daughter.length);
        if lengths.len() > 1 {
            let skew = sink.prepend(skew(lengths.clone()), Suffix::EMPTY);
            place.count_at_each_level(&self.skew, place.daughters_before(skew, sink), sink);
        }
        if !self.length_bins.is_empty() {
            let bins =
                lengths.rfold(Suffix::EMPTY, |rest, length| sink.prepend(length_bin(length), rest));
            place.count_at_each_level(&self.length_bins, place.daughters_before(bins, sink), sink);
        }
    }
}

struct Place<'a> {
    trees: &'a SharedTrees,
    node: &'a Node,
    path: &'a [Ancestor],
}

impl Place<'_> {
    #[inline]
    fn daughters(&self) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator + Clone {
        self.trees.daughters(self.node).iter().map(|&id| self.trees.node(id))
    }

    #[inline]
    fn daughters_before(&self, rest: Suffix, sink: &mut impl Sink) -> Suffix {
        self.daughters()
            .rfold(rest, |rest, daughter| sink.prepend(self.trees.symbol(daughter.label), rest))
    }

    /// Counts the node's label before `below`: alone, then under one more ancestor for each head.
    #[inline]
    fn count_at_each_level(&self, heads: &[Head], below: Suffix, sink: &mut impl Sink) {
        let Some((first, higher)) = heads.split_first() else { return };
        let mut feature = sink.prepend(self.trees.symbol(self.node.label), below);
        first.count(feature, sink);
        let mut ancestors = self.path.iter().rev();
        for head in higher {
            let ancestor = ancestors.next().map(|ancestor| self.trees.symbol(ancestor.label));
            feature = sink.prepend(ancestor.unwrap_or(START), feature);
            head.count(feature, sink);
            if ancestor.is_none() {
                break;
            }
        }
    }
}

/// 0 if the lengths are equal, 1 if their squared distances from the mean sum to less than 4, else 2.
fn skew(lengths: impl ExactSizeIterator<Item = u32> + Clone) -> Symbol<'static> {
    let count = lengths.len() as u128;
    let sum: u128 = lengths.clone().map(u128::from).sum();
    let squares: u128 = lengths.map(|length| u128::from(length).pow(2)).sum();
    match count * squares - sum * sum {
        0 => const { Symbol::constant("0") },
        spread if spread < 4 * count => const { Symbol::constant("1") },
        _ => const { Symbol::constant("2") },
    }
}
