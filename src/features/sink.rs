//! Where templates send their features.
//!
//! Scoring, training and explaining run the same templates into different sinks, so a model cannot
//! score differently from how it was trained.

use super::Symbol;

/// Receives the features of an item's candidates. The order of features never changes a score.
pub(crate) trait Sink {
    /// A feature under construction, built from its last symbol to its first.
    type Feature: Copy;
    const EMPTY: Self::Feature;

    fn prepend(&mut self, symbol: Symbol<'_>, rest: Self::Feature) -> Self::Feature;

    /// Adds `value` to the feature's value for the current candidate.
    fn count(&mut self, feature: Self::Feature, value: i32);

    /// Starts a group of features that `identity`, a hash, determines wholly. Groups may nest.
    ///
    /// Returns `false` if the sink remembers this group from the same item. The sink has then counted it again,
    /// and the template skips it and does not call [`Self::close`].
    fn open(&mut self, identity: u64) -> bool;

    /// Ends the innermost open group.
    fn close(&mut self);

    /// Counts the feature that `symbols` spell.
    #[inline]
    fn count_symbols(&mut self, symbols: &[Symbol<'_>], value: i32) {
        let feature = symbols.iter().rfold(Self::EMPTY, |rest, &symbol| self.prepend(symbol, rest));
        self.count(feature, value);
    }
}
