//! A phrase of an f-structure, and its link to a dependent.

use std::ops::Range;

use super::parsed_grammar::Role;
use crate::lfg::structure::{Atom, Value};

/// An f-structure, as opposed to an atom or a plain set.
pub(super) struct Phrase {
    pub(super) value: Value,
    /// Whether it bears a function in some other phrase.
    pub(super) is_dependent: bool,
    pub(super) lemma: Option<Atom>,
    /// Its complementiser, preposition, pronoun or lemma.
    pub(super) marker: Option<Atom>,
    pub(super) frame: Option<Atom>,
    pub(super) part_of_speech: Atom,
    pub(super) kind: Atom,
    pub(super) is_verb: bool,
    pub(super) is_passive: bool,
    pub(super) is_prepositional: bool,
    pub(super) is_relative_clause: bool,
    /// Where its links are among those of all phrases.
    pub(super) links: Range<usize>,
}

impl Phrase {
    /// A phrase without dependents, whose part of speech and kind are `other`.
    pub(super) fn unclassified(value: Value, lemma: Option<Atom>, other: Atom) -> Self {
        Self {
            value,
            is_dependent: false,
            lemma,
            marker: None,
            frame: None,
            part_of_speech: other,
            kind: other,
            is_verb: false,
            is_passive: false,
            is_prepositional: false,
            is_relative_clause: false,
            links: 0..0,
        }
    }
}

/// A dependent. Each member of a set bears the set's function, but a coordination is one phrase.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) function: Atom,
    pub(super) role: Role,
    pub(super) phrase: usize,
    /// Whether the head's predicate takes it.
    pub(super) is_argument: bool,
}
