//! Whether a node can start or end the sentence. There, no neighbour sees that end of it.

use std::ops::Range;

use crate::base::memory;
use crate::tree::templates::Position;
use crate::{Alternative, Forest, Result};

/// A value for each position.
#[derive(Clone, Copy, Default)]
pub(super) struct ByPosition<Value>([Value; 4]);

impl<Value> ByPosition<Value> {
    pub(super) fn at(&mut self, position: Position) -> &mut Value {
        &mut self.0[2 * usize::from(position.is_first) + usize::from(position.is_last)]
    }
}

impl ByPosition<Option<Position>> {
    pub(super) fn iter(self) -> impl Iterator<Item = Position> {
        self.0.into_iter().flatten()
    }
}

/// Where the daughters in `range` stand, out of `all` whose mother is at `position`.
pub(super) fn of_daughters(range: Range<usize>, all: usize, position: Position) -> Position {
    Position {
        is_first: position.is_first && range.start == 0,
        is_last: position.is_last && range.end == all,
    }
}

/// For each node, the positions at which some tree has it.
pub(super) fn of_nodes(forest: &Forest) -> Result<Vec<ByPosition<Option<Position>>>> {
    let mut by_node = memory::filled(ByPosition::default(), forest.nodes().len())?;
    let whole_sentence = Position { is_first: true, is_last: true };
    *by_node[forest.root()].at(whole_sentence) = Some(whole_sentence);
    for (node, alternatives) in forest.nodes().iter().enumerate().rev() {
        for position in by_node[node].iter() {
            for daughters in alternatives.iter().map(Alternative::daughters) {
                for (place, &daughter) in daughters.iter().enumerate() {
                    let below = of_daughters(place..place + 1, daughters.len(), position);
                    *by_node[daughter].at(below) = Some(below);
                }
            }
        }
    }
    Ok(by_node)
}

/// The forest's words, in each spelling that some tree has.
pub(crate) fn spellings(forest: &Forest) -> Result<impl Iterator<Item = &str>> {
    let nodes = forest.nodes().iter().zip(of_nodes(forest)?);
    Ok(nodes.flat_map(|(alternatives, positions)| {
        let words = alternatives.iter().filter_map(|alternative| match alternative {
            Alternative::Word(word) => Some(word),
            Alternative::Rule { .. } => None,
        });
        words.flat_map(move |word| positions.iter().map(|at| word.spelt(at.is_first).text))
    }))
}
