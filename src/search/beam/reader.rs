//! Reads a chart's strings from left to right, a word at a time (Earley 1970).
//!
//! All the trees that start with the same words are one prefix, which knows the score of the best of
//! them (Stolcke 1995). Scores are kept as regrets: what an edge loses against the best one of its
//! vertex. A tree's score is the best of its root plus the regrets of its edges.

use std::collections::BTreeMap;

use crate::data::forest::{Choice, Joints, TextSpan};
use crate::search::best::{BestScores, ROOT_CELL, Vertex};
use crate::search::budget::Budget;
use crate::search::chart::Chart;
use crate::{Alternative, Forest, Result};

/// The start of some of the forest's strings.
#[derive(Default)]
pub(super) struct Prefix {
    pub(super) text: String,
    pub(super) joints: Joints,
    pub(super) outlook: Outlook,
    /// Each edge that its last word may have been. There is none before the first word.
    last_words: Vec<Subtree>,
}

/// The best way to go on.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// The score of the whole tree.
    pub(super) score: f64,
    /// The least text that it still needs.
    pub(super) bytes_left: usize,
}

/// A tree that ends with a prefix.
#[derive(Clone, Copy)]
pub(super) struct Whole {
    /// As in a list.
    pub(super) score: f64,
    /// Before any division by its words, like that of an outlook.
    pub(super) sum: f64,
    root: usize,
}

/// A vertex whose words may follow one prefix.
struct Goal {
    vertex: Vertex,
    /// With its best subtree, but without the bytes of that.
    outlook: Outlook,
    /// The edges that have it as a part.
    waiting: Vec<Waiting>,
}

/// An edge, as far as its words have been read.
#[derive(Clone, Copy)]
struct Subtree {
    goal: usize,
    choice: Option<Choice>,
    parts: [Option<usize>; 2],
    regret: f64,
}

#[derive(Clone, Copy)]
struct Waiting {
    subtree: Subtree,
    /// The part after the one that it waits for.
    next_part: Option<Vertex>,
}

/// The goals after one prefix whose edges are still to be tried, by slot. Mothers have later slots.
type Agenda = BTreeMap<(usize, Vertex), usize>;

