//! How every LFG template sends its features to a sink.

use super::budget::Budget;
use super::catalog::{ADD_PROP, PropertyTemplate};
use crate::base::Symbol;
use crate::features::{Sink, Suffix};
use crate::lfg::structure::{Atom, Atoms};

pub(super) struct Emitter<'a, S> {
    pub(super) sink: &'a mut S,
    pub(super) atoms: &'a Atoms,
    pub(super) budget: Budget,
}

impl<'a, S: Sink> Emitter<'a, S> {
    #[inline]
    pub(super) fn symbol(&self, atom: Atom) -> Symbol<'a> {
        self.atoms.symbol(atom)
    }

    /// Counts `template` with `parameters` once.
    #[inline(always)]
    pub(super) fn count<const N: usize>(
        &mut self,
        template: &PropertyTemplate,
        parameters: [Atom; N],
    ) {
        self.add(template, parameters, 1);
    }

    /// Counts `template` with `parameters` so many times, which may be none.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        template: &PropertyTemplate,
        parameters: impl IntoIterator<Item = Atom, IntoIter: DoubleEndedIterator>,
        times: usize,
    ) {
        if times > 0 {
            let atoms = self.atoms;
            let symbols = parameters.into_iter().map(|atom| atoms.symbol(atom));
            self.add_symbols(template, symbols, feature_value(times));
        }
    }

    #[inline(always)]
    pub(super) fn add_symbols<'text>(
        &mut self,
        template: &PropertyTemplate,
        parameters: impl IntoIterator<Item = Symbol<'text>, IntoIter: DoubleEndedIterator>,
        value: i32,
    ) {
        let mut feature = Suffix::EMPTY;
        for symbol in parameters.into_iter().rev() {
            feature = self.sink.prepend(symbol, feature);
        }
        feature = self.sink.prepend(template.name, feature);
        if template.is_added {
            feature = self.sink.prepend(ADD_PROP, feature);
        }
        self.sink.count(feature, value);
    }
}

#[inline]
pub(super) fn feature_value(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}
