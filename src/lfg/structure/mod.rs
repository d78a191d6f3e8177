//! An LFG analysis: a c-structure tree, an f-structure graph and the map from one to the other.
//!
//! Each type is filled fact by fact, in any order, and can be cleared and filled again without
//! allocating. The numbers that a file gives to nodes and variables mean nothing but identity.

mod atoms;
mod c_structure;
mod f_structure;
mod tree_facts;

pub(crate) use atoms::{Atom, Atoms};
pub(crate) use c_structure::{CStructure, Span};
pub(crate) use f_structure::{FStructure, Value, Walk};
pub(crate) use tree_facts::TreeFacts;

/// The attribute whose value is an f-structure's predicate.
pub(crate) const PREDICATE: &str = "PRED";
/// The relation of a coordination to each of its conjuncts. XLE itself has no name for it.
pub(crate) const CONJUNCT: &str = "CONJ";

/// Whether the attribute serves only the grammar's own constraints.
pub(crate) fn is_bookkeeping(attribute: &str) -> bool {
    attribute == "CHECK" || attribute.starts_with('_')
}

/// The outermost f-structure: that of the tree's root, else `var(0)`.
pub(crate) fn outermost(tree: &CStructure, graph: &FStructure) -> Option<Value> {
    match tree.variables_of(0) {
        [(_, variable)] => graph.value_of(*variable),
        _ => graph.value_of(0),
    }
}
