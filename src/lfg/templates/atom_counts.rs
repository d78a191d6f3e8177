//! A bag of atoms that is emptied in time that follows its size.

use crate::lfg::structure::Atom;

/// How often each of some atoms has occurred.
#[derive(Default)]
pub(super) struct AtomCounts {
    /// By atom.
    counts: Vec<usize>,
    atoms: Vec<Atom>,
}

impl AtomCounts {
    pub(super) fn clear(&mut self) {
        self.atoms.drain(..).for_each(|atom| self.counts[atom.index()] = 0);
    }

    #[inline]
    pub(super) fn increment(&mut self, atom: Atom) {
        if self.counts.len() <= atom.index() {
            self.counts.resize(atom.index() + 1, 0);
        }
        if self.counts[atom.index()] == 0 {
            self.atoms.push(atom);
        }
        self.counts[atom.index()] += 1;
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (Atom, usize)> {
        self.atoms.iter().map(|&atom| (atom, self.counts[atom.index()]))
    }
}
