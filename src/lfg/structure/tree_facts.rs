//! A c-structure as XLE stores it: binarised, and in no order.

use std::ops::Range;

use super::atoms::Atom;

/// A `subtree` or `terminal` fact.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) id: u64,
    pub(super) label: Atom,
    pub(super) content: Content,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    /// The partial node that holds the earlier daughters, and the last daughter.
    Daughters([Option<u64>; 2]),
    /// A range of [`TreeFacts::token_ids`].
    Tokens(Range<usize>),
}

/// A `surfaceform` fact.
#[derive(Clone, Copy)]
pub(super) struct SurfaceForm {
    pub(super) token: u64,
    pub(super) form: Atom,
    pub(super) has_width: bool,
}

/// The facts of a term. Those of one reading are what a c-structure is built from.
#[derive(Default)]
pub(crate) struct TreeFacts {
    pub(super) entries: Vec<Entry>,
    pub(super) token_ids: Vec<u64>,
    pub(super) surface_forms: Vec<SurfaceForm>,
    /// Node ids with their variables.
    pub(super) phi: Vec<(u64, u64)>,
}

impl TreeFacts {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.token_ids.clear();
        self.surface_forms.clear();
        self.phi.clear();
    }

    pub(crate) fn add_subtree(&mut self, id: u64, label: Atom, daughters: [Option<u64>; 2]) {
        self.entries.push(Entry { id, label, content: Content::Daughters(daughters) });
    }

    /// Adds a leaf that has no tokens until [`Self::add_token`] gives it some.
    pub(crate) fn add_terminal(&mut self, id: u64, form: Atom) {
        let next = self.token_ids.len();
        self.entries.push(Entry { id, label: form, content: Content::Tokens(next..next) });
    }

    /// Adds a token to the leaf that was added last.
    pub(crate) fn add_token(&mut self, token: u64) {
        if let Some(Entry { content: Content::Tokens(range), .. }) = self.entries.last_mut() {
            self.token_ids.push(token);
            range.end += 1;
        }
    }

    pub(crate) fn add_surface_form(&mut self, token: u64, form: Atom, has_width: bool) {
        self.surface_forms.push(SurfaceForm { token, form, has_width });
    }

    pub(crate) fn add_phi(&mut self, node: u64, variable: u64) {
        self.phi.push((node, variable));
    }

    /// How many `subtree` and `terminal` facts there are.
    pub(crate) fn node_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn surface_form_count(&self) -> usize {
        self.surface_forms.len()
    }

    /// Adds the `subtree` or `terminal` fact that came at `index` among those of `other`.
    pub(crate) fn copy_node(&mut self, other: &Self, index: usize) {
        let entry = &other.entries[index];
        match &entry.content {
            Content::Daughters(_) => self.entries.push(entry.clone()),
            Content::Tokens(tokens) => {
                self.add_terminal(entry.id, entry.label);
                other.token_ids[tokens.clone()].iter().for_each(|&token| self.add_token(token));
            }
        }
    }

    pub(crate) fn copy_surface_form(&mut self, other: &Self, index: usize) {
        self.surface_forms.push(other.surface_forms[index]);
    }

    /// Whether two entries state the same fact.
    pub(super) fn agree(&self, one: &Entry, other: &Entry) -> bool {
        one.label == other.label
            && match (&one.content, &other.content) {
                (Content::Tokens(one), Content::Tokens(other)) => {
                    self.token_ids[one.clone()] == self.token_ids[other.clone()]
                }
                (one, other) => one == other,
            }
    }
}
