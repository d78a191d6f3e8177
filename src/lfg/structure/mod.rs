//! An LFG analysis: a c-structure tree, an f-structure graph and the map from one to the other.
//!
//! Each type is filled fact by fact, in any order, and can be cleared and filled again without
//! allocating. The numbers that a file gives to nodes and variables mean nothing but identity.

mod atoms;
mod attributes;
mod c_structure;
mod f_structure;
mod traversal;
mod tree_facts;

pub(crate) use atoms::{Atom, Atoms, write_symbol};
pub(crate) use attributes::{CONJUNCT, PREDICATE, is_bookkeeping};
pub(crate) use c_structure::{CStructure, WordSpan};
pub(crate) use f_structure::{FStructure, Value};
pub(crate) use traversal::Traversal;
pub(crate) use tree_facts::TreeFacts;
