//! The attribute-value graph, with XLE's equalities merged away. It may have cycles.

use std::collections::hash_map::Entry;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::atoms::{Atom, Atoms};
use super::attributes::is_bookkeeping;

/// A node of the graph: an f-structure, a set, an atom or a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);

impl Value {
    /// Less than [`FStructure::size`].
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node of a union-find forest. Only a root's other fields count.
struct Class {
    parent: Value,
    /// Its members and their attributes. Moving the lighter class keeps merging at n log n.
    weight: u32,
    atom: Option<Atom>,
    first_edge: Option<u32>,
}

struct Edge {
    attribute: Atom,
    value: Value,
    next: Option<u32>,
}

/// Add facts, call [`Self::finish`], then ask.
#[derive(Default)]
pub(crate) struct FStructure {
    classes: Vec<Class>,
    edges: Vec<Edge>,
    edge_of: FxHashMap<(Value, Atom), u32>,
    variables: FxHashMap<u64, Value>,
    /// Each set with each of its members.
    members: Vec<(Value, Value)>,
    /// Each predicate with each of its arguments.
    arguments: Vec<(Value, Value)>,
    equalities: Vec<(Value, Value)>,
}

impl FStructure {
    pub(crate) fn clear(&mut self) {
        self.classes.clear();
        self.edges.clear();
        self.edge_of.clear();
        self.variables.clear();
        self.members.clear();
        self.arguments.clear();
        self.equalities.clear();
    }

    /// A value that is `atom`, or of which nothing is known yet.
    pub(crate) fn add_value(&mut self, atom: Option<Atom>) -> Value {
        let value = Value(self.classes.len() as u32);
        self.classes.push(Class { parent: value, weight: 1, atom, first_edge: None });
        value
    }

    pub(crate) fn add_variable(&mut self, number: u64) -> Value {
        self.value_of(number).unwrap_or_else(|| {
            let value = self.add_value(None);
            self.variables.insert(number, value);
            value
        })
    }

    pub(crate) fn add_attribute(&mut self, owner: Value, attribute: Atom, value: Value) {
        self.edges.push(Edge { attribute, value, next: None });
        self.classes[owner.index()].weight += 1;
        self.attach(owner, self.edges.len() as u32 - 1);
    }

    pub(crate) fn add_member(&mut self, set: Value, member: Value) {
        self.members.push((set, member));
    }

    pub(crate) fn add_argument(&mut self, predicate: Value, argument: Value) {
        self.arguments.push((predicate, argument));
    }

    pub(crate) fn add_equality(&mut self, one: Value, other: Value) {
        self.equalities.push((one, other));
    }

    /// Merges equal values, and then the values of the attributes that they have in common.
    pub(crate) fn finish(&mut self, atoms: &Atoms) {
        while let Some((one, other)) = self.equalities.pop() {
            self.merge(root(&self.classes, one), root(&self.classes, other), atoms);
        }
        let root = |value| root(&self.classes, value);
        self.edges.iter_mut().for_each(|edge| edge.value = root(edge.value));
        self.variables.values_mut().for_each(|value| *value = root(*value));
        for pairs in [&mut self.members, &mut self.arguments] {
            for (owner, part) in pairs.iter_mut() {
                (*owner, *part) = (root(*owner), root(*part));
            }
            pairs.sort_unstable();
            pairs.dedup();
        }
    }

    fn merge(&mut self, mut kept: Value, mut merged: Value, atoms: &Atoms) {
        if kept == merged {
            return;
        }
        if self.classes[kept.index()].weight < self.classes[merged.index()].weight {
            (kept, merged) = (merged, kept);
        }
        let Class { weight, atom, mut first_edge, .. } = self.classes[merged.index()];
        self.classes[merged.index()].parent = kept;
        let class = &mut self.classes[kept.index()];
        class.weight += weight;
        // Of two atoms that clash, the same one wins in any order of the facts.
        class.atom = class.atom.into_iter().chain(atom).min_by_key(|&atom| atoms.text(atom));
        while let Some(edge) = first_edge {
            first_edge = self.edges[edge as usize].next;
            self.attach(kept, edge);
        }
    }

    fn attach(&mut self, owner: Value, edge: u32) {
        let Edge { attribute, value, .. } = self.edges[edge as usize];
        match self.edge_of.entry((owner, attribute)) {
            Entry::Occupied(known) => {
                self.equalities.push((self.edges[*known.get() as usize].value, value));
            }
            Entry::Vacant(free) => {
                free.insert(edge);
                self.edges[edge as usize].next =
                    self.classes[owner.index()].first_edge.replace(edge);
            }
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.classes.len()
    }

    #[inline]
    pub(crate) fn value_of(&self, variable: u64) -> Option<Value> {
        self.variables.get(&variable).copied()
    }

    /// The atom that `value` is, or the lemma if it is a predicate.
    pub(crate) fn atom(&self, value: Value) -> Option<Atom> {
        self.classes[value.index()].atom
    }

    pub(crate) fn get(&self, owner: Value, attribute: Atom) -> Option<Value> {
        self.edge_of.get(&(owner, attribute)).map(|&edge| self.edges[edge as usize].value)
    }

    pub(crate) fn attributes(&self, owner: Value) -> impl Iterator<Item = (Atom, Value)> + Clone {
        let edge = |index: Option<u32>| index.map(|index| &self.edges[index as usize]);
        successors(edge(self.classes[owner.index()].first_edge), move |last| edge(last.next))
            .map(|edge| (edge.attribute, edge.value))
    }

    pub(crate) fn members(&self, set: Value) -> impl ExactSizeIterator<Item = Value> {
        let rest = &self.members[self.members.partition_point(|&(owner, _)| owner < set)..];
        rest[..rest.partition_point(|&(owner, _)| owner == set)].iter().map(|&(_, member)| member)
    }

    pub(crate) fn has_member(&self, set: Value, member: Value) -> bool {
        self.members.binary_search(&(set, member)).is_ok()
    }

    /// Whether the predicate takes the argument, thematic or not.
    pub(crate) fn has_argument(&self, predicate: Value, argument: Value) -> bool {
        self.arguments.binary_search(&(predicate, argument)).is_ok()
    }

    /// Whether `value` is a set with attributes of its own, unlike a set of adjuncts.
    pub(crate) fn is_coordination(&self, value: Value, atoms: &Atoms) -> bool {
        self.members(value).len() > 0
            && self.attributes(value).any(|(attribute, _)| !is_bookkeeping(atoms.text(attribute)))
    }

    /// The values of `owner`'s attributes, and its members.
    pub(crate) fn parts(&self, owner: Value) -> impl Iterator<Item = Value> {
        self.attributes(owner).map(|(_, value)| value).chain(self.members(owner))
    }
}

fn root(classes: &[Class], mut value: Value) -> Value {
    while classes[value.index()].parent != value {
        value = classes[value.index()].parent;
    }
    value
}