pub(super) struct Reader<'a> {
    forest: &'a Forest,
    chart: Chart,
    best: BestScores,
    pub(super) budget: Budget,
    /// For each slot, with a space for each word.
    least_bytes: Vec<usize>,
    goals: Vec<Goal>,
    finished: Vec<Subtree>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(forest: &'a Forest, chart: Chart, best: BestScores, budget: Budget) -> Self {
        let (least_bytes, goals, finished) = Default::default();
        let mut reader = Self { forest, chart, best, budget, least_bytes, goals, finished };
        for slot in 0..reader.chart.slots.len() {
            let bytes = reader.chart.groups_of(slot).iter().map(|group| {
                let word = group.finishes.and_then(|(choice, _)| reader.word(slot, choice));
                let parts = group.parts.iter().flatten().map(|&part| reader.least_bytes[part]);
                word.map_or_else(|| parts.sum(), |word| word.text.len() + 1)
            });
            reader.least_bytes.push(bytes.min().unwrap_or(0));
        }
        reader
    }

    /// The prefixes that are one word longer, and the best tree that ends here.
    pub(super) fn read_on(&mut self, prefix: &Prefix) -> Result<(Vec<Prefix>, Option<Whole>)> {
        let mut agenda = Agenda::new();
        if prefix.last_words.is_empty() {
            for state in 0..self.chart.slots[self.chart.root()].state_count as u32 {
                let outlook = Outlook { score: self.best.of(ROOT_CELL, state), bytes_left: 0 };
                self.want(&mut agenda, Vertex { cell: ROOT_CELL, state }, outlook, None);
            }
        }
        let whole = self.finish(&prefix.last_words, &mut agenda)?;
        let mut longer = Vec::new();
        for ((text, joints), mut next) in self.next_words(agenda)? {
            (next.text, next.joints) = (prefix.text.clone(), prefix.joints);
            TextSpan { text, joints }.append_to(&mut next.text, &mut next.joints);
            self.budget.spend_parts(next.text.len() / 8)?;
            longer.push(next);
        }
        Ok((longer, whole))
    }

    /// The tree, each choice before those of its daughters.
    pub(super) fn choices(&self, whole: Whole) -> Vec<Choice> {
        let (mut choices, mut pending) = (Vec::new(), vec![whole.root]);
        while let Some(subtree) = pending.pop() {
            choices.extend(self.finished[subtree].choice);
            pending.extend(self.finished[subtree].parts.into_iter().rev().flatten());
        }
        choices
    }

    /// Finishes every subtree that ends with the `words`, and wants the parts that come after them.
    fn finish(&mut self, words: &[Subtree], agenda: &mut Agenda) -> Result<Option<Whole>> {
        let (mut ending, mut whole) = (BTreeMap::new(), None::<Whole>);
        words.iter().for_each(|&word| self.keep_better(&mut ending, word));
        while let Some((_, subtree)) = ending.pop_first() {
            let index = self.finished.len();
            self.finished.push(subtree);
            let Goal { vertex, outlook, ref waiting } = self.goals[subtree.goal];
            self.budget.spend(1 + waiting.len())?;
            if vertex.cell == ROOT_CELL {
                let root = &self.chart.states_of(self.chart.root())[vertex.state as usize];
                let sum = outlook.score + subtree.regret;
                let new = Whole { score: root.text.final_score(sum), sum, root: index };
                whole = whole.filter(|old| old.score >= new.score).or(Some(new));
            }
            for Waiting { subtree: mut mother, next_part } in waiting.clone() {
                mother.parts[usize::from(mother.parts[0].is_some())] = Some(index);
                mother.regret += subtree.regret;
                match next_part {
                    Some(part) => self.want_part(agenda, part, mother, None),
                    None => self.keep_better(&mut ending, mother),
                }
            }
        }
        Ok(whole)
    }

    fn keep_better(&self, by_slot: &mut BTreeMap<(usize, usize), Subtree>, new: Subtree) {
        let slot = self.slot_of(self.goals[new.goal].vertex);
        let kept = by_slot.entry((slot, new.goal)).or_insert(new);
        if new.regret > kept.regret {
            *kept = new;
        }
    }

    /// Goes down from the goals to the words that they can start with.
    fn next_words(&mut self, mut agenda: Agenda) -> Result<BTreeMap<(&'a str, Joints), Prefix>> {
        let mut words = BTreeMap::<_, Prefix>::new();
        while let Some(((slot, vertex), goal)) = agenda.pop_last() {
            for (group, edge) in Vec::from_iter(self.chart.edges_of(slot, vertex.state)) {
                self.budget.spend(1)?;
                let (cells, edge) = (self.best.parts(vertex.cell, group), &self.chart.edges[edge]);
                let parts =
                    [0, 1].map(|at| Some(Vertex { cell: cells[at]?, state: edge.part_states[at] }));
                let best_of = |vertex: &Vertex| self.best.of(vertex.cell, vertex.state);
                let below: f64 = parts.iter().flatten().map(best_of).sum();
                let regret = self.best.added_by(vertex.cell, edge) + below - best_of(&vertex);
                let choice = self.chart.groups_of(slot)[group].finishes.map(|(choice, _)| choice);
                let subtree = Subtree { goal, choice, parts: [None; 2], regret };
                if let [Some(first), second] = parts {
                    self.want_part(&mut agenda, first, subtree, second);
                } else if let Some(word) = choice.and_then(|choice| self.word(slot, choice)) {
                    let (outlook, last_words) = (self.outlook_of(subtree), vec![subtree]);
                    let new = Prefix { outlook, last_words, ..Prefix::default() };
                    words.entry((word.text, word.joints)).or_default().merge(new);
                }
            }
        }
        Ok(words)
    }

    fn want_part(
        &mut self,
        agenda: &mut Agenda,
        part: Vertex,
        subtree: Subtree,
        next_part: Option<Vertex>,
    ) {
        let mut outlook = self.outlook_of(subtree);
        outlook.bytes_left += next_part.map_or(0, |next| self.least_bytes[self.slot_of(next)]);
        self.want(agenda, part, outlook, Some(Waiting { subtree, next_part }));
    }

    fn want(&mut self, agenda: &mut Agenda, vertex: Vertex, outlook: Outlook, by: Option<Waiting>) {
        let goal = *agenda.entry((self.slot_of(vertex), vertex)).or_insert(self.goals.len());
        if goal == self.goals.len() {
            self.goals.push(Goal { vertex, outlook, waiting: Vec::with_capacity(1) });
        }
        self.goals[goal].outlook.keep_better(outlook);
        self.goals[goal].waiting.extend(by);
    }

    fn outlook_of(&self, subtree: Subtree) -> Outlook {
        let outlook = self.goals[subtree.goal].outlook;
        Outlook { score: outlook.score + subtree.regret, ..outlook }
    }

    fn slot_of(&self, vertex: Vertex) -> usize {
        self.best.cells[vertex.cell].slot
    }

    fn word(&self, slot: usize, choice: Choice) -> Option<TextSpan<'a>> {
        let Alternative::Word(word) = choice.in_forest(self.forest) else { return None };
        Some(word.spelt(self.chart.slots[slot].is_first))
    }
}

impl Prefix {
    /// Takes in other trees that start with the same text.
    pub(super) fn merge(&mut self, other: Self) {
        if self.last_words.is_empty() {
            *self = other;
        } else {
            self.outlook.keep_better(other.outlook);
            self.last_words.extend(other.last_words);
        }
    }

    /// Whether the same strings seem to follow both.
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        let node =
            |it: &Self| it.last_words.iter().flat_map(|it| it.choice).map(|it| it.node).min();
        self.outlook.bytes_left == other.outlook.bytes_left && node(self) == node(other)
    }
}

impl Outlook {
    fn keep_better(&mut self, other: Self) {
        if (other.score, self.bytes_left) > (self.score, other.bytes_left) {
            *self = other;
        }
    }
}
