//! An f-structure as a bag of dependencies, for comparing two readings.

use super::unpacked::Analysis;
use crate::structure::lfg::{CONJUNCT, PREDICATE, Value, Walk, is_bookkeeping, outermost};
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
    let root = outermost(&analysis.tree, &analysis.graph);
    let names = analysis.names(root);
    let (mut all, mut inner, mut in_sets) = (Walk::default(), Walk::default(), Walk::default());
    let is_unnamed = |value: &Value| names[value.index()].is_none();
    // Many heads can share one large value, and then the triples outgrow the term.
    let mut room = 16 * text.len();
    let mut triples = Vec::new();
    for &owner in all.reach(root, |value| analysis.parts(value)) {
        let Some(head) = names[owner.index()] else { continue };
        let parts = inner.reach([owner], |value| analysis.parts(value).filter(is_unnamed));
        let conjuncts = Some((CONJUNCT, owner)).into_iter();
        let relations = parts.iter().flat_map(|&part| analysis.relations(part));
        for (relation, value) in conjuncts.chain(relations) {
            let opens = |set: &Value| is_unnamed(set) || (relation == CONJUNCT && *set == owner);
            let members =
                |set| Some(set).filter(opens).into_iter().flat_map(|it| analysis.graph.members(it));
            let found = in_sets.reach([value], members);
            for dependent in &found[usize::from(opens(&value))..] {
                let dependent = names[dependent.index()].unwrap_or_default();
                room = spend(room, relation.len() + head.len() + dependent.len())?;
                if !dependent.is_empty() {
                    let [relation, head, dependent] =
                        [relation, head, dependent].map(str::to_owned);
                    triples.push(Triple { relation, head, dependent });
                }
            }
            room = spend(room, 1)?;
        }
        room = spend(room, parts.len())?;
    }
    triples.sort_unstable();
    Ok(triples)
}

fn spend(room: usize, amount: usize) -> Result<usize> {
    let cause = "the f-structure shares values so widely that its triples are over the limit";
    room.checked_sub(amount).ok_or_else(|| Error::limit(cause))
}

impl Analysis {
    /// What a triple calls each value, by its index.
    fn names(&self, root: Option<Value>) -> Vec<Option<&str>> {
        let Self { atoms, graph, .. } = self;
        let predicate = atoms.find(PREDICATE);
        let mut names = vec![None; graph.size()];
        for &value in Walk::default().reach(root, |value| self.parts(value)) {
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
