//! What every LFG template counts into: a sink, the symbols of atoms, and a bound on its work.

use std::ops::Range;

use crate::base::Symbol;
use crate::base::hash_text;
use crate::features::{Sink, quote};
use crate::lfg::structure::{Atom, Atoms};
use crate::{Error, Result};

pub(super) const ADD_PROP: Symbol<'_> = Symbol::constant("ADD-PROP");
/// Marks a feature that is a measure, not a count.
pub(super) const NUMERIC: Symbol<'_> = Symbol::constant("%X");

/// Appends `text` as one symbol, in quotes only if it needs them.
pub(super) fn spell(text: &str, out: &mut String) {
    if text.is_empty() || text.bytes().any(|byte| byte <= b' ' || byte == b'"') {
        quote(text, out);
    } else {
        out.push_str(text);
    }
}

/// The symbol of each atom.
#[derive(Default)]
pub(super) struct Symbols {
    texts: String,
    symbols: Vec<(u64, Range<usize>)>,
}

impl Symbols {
    pub(super) fn clear(&mut self) {
        self.texts.clear();
        self.symbols.clear();
    }

    /// Adds the atoms that are new since the last call.
    pub(super) fn update(&mut self, atoms: &Atoms) {
        for text in atoms.texts_from(self.symbols.len()) {
            let start = self.texts.len();
            spell(text, &mut self.texts);
            self.symbols
                .push((hash_text(&self.texts.as_bytes()[start..]), start..self.texts.len()));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.symbols.len()
    }

    #[inline]
    pub(super) fn of(&self, atom: Atom) -> Symbol<'_> {
        let (hash, range) = &self.symbols[atom.index()];
        // Without a path that panics, a sink that needs only hashes pays nothing for the text.
        Symbol { hash: *hash, text: self.texts.get(range.clone()).unwrap_or_default() }
    }
}

/// Keeps the work in proportion to the text.
///
/// Templates that pair things are quadratic in structures that no grammar gives, such as one
/// with thousands of different labels above each other.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn for_bytes(bytes: usize) -> Self {
        Self(16_000_000 + 4 * bytes)
    }

    /// A feature costs more than a step, because the sink keeps it.
    #[inline]
    pub(super) fn spend_on_features(&mut self, features: usize) -> Result<()> {
        self.spend(8 * features)
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.0 = self.0.checked_sub(steps).ok_or_else(|| {
            Error::limit("the structure has more features than the limit for one of its size")
        })?;
        Ok(())
    }
}

pub(super) struct Tally<'a, S> {
    pub(super) sink: &'a mut S,
    pub(super) symbols: &'a Symbols,
    pub(super) budget: Budget,
}

impl<'a, S: Sink> Tally<'a, S> {
    #[inline]
    pub(super) fn symbol(&self, atom: Atom) -> Symbol<'a> {
        self.symbols.of(atom)
    }

    /// Counts `template` with `parameters` once.
    #[inline(always)]
    pub(super) fn count<const N: usize>(&mut self, template: &[Symbol<'_>], parameters: [Atom; N]) {
        self.add(template, parameters, 1);
    }

    #[inline(always)]
    pub(super) fn add<const N: usize>(
        &mut self,
        template: &[Symbol<'_>],
        parameters: [Atom; N],
        value: usize,
    ) {
        self.add_sequence(template, parameters.into_iter(), value);
    }

    #[inline(always)]
    pub(super) fn add_sequence(
        &mut self,
        template: &[Symbol<'_>],
        parameters: impl DoubleEndedIterator<Item = Atom>,
        value: usize,
    ) {
        if value > 0 {
            let mut feature = crate::features::Suffix::EMPTY;
            for atom in parameters.rev() {
                feature = self.sink.prepend(self.symbols.of(atom), feature);
            }
            for &symbol in template.iter().rev() {
                feature = self.sink.prepend(symbol, feature);
            }
            self.sink.count(feature, i32::try_from(value).unwrap_or(i32::MAX));
        }
    }
}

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
