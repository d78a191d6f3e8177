//! Offers a chart's trees best first, by the lazy algorithm of Huang and Chiang (2005).
//!
//! For distinct strings, each state keeps only its best subtree of each text, so that countless
//! trees of one string cost no more than one.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::best::{BestScores, ROOT_CELL, Vertex};
use super::budget::Budget;
use super::chart::Chart;
use super::fingerprint::Fingerprint;
use super::scoring::Scoring;
use crate::base::Stop;
use crate::data::forest::Choice;
use crate::{Alternative, Forest, Result};

const USUAL_TREE_SIZE: usize = 100;

/// The subtree of a vertex that has `rank` better ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nth {
    vertex: Vertex,
    rank: usize,
}

/// An edge with a subtree for each of its parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BackPointer {
    /// Among its slot's.
    group: usize,
    edge: usize,
    parts: [Option<Nth>; 2],
}

/// A heap gives the highest score first, and of equal ones the lowest value.
#[derive(Clone, Copy)]
struct Scored<Value> {
    score: f64,
    value: Value,
}

#[derive(Default)]
struct Subtrees {
    /// Best first.
    found: Vec<(Scored<BackPointer>, Fingerprint)>,
    waiting: BinaryHeap<Scored<BackPointer>>,
    /// The last one taken from `waiting`, until the next best pointers of its edge are there.
    taken: Option<BackPointer>,
}

impl Subtrees {
    /// Whether the subtree of this rank is found, or known not to exist.
    fn is_settled(&self, rank: usize) -> bool {
        rank < self.found.len() || (self.waiting.is_empty() && self.taken.is_none())
    }
}

pub(crate) struct TreeOrder {
    forest: Forest,
    chart: Chart,
    best: BestScores,
    budget: Budget,
    subtrees: FxHashMap<Vertex, Subtrees>,
    /// The next tree of each state of the root, by its final score.
    waiting: BinaryHeap<Scored<Nth>>,
    offered: Option<Nth>,
    /// For distinct strings, the texts that each vertex has had. No vertex stands for all trees.
    texts: Option<FxHashSet<(Option<Vertex>, Fingerprint)>>,
}

impl TreeOrder {
    pub(crate) fn new(
        forest: &Forest,
        scoring: Scoring<'_>,
        distinct_strings: bool,
        limit: u64,
        stop: Stop,
    ) -> Result<Self> {
        let mut budget = Budget::new(limit, stop);
        let (chart, best) = scoring.chart_of(forest, &mut budget)?;
        let waiting = chart.states_of(chart.root()).iter().zip(0..).map(|(root, state)| Scored {
            score: root.text.final_score(best.of(ROOT_CELL, state)),
            value: Nth { vertex: Vertex { cell: ROOT_CELL, state }, rank: 0 },
        });
        Ok(Self {
            forest: forest.clone(),
            waiting: waiting.collect(),
            chart,
            best,
            budget,
            subtrees: FxHashMap::with_capacity_and_hasher(
                forest.nodes().len().min(USUAL_TREE_SIZE),
                FxBuildHasher,
            ),
            offered: None,
            texts: distinct_strings.then(FxHashSet::default),
        })
    }

    /// The next tree with its score, which rounding may set a little apart from that in a list.
    pub(crate) fn next(&mut self) -> Result<Option<(Vec<Choice>, f64)>> {
        self.budget.check_stop()?;
        loop {
            if let Some(Nth { vertex, rank }) = self.offered.take() {
                let next = Nth { vertex, rank: rank + 1 };
                self.settle(next)?;
                if let Some((found, _)) = self.found(next) {
                    let root = self.chart.states_of(self.chart.root())[vertex.state as usize];
                    self.waiting
                        .push(Scored { score: root.text.final_score(found.score), value: next });
                }
            }
            let Some(Scored { score, value: tree }) = self.waiting.pop() else { return Ok(None) };
            self.settle(tree)?;
            self.offered = Some(tree);
            let text = self.subtrees[&tree.vertex].found[tree.rank].1.of_sentence();
            if self.texts.as_mut().is_none_or(|texts| texts.insert((None, text))) {
                let choices = self.choices(tree);
                self.budget.spend_parts(choices.len())?;
                return Ok(Some((choices, score)));
            }
        }
    }

    fn found(&self, nth: Nth) -> Option<&(Scored<BackPointer>, Fingerprint)> {
        self.subtrees.get(&nth.vertex)?.found.get(nth.rank)
    }

    fn is_settled(&self, nth: Nth) -> bool {
        self.subtrees.get(&nth.vertex).is_some_and(|subtrees| subtrees.is_settled(nth.rank))
    }

    fn settle(&mut self, wanted: Nth) -> Result<()> {
        let mut goals = vec![wanted];
        while let Some(&goal) = goals.last() {
            if self.is_settled(goal) {
                goals.pop();
            } else {
                goals.extend(self.work_on(goal.vertex)?);
            }
        }
        Ok(())
    }

