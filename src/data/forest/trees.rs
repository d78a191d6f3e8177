//! A forest's trees, each written as a string and a derivation.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::nodes::{Alternative, Forest, ForestWord};
use super::spelling::{Joints, push_form, push_name};
use crate::Result;
use crate::data::candidate::Candidate;
use crate::data::structure::Structure;

/// One tree of a forest.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ForestTree {
    /// Its sentence.
    pub string: String,
    /// In UDX, with the ids of its subtrees. A forest of words has none.
    pub derivation: Option<String>,
    /// Daughters come before their mother, from left to right, so the last is the whole tree.
    pub subtrees: Vec<Subtree>,
}

/// A node that a tree reaches, with all that the tree has below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Subtree {
    /// The same in every tree of one search that has this subtree. Ids count up from 0.
    pub id: usize,
    /// Its index in the forest.
    pub node: usize,
    /// The index of the alternative taken there.
    pub alternative: usize,
}

impl ForestTree {
    /// The view that a ranker takes.
    pub fn candidate(&self) -> Candidate<'_> {
        let structure = self.derivation.as_deref().map(Structure::Derivation);
        Candidate { structure, ..Candidate::from_string(&self.string) }
    }
}

/// The alternative taken at a node. A tree is a list of these, each before those of its daughters.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) node: usize,
    pub(crate) alternative: usize,
}

impl Choice {
    pub(crate) fn in_forest(self, forest: &Forest) -> &Alternative {
        &forest.nodes()[self.node][self.alternative]
    }
}

impl Alternative {
    /// Appends its node of a derivation, without any daughters and the closing bracket.
    pub(crate) fn open_derivation(&self, id: usize, out: &mut String) {
        match self {
            Self::Word(word) => word.open_derivation(id, out),
            Self::Rule { name, .. } => open_node(id, name.as_deref(), None, out),
        }
    }
}

impl ForestWord {
    pub(crate) fn open_derivation(&self, id: usize, out: &mut String) {
        open_node(id, self.entry.as_deref(), self.lexical_type.as_deref(), out);
        out.push_str(" (");
        push_form(self.form.as_deref().unwrap_or(self.spelt(false).text), out);
        out.push(')');
    }
}

fn open_node(id: usize, name: Option<&str>, lexical_type: Option<&str>, out: &mut String) {
    _ = write!(out, "({id} ");
    push_name(name.unwrap_or_default(), out);
    if let Some(lexical_type) = lexical_type {
        out.push('@');
        push_name(lexical_type, out);
    }
    // A subtree has no score or span of its own, since it may stand in many places.
    out.push_str(" 0 -1 -1");
}

/// Writes trees of one forest, and remembers the ids of their subtrees.
#[derive(Default)]
pub(crate) struct TreeWriter {
    /// By a subtree's node, alternative and daughters' ids.
    ids: FxHashMap<Box<[usize]>, usize>,
}

impl TreeWriter {
    pub(crate) fn write(&mut self, forest: &Forest, choices: &[Choice]) -> ForestTree {
        let (mut string, mut joints, mut is_first) = (String::new(), Joints::default(), true);
        let mut derivation = forest.has_derivations().then(String::new);
        self.ids.reserve(choices.len());
        let mut subtrees = Vec::with_capacity(choices.len());
        // Each with the number of its daughters that have not begun.
        let mut open: Vec<(Subtree, usize)> = Vec::new();
        for (&choice, id) in choices.iter().zip(self.ids_of(forest, choices)) {
            let taken = choice.in_forest(forest);
            if let Some((_, to_come)) = open.last_mut() {
                *to_come -= 1;
                derivation.iter_mut().for_each(|text| text.push(' '));
            }
            derivation.iter_mut().for_each(|text| taken.open_derivation(id, text));
            if let Alternative::Word(word) = taken {
                word.spelt(std::mem::take(&mut is_first)).append_to(&mut string, &mut joints);
            }
            let subtree = Subtree { id, node: choice.node, alternative: choice.alternative };
            open.push((subtree, taken.daughters().len()));
            while let Some((finished, _)) = open.pop_if(|(_, to_come)| *to_come == 0) {
                derivation.iter_mut().for_each(|text| text.push(')'));
                subtrees.push(finished);
            }
        }
        ForestTree { string, derivation, subtrees }
    }

    /// The id of the subtree that each choice starts.
    fn ids_of(&mut self, forest: &Forest, choices: &[Choice]) -> Vec<usize> {
        let mut ids = vec![0; choices.len()];
        let (mut motherless, mut key) = (Vec::new(), Vec::new());
        for (choice, id) in choices.iter().zip(&mut ids).rev() {
            let daughters = choice.in_forest(forest).daughters().len();
            key.clear();
            key.extend([choice.node, choice.alternative]);
            key.extend(motherless.drain(motherless.len() - daughters..));
            let new_id = self.ids.len();
            *id = match self.ids.get(&key[..]) {
                Some(&known) => known,
                None => *self.ids.entry(key[..].into()).or_insert(new_id),
            };
            motherless.push(*id);
        }
        ids
    }
}

impl Forest {
    /// Every tree, with the choice at the last word turning fastest. Too many or too large ones
    /// are refused by counting, before any is made.
    pub fn unpack(&self) -> Result<impl Iterator<Item = ForestTree>> {
        self.check_listable(usize::MAX)?;
        let mut writer = TreeWriter::default();
        let first = self.completed(Vec::new());
        let all = std::iter::successors(Some(first), |choices| self.after(choices));
        Ok(all.map(move |choices| writer.write(self, &choices)))
    }

    fn after(&self, choices: &[Choice]) -> Option<Vec<Choice>> {
        let can_turn = |choice: &Choice| choice.alternative + 1 < self.nodes()[choice.node].len();
        let turning = choices.iter().rposition(can_turn)?;
        let mut start = choices[..=turning].to_vec();
        start[turning].alternative += 1;
        Some(self.completed(start))
    }

    /// The tree that starts with `choices`, and takes the first alternative from there on.
    fn completed(&self, choices: Vec<Choice>) -> Vec<Choice> {
        self.completed_by(choices, |_| 0)
    }

    /// The tree that starts with `choices`, and takes what `choose` says at each later node.
    pub(super) fn completed_by(
        &self,
        mut choices: Vec<Choice>,
        mut choose: impl FnMut(usize) -> usize,
    ) -> Vec<Choice> {
        let (mut pending, mut place) = (vec![self.root()], 0);
        while let Some(node) = pending.pop() {
            if place == choices.len() {
                choices.push(Choice { node, alternative: choose(node) });
            }
            pending.extend(choices[place].in_forest(self).daughters().iter().rev());
            place += 1;
        }
        choices
    }
}
