//! Redwoods types 1, 2 and 5: local trees, active edges and constituent weights, each under every
//! number of ancestors up to the grandparenting level (Velldal 2008).

use super::{DerivationTemplates, Extras, Head, START, Template, junctions, symbol};
use crate::base::mix;
use crate::features::{Sink, Symbol};
use crate::tree::graph::{Forest, Name, Node, NodeId};

const DIGITS: [Symbol<'static>; 5] = [
    Symbol::constant("0"),
    Symbol::constant("1"),
    Symbol::constant("2"),
    Symbol::constant("3"),
    Symbol::constant("4"),
];

/// Each template's heads by level; none if it is off.
pub(super) struct LocalTrees {
    grandparenting: usize,
    local_tree: Vec<Head>,
    active_edge: Vec<Head>,
    skew: Vec<Head>,
    length_bins: Vec<Head>,
    extras: Extras,
}

/// The path from the top node to the node being visited.
#[derive(Default)]
pub(super) struct Walk(Vec<Ancestor>);

struct Ancestor {
    node: NodeId,
    label: Name,
    visited_daughters: usize,
    /// A hash of the ancestors that its daughters' features see.
    context: u64,
}

impl LocalTrees {
    pub(super) fn new(templates: &DerivationTemplates) -> Self {
        let grandparenting = templates.grandparenting;
        let heads = |is_on: bool, at: fn(usize) -> Template| {
            (0..=grandparenting).filter(|_| is_on).map(at).map(Head::new).collect()
        };
        Self {
            grandparenting,
            extras: Extras::new(&templates.extras),
            local_tree: heads(templates.local_trees, |level| Template::LocalTree { level }),
            active_edge: heads(templates.active_edges, |level| Template::ActiveEdge { level }),
            skew: heads(templates.constituent_weight >= 1, |level| Template::Skew { level }),
            length_bins: heads(templates.constituent_weight >= 2, |level| Template::LengthBins {
                level,
            }),
        }
    }

    /// A subtree under the same last ancestors has the same features, so each is one group.
    #[inline]
    pub(super) fn emit(
        &self,
        forest: &Forest,
        top: NodeId,
        Walk(path): &mut Walk,
        sink: &mut impl Sink,
    ) {
        path.clear();
        self.visit(forest, top, START.hash, path, sink);
        while let Some(mother) = path.last_mut() {
            if let Some(&next) =
                forest.daughters(forest.node(mother.node)).get(mother.visited_daughters)
            {
                mother.visited_daughters += 1;
                self.visit(forest, next, mother.context, path, sink);
            } else {
                path.pop();
                sink.close();
            }
        }
    }

    #[inline]
    fn visit<S: Sink>(
        &self,
        forest: &Forest,
        id: NodeId,
        context: u64,
        path: &mut Vec<Ancestor>,
        sink: &mut S,
    ) {
        let node = forest.node(id);
        if !sink.open(mix(context, node.identity)) {
            return;
        }
        let place = Place { forest, node, path };
        if node.is_preterminal() {
            let form = sink.prepend(symbol(forest, forest.first_word(node).form), S::EMPTY);
            place.count_at_each_level(&self.local_tree, form, sink);
            sink.close();
        } else {
            // Most new subtrees have a local tree that an earlier candidate had in this context.
            if sink.open(mix(!context, node.shape)) {
                self.emit_shape(&place, sink);
                sink.close();
            }
            if !self.skew.is_empty() {
                self.emit_weights(&place, sink);
            }
            junctions::emit(self.extras, forest, node, sink);
            let labels = path.iter().rev().map(|ancestor| ancestor.label.hash);
            let seen = [node.label.hash].into_iter().chain(labels).take(self.grandparenting);
            let context = seen.fold(START.hash, mix);
            path.push(Ancestor { node: id, label: node.label, visited_daughters: 0, context });
        }
    }

    #[inline]
    fn emit_shape<S: Sink>(&self, place: &Place<'_>, sink: &mut S) {
        place.count_at_each_level(&self.local_tree, place.daughters_before(S::EMPTY, sink), sink);
        if !self.active_edge.is_empty() && place.daughters().len() > 1 {
            for daughter in place.daughters() {
                let edge = sink.prepend(symbol(place.forest, daughter.label), S::EMPTY);
                place.count_at_each_level(&self.active_edge, edge, sink);
            }
        }
    }

    fn emit_weights<S: Sink>(&self, place: &Place<'_>, sink: &mut S) {
        let lengths = place.daughters().map(|daughter| daughter.length);
        if lengths.len() > 1 {
            let skew = sink.prepend(DIGITS[skew(lengths.clone())], S::EMPTY);
            place.count_at_each_level(&self.skew, place.daughters_before(skew, sink), sink);
        }
        if !self.length_bins.is_empty() {
            let bins =
                lengths.rfold(S::EMPTY, |rest, length| sink.prepend(length_bin(length), rest));
            place.count_at_each_level(&self.length_bins, place.daughters_before(bins, sink), sink);
        }
    }
}

struct Place<'a> {
    forest: &'a Forest,
    node: &'a Node,
    path: &'a [Ancestor],
}

impl Place<'_> {
    #[inline]
    fn daughters(&self) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator + Clone {
        self.forest.daughters(self.node).iter().map(|&id| self.forest.node(id))
    }

    #[inline]
    fn daughters_before<S: Sink>(&self, rest: S::Feature, sink: &mut S) -> S::Feature {
        self.daughters()
            .rfold(rest, |rest, daughter| sink.prepend(symbol(self.forest, daughter.label), rest))
    }

    /// Counts the node's label before `below`: alone, then under one more ancestor for each head.
    #[inline]
    fn count_at_each_level<S: Sink>(&self, heads: &[Head], below: S::Feature, sink: &mut S) {
        let Some((first, higher)) = heads.split_first() else { return };
        let mut feature = sink.prepend(symbol(self.forest, self.node.label), below);
        first.count(feature, sink);
        let mut ancestors = self.path.iter().rev();
        for head in higher {
            let ancestor = ancestors.next().map(|ancestor| symbol(self.forest, ancestor.label));
            feature = sink.prepend(ancestor.unwrap_or(START), feature);
            head.count(feature, sink);
            if ancestor.is_none() {
                break;
            }
        }
    }
}

pub(super) fn length_bin(length: u32) -> Symbol<'static> {
    DIGITS[match length {
        ..=1 => 1,
        2..=4 => 2,
        5..=8 => 3,
        9.. => 4,
    }]
}

/// 0 if the lengths are equal, 1 if their squared distances from the mean sum to less than 4, else 2.
fn skew(lengths: impl ExactSizeIterator<Item = u32> + Clone) -> usize {
    let count = lengths.len() as u128;
    let sum: u128 = lengths.clone().map(u128::from).sum();
    let squares: u128 = lengths.map(|length| u128::from(length).pow(2)).sum();
    match count * squares - sum * sum {
        0 => 0,
        spread if spread < 4 * count => 1,
        _ => 2,
    }
}
