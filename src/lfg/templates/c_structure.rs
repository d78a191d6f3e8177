//! The `cs_` templates. Leaves have no category, so only `cs_num_children` sees them.

use super::catalog::{
    CS_ADJACENT_LABEL, CS_CONJ_NONPAR, CS_EMBEDDED, CS_LABEL, CS_NUM_CHILDREN, CS_RIGHT_BRANCH,
    CS_SUB_LABEL, CS_SUB_RULE,
};
use super::emitter::Emitter;
use crate::Result;
use crate::base::mix;
use crate::features::Sink;
use crate::lfg::structure::{Atom, CStructure, FStructure};

/// A value of `n` in `cs_embedded` and `cs_conj_nonpar`.
pub(super) struct Depth {
    pub(super) levels: u32,
    pub(super) digits: Atom,
}

/// A node above the current one.
struct Ancestor {
    node: usize,
    /// How many nodes of its category there are up to it, in pre-order.
    count_so_far: usize,
}

struct Conjunct {
    coordination: usize,
    node: usize,
}

/// What the walk over a tree has seen of one category.
#[derive(Clone, Copy, Default)]
struct Seen {
    count: usize,
    children: usize,
    last_node: usize,
    last_mother: Option<usize>,
}

#[derive(Default)]
pub(super) struct TreeCounter {
    /// By atom.
    seen: Vec<Seen>,
    ancestors: Vec<Ancestor>,
    /// The category of the current node, then those of its daughters.
    rule: Vec<Atom>,
    conjuncts: Vec<Conjunct>,
    /// By node: a hash of the labels in its top levels.
    shapes: Vec<u64>,
}

impl TreeCounter {
    pub(super) fn count(
        &mut self,
        tree: &CStructure,
        graph: &FStructure,
        depths: &[Depth],
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        self.seen.resize(out.atoms.len(), Seen::default());
        tree.nodes.iter().for_each(|node| self.seen[node.label.index()] = Seen::default());
        self.ancestors.clear();
        self.conjuncts.clear();
        for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| !node.is_leaf) {
            self.close_nodes(node.depth, tree, depths, out);
            self.count_ancestors(index, tree, out)?;
            self.count_local_tree(index, tree, out);
            self.find_conjuncts(index, tree, graph, out)?;
        }
        self.close_nodes(0, tree, depths, out);
        for node in &tree.nodes {
            let seen = std::mem::take(&mut self.seen[node.label.index()]);
            out.add(CS_LABEL, [node.label], seen.count);
            out.add(CS_NUM_CHILDREN, [node.label], seen.children);
        }
        self.count_unlike_conjuncts(tree, depths, out);
        Ok(())
    }

    /// Counts the ancestors below which this node is the first of its category.
    fn count_ancestors(
        &mut self,
        index: usize,
        tree: &CStructure,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        let label = tree.nodes[index].label;
        let seen = &mut self.seen[label.index()];
        // In pre-order, an ancestor that comes before the last such node has that one below it.
        for ancestor in self.ancestors.iter().rev().take_while(|it| it.node >= seen.last_node) {
            out.budget.spend_on_features(1)?;
            out.count(CS_SUB_LABEL, [tree.nodes[ancestor.node].label, label]);
        }
        (seen.count, seen.last_node) = (seen.count + 1, index);
        self.ancestors.push(Ancestor { node: index, count_so_far: seen.count });
        Ok(())
    }

    fn close_nodes(
        &mut self,
        depth: usize,
        tree: &CStructure,
        depths: &[Depth],
        out: &mut Emitter<'_, impl Sink>,
    ) {
        for Ancestor { node, count_so_far } in self.ancestors.drain(depth..) {
            let label = tree.nodes[node].label;
            let below = self.seen[label.index()].count - count_so_far;
            for depth in depths.iter().take_while(|depth| depth.levels as usize <= below) {
                out.count(CS_EMBEDDED, [label, depth.digits]);
            }
        }
    }

    fn count_local_tree(
        &mut self,
        index: usize,
        tree: &CStructure,
        out: &mut Emitter<'_, impl Sink>,
    ) {
        let label = tree.nodes[index].label;
        self.rule.clear();
        self.rule.push(label);
        let (mut children, mut last) = (0, index);
        for daughter in tree.daughters(index) {
            (children, last) = (children + 1, daughter);
            let daughter = &tree.nodes[daughter];
            if !daughter.is_leaf {
                self.rule.push(daughter.label);
                if self.seen[daughter.label.index()].last_mother.replace(index) != Some(index) {
                    out.count(CS_ADJACENT_LABEL, [label, daughter.label]);
                }
            }
        }
        self.seen[label.index()].children += children;
        if self.rule.len() > 1 {
            out.add(CS_SUB_RULE, self.rule.iter().copied(), 1);
        }
        if children > 1 && tree.daughters(last).any(|below| !tree.nodes[below].is_leaf) {
            out.count(CS_RIGHT_BRANCH, []);
        }
    }

    /// A conjunct is a daughter whose f-structure is a member of its mother's.
    fn find_conjuncts(
        &mut self,
        index: usize,
        tree: &CStructure,
        graph: &FStructure,
        out: &mut Emitter<'_, impl Sink>,
    ) -> Result<()> {
        let daughters = &self.rule[1..];
        if daughters.len() < 2 {
            return Ok(());
        }
        for set in tree.values_of(index, graph).filter(|&set| graph.members(set).len() > 0) {
            for daughter in tree.daughters(index) {
                out.budget.spend(1 + tree.variables_of(daughter).len())?;
                if tree.values_of(daughter, graph).any(|member| graph.has_member(set, member)) {
                    self.conjuncts.push(Conjunct { coordination: index, node: daughter });
                }
            }
        }
        Ok(())
    }

    /// Compares hashes of the conjuncts' trees, cut one level deeper in each round.
    fn count_unlike_conjuncts(
        &mut self,
        tree: &CStructure,
        depths: &[Depth],
        out: &mut Emitter<'_, impl Sink>,
    ) {
        if self.conjuncts.is_empty() {
            return;
        }
        self.shapes.clear();
        self.shapes.resize(tree.nodes.len(), 0);
        let mut level = 0;
        for depth in depths {
            while level < depth.levels {
                level += 1;
                self.deepen_shapes(tree, level, out);
            }
            let coordinations =
                self.conjuncts.chunk_by(|one, other| one.coordination == other.coordination);
            let shape = |conjunct: &Conjunct| self.shapes[conjunct.node];
            let unlike =
                coordinations.filter(|all| all.iter().any(|it| shape(it) != shape(&all[0])));
            out.add(CS_CONJ_NONPAR, [depth.digits], unlike.count());
        }
    }

    /// A node comes before its daughters, so it reads their shapes of the last round.
    fn deepen_shapes(&mut self, tree: &CStructure, level: u32, out: &Emitter<'_, impl Sink>) {
        for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| !node.is_leaf) {
            let mut shape = out.symbol(node.label).hash;
            if level > 1 {
                let below = tree.daughters(index).filter(|&it| !tree.nodes[it].is_leaf);
                shape = below.fold(shape, |shape, daughter| mix(shape, self.shapes[daughter]));
            }
            self.shapes[index] = shape;
        }
    }
}
