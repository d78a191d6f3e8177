//! Where one candidate's tree puts the phrases of the f-structure.

use super::phrases::Phrases;
use crate::lfg::structure::{CStructure, FStructure, WordSpan};

/// The place of a phrase. Both spans are empty if it has no words, like a null pronoun.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// Covers all the nodes that map to it.
    pub(super) extent: WordSpan,
    /// Covers the leaves that map to it, such as its noun and determiner.
    pub(super) own: WordSpan,
}

#[derive(Default)]
pub(super) struct Placement {
    /// By phrase.
    pub(super) places: Vec<Place>,
    /// By node: the phrase that it maps to, if that is one and no other.
    pub(super) phrase_of: Vec<Option<usize>>,
}

impl Placement {
    pub(super) fn find(&mut self, tree: &CStructure, graph: &FStructure, phrases: &Phrases) {
        self.places.clear();
        self.places.resize(phrases.all.len(), Place::default());
        self.phrase_of.clear();
        for (index, node) in tree.nodes.iter().enumerate() {
            let (mut first, mut is_only) = (None, true);
            for phrase in tree.values_of(index, graph).filter_map(|value| phrases.of_value(value)) {
                is_only &= *first.get_or_insert(phrase) == phrase;
                let place = &mut self.places[phrase];
                place.extent = place.extent.join(node.words);
                if node.is_leaf {
                    place.own = place.own.join(node.words);
                }
            }
            self.phrase_of.push(first.filter(|_| is_only));
        }
    }
}