    /// Takes a step towards the vertex's next subtree, or returns what must be settled first.
    fn work_on(&mut self, vertex: Vertex) -> Result<Option<Nth>> {
        let Some(subtrees) = self.subtrees.get(&vertex) else {
            return self.begin(vertex).map(|()| None);
        };
        if let Some(taken) = subtrees.taken {
            return Ok(self.queue_after(vertex, taken));
        }
        let Some(&next) = subtrees.waiting.peek() else { return Ok(None) };
        if let Some(part) = self.unsettled_part(next.value) {
            return Ok(Some(part));
        }
        self.budget.spend(2)?;
        let text = self.text_of(vertex, next.value);
        let is_new = self.texts.as_mut().is_none_or(|texts| texts.insert((Some(vertex), text)));
        let subtrees = self.subtrees.entry(vertex).or_default();
        subtrees.waiting.pop();
        subtrees.taken = Some(next.value);
        subtrees.found.extend(is_new.then_some((next, text)));
        Ok(None)
    }

    /// Queues each edge of the vertex with the best subtrees of its parts.
    fn begin(&mut self, vertex: Vertex) -> Result<()> {
        let mut pointers = Vec::with_capacity(1);
        for (group, edge) in self.chart.edges_of(self.best.cells[vertex.cell].slot, vertex.state) {
            let cells = self.best.parts(vertex.cell, group);
            let states = self.chart.edges[edge].part_states;
            let best_of = |part: usize| {
                Some(Nth { vertex: Vertex { cell: cells[part]?, state: states[part] }, rank: 0 })
            };
            pointers.extend(
                self.scored(vertex, BackPointer { group, edge, parts: [best_of(0), best_of(1)] }),
            );
        }
        self.budget.spend(pointers.len())?;
        self.subtrees.insert(vertex, Subtrees { waiting: pointers.into(), ..Subtrees::default() });
        Ok(())
    }

    /// Queues the pointers that are one rank worse than `taken` in one part, or returns what must be
    /// settled first.
    fn queue_after(&mut self, vertex: Vertex, taken: BackPointer) -> Option<Nth> {
        let worse_in = |part: usize| {
            let mut pointer = taken;
            pointer.parts[part].as_mut()?.rank += 1;
            Some(pointer)
        };
        // So each pair of ranks is reached from one other only.
        let has_best_second = taken.parts[1].is_none_or(|second| second.rank == 0);
        let pointers = [worse_in(0).filter(|_| has_best_second), worse_in(1)];
        if let Some(part) =
            pointers.into_iter().flatten().find_map(|pointer| self.unsettled_part(pointer))
        {
            return Some(part);
        }
        let scored = pointers.map(|pointer| self.scored(vertex, pointer?));
        let subtrees = self.subtrees.entry(vertex).or_default();
        subtrees.waiting.extend(scored.into_iter().flatten());
        subtrees.taken = None;
        None
    }

    fn unsettled_part(&self, pointer: BackPointer) -> Option<Nth> {
        pointer.parts.into_iter().flatten().find(|&part| !self.is_settled(part))
    }

    /// `None` if a part has no subtree of its rank.
    fn scored(&self, vertex: Vertex, pointer: BackPointer) -> Option<Scored<BackPointer>> {
        let mut score = self.best.added_by(vertex.cell, &self.chart.edges[pointer.edge]);
        for part in pointer.parts.into_iter().flatten() {
            score += match part.rank {
                0 => self.best.of(part.vertex.cell, part.vertex.state),
                _ => self.found(part)?.0.score,
            };
        }
        Some(Scored { score, value: pointer })
    }

    /// Worked out only for distinct strings.
    fn text_of(&self, vertex: Vertex, pointer: BackPointer) -> Fingerprint {
        if self.texts.is_none() {
            return Fingerprint::default();
        }
        let taken = self.choice_of(vertex, pointer).map(|choice| choice.in_forest(&self.forest));
        if let Some(Alternative::Word(word)) = taken {
            let slot = &self.chart.slots[self.best.cells[vertex.cell].slot];
            return Fingerprint::of(word.spelt(slot.is_first));
        }
        let parts = pointer.parts.into_iter().flatten().filter_map(|part| self.found(part));
        parts.fold(Fingerprint::default(), |text, &(_, next)| text.then(next))
    }

    fn choice_of(&self, vertex: Vertex, pointer: BackPointer) -> Option<Choice> {
        let groups = self.chart.groups_of(self.best.cells[vertex.cell].slot);
        groups[pointer.group].finishes.map(|(choice, _)| choice)
    }

    fn choices(&self, tree: Nth) -> Vec<Choice> {
        let (mut choices, mut pending) = (Vec::new(), vec![tree]);
        while let Some(Nth { vertex, rank }) = pending.pop() {
            let pointer = self.subtrees[&vertex].found[rank].0.value;
            choices.extend(self.choice_of(vertex, pointer));
            pending.extend(pointer.parts.into_iter().rev().flatten());
        }
        choices
    }
}

impl<Value: Ord> Ord for Scored<Value> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then_with(|| other.value.cmp(&self.value))
    }
}

impl<Value: Ord> PartialOrd for Scored<Value> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Value: Ord> PartialEq for Scored<Value> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<Value: Ord> Eq for Scored<Value> {}
