//! The `cs_` templates. Leaves have no category, so only `cs_num_children` sees them.

use super::tally::Tally;
use crate::Result;
use crate::base::Symbol;
use crate::base::mix;
use crate::features::Sink;
use crate::lfg::structure::{Atom, CStructure, FStructure};

const LABEL: Symbol<'_> = Symbol::constant("cs_label");
const NUM_CHILDREN: Symbol<'_> = Symbol::constant("cs_num_children");
const ADJACENT_LABEL: Symbol<'_> = Symbol::constant("cs_adjacent_label");
const SUB_LABEL: Symbol<'_> = Symbol::constant("cs_sub_label");
const EMBEDDED: Symbol<'_> = Symbol::constant("cs_embedded");
const RIGHT_BRANCH: Symbol<'_> = Symbol::constant("cs_right_branch");
const CONJ_NONPAR: Symbol<'_> = Symbol::constant("cs_conj_nonpar");
const SUB_RULE: Symbol<'_> = Symbol::constant("cs_sub_rule");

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
    /// The nodes above the current one, each with the count of its category up to itself.
    open: Vec<(usize, usize)>,
    daughters: Vec<Atom>,
    /// Each coordination with each of its conjuncts.
    conjuncts: Vec<(usize, usize)>,
    shapes: Vec<u64>,
}

impl TreeCounter {
    pub(super) fn count(
        &mut self,
        tree: &CStructure,
        graph: &FStructure,
        depths: &[(u32, Atom)],
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        self.seen.resize(tally.symbols.len(), Seen::default());
        tree.nodes.iter().for_each(|node| self.seen[node.label.index()] = Seen::default());
        self.open.clear();
        self.conjuncts.clear();
        for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| !node.is_leaf) {
            self.close_nodes(node.depth, tree, depths, tally);
            self.count_ancestors(index, tree, tally)?;
            self.count_local_tree(index, tree, tally);
            self.find_conjuncts(index, tree, graph, tally)?;
        }
        self.close_nodes(0, tree, depths, tally);
        for node in &tree.nodes {
            let seen = std::mem::take(&mut self.seen[node.label.index()]);
            tally.add(&[LABEL], [node.label], seen.count);
            tally.add(&[NUM_CHILDREN], [node.label], seen.children);
        }
        self.count_unlike_conjuncts(tree, depths, tally);
        Ok(())
    }

    /// Counts the ancestors below which this node is the first of its category.
    fn count_ancestors(
        &mut self,
        index: usize,
        tree: &CStructure,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        let label = tree.nodes[index].label;
        let seen = &mut self.seen[label.index()];
        // In pre-order, an ancestor that comes before the last such node has that one below it.
        for &(ancestor, _) in self.open.iter().rev().take_while(|it| it.0 >= seen.last_node) {
            tally.budget.spend_on_features(1)?;
            tally.count(&[SUB_LABEL], [tree.nodes[ancestor].label, label]);
        }
        (seen.count, seen.last_node) = (seen.count + 1, index);
        self.open.push((index, seen.count));
        Ok(())
    }

    fn close_nodes(
        &mut self,
        depth: usize,
        tree: &CStructure,
        depths: &[(u32, Atom)],
        tally: &mut Tally<'_, impl Sink>,
    ) {
        for (index, count_before) in self.open.drain(depth..) {
            let label = tree.nodes[index].label;
            let below = self.seen[label.index()].count - count_before;
            for &(_, digits) in depths.iter().take_while(|it| it.0 as usize <= below) {
                tally.count(&[EMBEDDED], [label, digits]);
            }
        }
    }

    fn count_local_tree(
        &mut self,
        index: usize,
        tree: &CStructure,
        tally: &mut Tally<'_, impl Sink>,
    ) {
        let label = tree.nodes[index].label;
        self.daughters.clear();
        let (mut children, mut last) = (0, index);
        for daughter in tree.daughters(index) {
            (children, last) = (children + 1, daughter);
            let daughter = &tree.nodes[daughter];
            if !daughter.is_leaf {
                self.daughters.push(daughter.label);
                if self.seen[daughter.label.index()].last_mother.replace(index) != Some(index) {
                    tally.count(&[ADJACENT_LABEL], [label, daughter.label]);
                }
            }
        }
        self.seen[label.index()].children += children;
        if !self.daughters.is_empty() {
            tally.add_sequence(&[SUB_RULE, tally.symbol(label)], self.daughters.iter().copied(), 1);
        }
        if children > 1 && tree.daughters(last).any(|below| !tree.nodes[below].is_leaf) {
            tally.count(&[RIGHT_BRANCH], []);
        }
    }

    /// A conjunct is a daughter whose f-structure is a member of its mother's.
    fn find_conjuncts(
        &mut self,
        index: usize,
        tree: &CStructure,
        graph: &FStructure,
        tally: &mut Tally<'_, impl Sink>,
    ) -> Result<()> {
        if self.daughters.len() < 2 {
            return Ok(());
        }
        let values = |node| tree.variables_of(node).iter().filter_map(|it| graph.value_of(it.1));
        for set in values(index).filter(|&set| graph.members(set).len() > 0) {
            for daughter in tree.daughters(index) {
                tally.budget.spend(1 + tree.variables_of(daughter).len())?;
                if values(daughter).any(|member| graph.has_member(set, member)) {
                    self.conjuncts.push((index, daughter));
                }
            }
        }
        Ok(())
    }

    /// Compares hashes of the conjuncts' trees, cut one level deeper in each round.
    fn count_unlike_conjuncts(
        &mut self,
        tree: &CStructure,
        depths: &[(u32, Atom)],
        tally: &mut Tally<'_, impl Sink>,
    ) {
        if self.conjuncts.is_empty() {
            return;
        }
        self.shapes.clear();
        self.shapes.resize(tree.nodes.len(), 0);
        let mut level = 0;
        for &(depth, digits) in depths {
            while level < depth {
                level += 1;
                self.deepen_shapes(tree, level, tally);
            }
            let coordinations = self.conjuncts.chunk_by(|one, other| one.0 == other.0);
            let shape = |conjunct: &(usize, usize)| self.shapes[conjunct.1];
            let unlike =
                coordinations.filter(|all| all.iter().any(|it| shape(it) != shape(&all[0])));
            tally.add(&[CONJ_NONPAR], [digits], unlike.count());
        }
    }

    /// A node comes before its daughters, so it reads their shapes of the last round.
    fn deepen_shapes(&mut self, tree: &CStructure, level: u32, tally: &Tally<'_, impl Sink>) {
        for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| !node.is_leaf) {
            let below = tree.daughters(index).filter(|&it| level > 1 && !tree.nodes[it].is_leaf);
            let own = tally.symbol(node.label).hash;
            self.shapes[index] = below.fold(own, |shape, it| mix(shape, self.shapes[it]));
        }
    }
}
