//! Recognises a reading in another export, whatever numbers and choice names it has there.

use super::unpacked::Analysis;
use crate::Result;
use crate::base::{hash_text, mix};
use crate::lfg::structure::{Atom, Traversal, Value};

/// How far around each value its hash looks.
const ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint {
    f_structure: u64,
    c_structure: Option<u64>,
}

impl Fingerprint {
    /// Hashes the graph by colour refinement, and the tree with the colours of its nodes.
    pub(crate) fn of(term: &str) -> Result<Self> {
        let Analysis { atoms, graph, tree } = Analysis::read(term)?;
        let hash = |atom: Atom| hash_text(atoms.text(atom).as_bytes());
        let mut traversal = Traversal::default();
        let values = traversal.reach(tree.outermost(&graph), |value| graph.parts(value));
        let mut colours = vec![0; graph.size()];
        for _ in 0..ROUNDS {
            let earlier = colours.clone();
            let colour = |value: Value| earlier[value.index()];
            for &value in values {
                let attributes = graph
                    .attributes(value)
                    .map(|(attribute, inner)| mix(hash(attribute), colour(inner)));
                let members = graph.members(value).map(|member| mix(1, colour(member)));
                let own = graph.atom(value).map_or(2, hash);
                colours[value.index()] = mix(own, sum(attributes.chain(members)));
            }
        }
        let nodes = tree.nodes.iter().enumerate().map(|(index, node)| {
            let values = tree.values_of(index, &graph);
            let colour = values.map(|value| colours[value.index()]).max().unwrap_or(0);
            mix(mix(hash(node.label), node.depth as u64), colour)
        });
        let f_structure = sum(values.iter().map(|value| colours[value.index()]));
        Ok(Self { f_structure, c_structure: nodes.reduce(mix) })
    }

    /// The fingerprint of the same reading in an export without c-structures.
    pub(crate) fn without_tree(self) -> Self {
        Self { c_structure: None, ..self }
    }
}

fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}
