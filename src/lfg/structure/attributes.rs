//! The attributes that mean the same in every grammar.

/// The attribute whose value is an f-structure's predicate.
pub(crate) const PREDICATE: &str = "PRED";
/// The relation of a coordination to each of its conjuncts. XLE itself has no name for it.
pub(crate) const CONJUNCT: &str = "CONJ";

/// Whether the attribute serves only the grammar's own constraints.
pub(crate) fn is_bookkeeping(attribute: &str) -> bool {
    attribute == "CHECK" || attribute.starts_with('_')
}
