//! Makes a forest's chart, from the words up.

use super::budget::Budget;
use super::chart::{Chart, Edge, EdgeGroup};
use super::distinct::Distinct;
use super::positions::{self, ByPosition};
use super::states::{Finished, Joiner, Rule, State};
use crate::base::memory;
use crate::data::forest::Choice;
use crate::tree::templates::{Growing, Position};
use crate::{Alternative, Forest, Result};

pub(super) fn split<'a>(
    forest: &'a Forest,
    joiner: &mut Joiner<'a>,
    budget: &mut Budget,
) -> Result<Chart> {
    let usual = 2 * forest.nodes().len();
    let mut splitter = Splitter {
        forest,
        joiner,
        budget,
        chart: Chart {
            slots: memory::with_capacity(usual)?,
            groups: memory::with_capacity(usual)?,
            edges: memory::with_capacity(usual)?,
            states: memory::with_capacity(usual)?,
            last_edges: memory::with_capacity(usual)?,
        },
        weighed_edges: 0,
        slots_by_node: memory::filled(ByPosition::default(), forest.nodes().len())?,
        node_states: Distinct::default(),
        node_groups: Vec::new(),
        so_far: Vec::new(),
    };
    for (node, positions) in positions::of_nodes(forest)?.into_iter().enumerate() {
        for position in positions.iter() {
            splitter.add_node(node, position)?;
        }
    }
    splitter.weigh_edges();
    Ok(splitter.chart)
}

struct Splitter<'a, 'work> {
    forest: &'a Forest,
    joiner: &'work mut Joiner<'a>,
    budget: &'work mut Budget,
    chart: Chart,
    /// The features of the later ones wait in the weigher.
    weighed_edges: usize,
    slots_by_node: Vec<ByPosition<usize>>,
    /// Of the node being added.
    node_states: Distinct<State>,
    node_groups: Vec<EdgeGroup>,
    /// The states of the daughters so far of the rule being added.
    so_far: Vec<State<Growing>>,
}

impl Splitter<'_, '_> {
    fn add_node(&mut self, node: usize, position: Position) -> Result<()> {
        for (alternative, taken) in self.forest.nodes()[node].iter().enumerate() {
            self.budget.spend(1)?;
            let choice = Choice { node, alternative };
            if let Alternative::Word(word) = taken {
                let (first_edge, is_one_word) =
                    (self.chart.edges.len(), node == self.forest.root());
                let (finished, score) =
                    self.joiner.word(word, position, is_one_word, self.budget)?;
                self.add_finishing_edge(finished, [0, 0], score);
                self.end_group(choice, Rule::default(), [None, None], first_edge);
            } else {
                let rule = self.joiner.rule(taken);
                let rule = rule.map_err(|error| error.at_alternative(node, alternative))?;
                self.add_rule(choice, rule, taken.daughters(), position)?;
            }
        }
        let state_count = self.node_states.all().len();
        self.budget.spend(state_count)?;
        let slot = self.chart.add_slot(state_count, position.is_first, self.node_groups.drain(..));
        self.node_states.move_to(&mut self.chart.states);
        *self.slots_by_node[node].at(position) = slot;
        Ok(())
    }

    fn add_rule(
        &mut self,
        choice: Choice,
        rule: Rule,
        daughters: &[usize],
        position: Position,
    ) -> Result<()> {
        let position_of = |range| positions::of_daughters(range, daughters.len(), position);
        let slot_at = |splitter: &mut Self, place: usize| {
            *splitter.slots_by_node[daughters[place]].at(position_of(place..place + 1))
        };
        let mut left = slot_at(self, 0);
        let first_states = self.chart.states_of(left);
        self.budget.spend(first_states.len())?;
        self.so_far.clear();
        self.so_far.extend(first_states.iter().map(|first| self.joiner.start(rule, first)));
        let last = daughters.len() - 1;
        for place in 1..last {
            let right = slot_at(self, place);
            left = self.add_inner_daughter(rule, [left, right], position_of(0..place + 1))?;
        }

        let first_edge = self.chart.edges.len();
        let right = (last > 0).then(|| slot_at(self, last));
        if let Some(right) = right {
            self.join_all(rule, right, position, |splitter, whole, part_states, score| {
                splitter.add_finishing_edge(
                    splitter.joiner.finish(rule, &whole),
                    part_states,
                    score,
                );
            })?;
        } else {
            for only in 0..self.so_far.len() {
                self.budget.tick()?;
                let finished = self.joiner.finish(rule, &self.so_far[only]);
                self.add_finishing_edge(finished, [only as u32, 0], 0.0);
            }
        }
        self.end_group(choice, rule, [Some(left), right], first_edge);
        Ok(())
    }

    /// Returns the slot of all the daughters so far.
    fn add_inner_daughter(
        &mut self,
        rule: Rule,
        parts: [usize; 2],
        position: Position,
    ) -> Result<usize> {
        let (first_edge, mut states) = (self.chart.edges.len(), Distinct::default());
        self.join_all(rule, parts[1], position, |splitter, longer, part_states, score| {
            splitter.add_edge(Edge {
                state: states.index_of(&longer),
                part_states,
                shape: None,
                score,
                earlier: None,
            });
        })?;
        self.so_far.clear();
        states.move_to(&mut self.so_far);
        self.budget.spend(self.so_far.len())?;
        let edges = first_edge..self.chart.edges.len();
        let group = EdgeGroup { finishes: None, parts: parts.map(Some), edges };
        Ok(self.chart.add_slot(self.so_far.len(), position.is_first, [group]))
    }

    /// Joins each state of the daughters so far to each state of the slot `right`.
    #[inline]
    fn join_all(
        &mut self,
        rule: Rule,
        right: usize,
        position: Position,
        mut add: impl FnMut(&mut Self, State<Growing>, [u32; 2], f64),
    ) -> Result<()> {
        let right_count = self.chart.slots[right].state_count;
        self.budget.spend(self.so_far.len().saturating_mul(right_count))?;
        for left_state in 0..self.so_far.len() {
            for right_state in 0..right_count {
                self.budget.tick()?;
                let (so_far, next) =
                    (&self.so_far[left_state], &self.chart.states_of(right)[right_state]);
                let (longer, score) =
                    self.joiner.extend(rule, so_far, next, position, self.budget)?;
                add(self, longer, [left_state as u32, right_state as u32], score);
            }
        }
        Ok(())
    }

    #[inline]
    fn add_finishing_edge(&mut self, (state, shape): Finished, part_states: [u32; 2], score: f64) {
        let state = self.node_states.index_of(&state);
        self.add_edge(Edge { state, part_states, shape, score, earlier: None });
    }

    /// It has the features that were counted since the last one.
    #[inline]
    fn add_edge(&mut self, edge: Edge) {
        self.chart.edges.push(edge);
        self.joiner.weigher.tally.end_candidate();
        if self.joiner.weigher.is_full() {
            self.weigh_edges();
        }
    }

    fn weigh_edges(&mut self) {
        let waiting = &mut self.chart.edges[self.weighed_edges..];
        self.joiner.weigher.add_to(waiting.iter_mut().map(|edge| &mut edge.score));
        self.weighed_edges = self.chart.edges.len();
    }

    fn end_group(
        &mut self,
        choice: Choice,
        rule: Rule,
        parts: [Option<usize>; 2],
        first_edge: usize,
    ) {
        let edges = first_edge..self.chart.edges.len();
        self.node_groups.push(EdgeGroup { finishes: Some((choice, rule.label)), parts, edges });
    }
}
