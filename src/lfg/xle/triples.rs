//! An f-structure as a bag of dependencies, for comparing two readings.

use super::unpacked::Analysis;
use crate::lfg::structure::{CONJUNCT, FStructure, PREDICATE, Traversal, Value, is_bookkeeping};
use crate::{Error, Result};

/// The name of a coordination, which has no predicate.
const COORDINATION: &str = "coord";
/// The name of an outermost f-structure that has no predicate, as in a fragment parse.
const OUTERMOST: &str = "root";

/// One dependency, such as `SUBJ(sleep, sheep)` or `NUM(sheep, pl)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Triple {
    /// An attribute, or `CONJ` from a coordination to a conjunct.
    pub relation: String,
    /// A lemma, or `coord` for a coordination.
    pub head: String,
    /// The same, or an atomic value.
    pub dependent: String,
}

/// The dependencies of a term with one reading, sorted. One that occurs twice is there twice.
///
/// Sets and f-structures without a predicate are looked through, so a determiner is the `DET` of
/// its noun. `CHECK` and attributes that start with `_` are left out.
pub fn dependency_triples(text: &str) -> Result<Vec<Triple>> {
    let analysis = Analysis::read(text)?;
    let root = analysis.tree.outermost(&analysis.graph);
    let (names, graph) = (analysis.names(root), &analysis.graph);
    let mut bag = Bag {
        graph,
        names: &names,
        room: 16 * text.len(),
        triples: Vec::new(),
        traversal: Traversal::default(),
    };
    let (mut all, mut inner) = (Traversal::default(), Traversal::default());
    let unnamed_parts = |value| analysis.parts(value).filter(|part| names[part.index()].is_none());
    for &owner in all.reach(root, |value| analysis.parts(value)) {
        let Some(head) = names[owner.index()] else { continue };
        bag.add(CONJUNCT, head, graph.members(owner))?;
        for &part in inner.reach([owner], unnamed_parts) {
            bag.spend(1 + graph.parts(part).count())?;
            analysis.relations(part).try_for_each(|(name, value)| bag.add(name, head, [value]))?;
        }
    }
    bag.triples.sort_unstable();
    Ok(bag.triples)
}

struct Bag<'a> {
    graph: &'a FStructure,
    names: &'a [Option<&'a str>],
    /// Bytes and steps left. Many heads can share one large value, whose triples they all get.
    room: usize,
    triples: Vec<Triple>,
    traversal: Traversal,
}

impl Bag<'_> {
    /// Adds a triple for each of `values`, or for its members if it is a set without a name.
    fn add(
        &mut self,
        relation: &str,
        head: &str,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<()> {
        let name = |value: Value| self.names[value.index()];
        let members =
            |set| name(set).is_none().then(|| self.graph.members(set)).into_iter().flatten();
        let found = self.traversal.reach(values, members);
        let mut cost = found.len();
        for dependent in found.iter().filter_map(|&value| name(value)) {
            cost += relation.len() + head.len() + dependent.len();
            if cost > self.room {
                break;
            }
            let [relation, head, dependent] = [relation, head, dependent].map(str::to_owned);
            self.triples.push(Triple { relation, head, dependent });
        }
        self.spend(cost)
    }

    fn spend(&mut self, cost: usize) -> Result<()> {
        let cause = "the f-structure shares values so widely that its triples are over the limit";
        self.room = self.room.checked_sub(cost).ok_or_else(|| Error::limit(cause))?;
        Ok(())
    }
}

impl Analysis {
    /// What a triple calls each value, by its index.
    fn names(&self, root: Option<Value>) -> Vec<Option<&str>> {
        let Self { atoms, graph, .. } = self;
        let predicate = atoms.find(PREDICATE);
        let mut names = vec![None; graph.size()];
        for &value in Traversal::default().reach(root, |value| self.parts(value)) {
            let lemma = predicate.and_then(|it| graph.get(value, it)).unwrap_or(value);
            names[value.index()] = (graph.atom(lemma).map(|atom| atoms.text(atom)))
                .or_else(|| graph.is_coordination(value, atoms).then_some(COORDINATION))
                .or_else(|| (Some(value) == root).then_some(OUTERMOST));
        }
        names
    }

    fn relations(&self, owner: Value) -> impl Iterator<Item = (&str, Value)> {
        let attributes =
            self.graph.attributes(owner).map(|(it, value)| (self.atoms.text(it), value));
        attributes.filter(|&(name, _)| name != PREDICATE && !is_bookkeeping(name))
    }

    fn parts(&self, owner: Value) -> impl Iterator<Item = Value> {
        self.relations(owner).map(|(_, value)| value).chain(self.graph.members(owner))
    }
}
