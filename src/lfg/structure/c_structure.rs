//! The phrase-structure tree, with XLE's partial nodes folded away.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::atoms::{Atom, Atoms};
use super::f_structure::{FStructure, Value};
use super::tree_facts::{Content, TreeFacts};
use crate::base::limits::MAX_DEPTH;
use crate::{Error, Result};

/// A stretch of the sentence, counted in words. Punctuation takes no room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WordSpan {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl WordSpan {
    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The number of words between two spans. It is 0 if they touch or overlap, or one is empty.
    pub(crate) fn gap(self, other: Self) -> u32 {
        let covered = self.join(other);
        (covered.end - covered.start)
            .saturating_sub(self.end - self.start + other.end - other.start)
    }

    /// The shortest span that holds the words of both.
    #[inline]
    pub(crate) fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { start: self.start.min(other.start), end: self.end.max(other.end) },
        }
    }
}

/// A constituent or a leaf.
pub(crate) struct Node {
    /// A category, or a leaf's word, stem or tag.
    pub(crate) label: Atom,
    pub(crate) is_leaf: bool,
    pub(crate) mother: Option<usize>,
    pub(crate) depth: usize,
    /// The index after the last node below it.
    pub(crate) end: usize,
    pub(crate) words: WordSpan,
    tokens_before: usize,
    /// How many pairs of [`CStructure::phi`] belong to earlier nodes.
    phi_before: usize,
}

/// A token of the sentence.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) form: Atom,
    /// False for a token that the tokenizer may have invented.
    pub(crate) has_width: bool,
}

/// What building has learnt about an entry of the facts.
#[derive(Clone, Copy, Default)]
struct EntryState {
    /// The entries of its partial node and last daughter.
    daughters: [Option<u32>; 2],
    is_mentioned: bool,
    node: Option<u32>,
}

/// The tree of one reading. It has no nodes if the export has no c-structure.
#[derive(Default)]
pub(crate) struct CStructure {
    /// In pre-order.
    pub(crate) nodes: Vec<Node>,
    /// Node indices with their variables, sorted.
    phi: Vec<(usize, u64)>,
    tokens: Vec<Token>,
    word_count: u32,
    entry_of: FxHashMap<u64, u32>,
    entry_states: Vec<EntryState>,
    /// Each token, with its place once a leaf has named it.
    token_of: FxHashMap<u64, (Token, Option<WordSpan>)>,
    /// Entries to visit, with their mothers' nodes.
    pending: Vec<(u32, Option<usize>)>,
}

impl CStructure {
    pub(crate) fn build(&mut self, facts: &TreeFacts, atoms: &Atoms) -> Result<()> {
        self.nodes.clear();
        self.tokens.clear();
        self.word_count = 0;
        self.link(facts)?;
        self.index_tokens(facts)?;
        self.pending.clear();
        self.pending.extend(self.root(facts)?.map(|root| (root, None)));
        while let Some((entry, mother)) = self.pending.pop() {
            self.visit(entry, mother, facts, atoms)?;
        }
        for index in (0..self.nodes.len()).rev() {
            if let Node { mother: Some(mother), end, words, .. } = self.nodes[index] {
                let mother = &mut self.nodes[mother];
                (mother.end, mother.words) = (mother.end.max(end), mother.words.join(words));
            }
        }
        self.index_phi(facts);
        Ok(())
    }

    pub(crate) fn daughters(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let within = move |index: usize| (index < self.nodes[node].end).then_some(index);
        successors(within(node + 1), move |&sister| within(self.nodes[sister].end))
    }

    /// The variables that a node maps to: nearly always one.
    #[inline]
    pub(crate) fn variables_of(&self, node: usize) -> impl ExactSizeIterator<Item = u64> {
        let before = |node| self.nodes.get(node).map_or(self.phi.len(), |it: &Node| it.phi_before);
        self.phi[before(node)..before(node + 1)].iter().map(|&(_, variable)| variable)
    }

    /// The f-structures that a node maps to.
    #[inline]
    pub(crate) fn values_of(&self, node: usize, graph: &FStructure) -> impl Iterator<Item = Value> {
        self.variables_of(node).filter_map(|variable| graph.value_of(variable))
    }

    /// The outermost f-structure: that of the root, else `var(0)`.
    pub(crate) fn outermost(&self, graph: &FStructure) -> Option<Value> {
        let mut variables = self.variables_of(0);
        match (variables.next(), variables.next()) {
            (Some(only), None) => graph.value_of(only),
            _ => graph.value_of(0),
        }
    }

    /// The tokens at or below `node`. One that several leaves share belongs to the first.
    pub(crate) fn tokens_of(&self, node: usize) -> &[Token] {
        let after = self.nodes.get(self.nodes[node].end);
        let end = after.map_or(self.tokens.len(), |after| after.tokens_before);
        &self.tokens[self.nodes[node].tokens_before..end]
    }

    /// Resolves ids, and checks that no node has two mothers, so that every walk ends.
    fn link(&mut self, facts: &TreeFacts) -> Result<()> {
        self.entry_of.clear();
        self.entry_states.clear();
        for (index, entry) in (0..).zip(&facts.entries) {
            let first = *self.entry_of.entry(entry.id).or_insert(index);
            let is_repeat = first != index;
            if is_repeat && !facts.agree(entry, &facts.entries[first as usize]) {
                return Err(broken(entry.id, "is defined in two ways"));
            }
            self.entry_states.push(EntryState { is_mentioned: is_repeat, ..EntryState::default() });
        }
        for (index, entry) in facts.entries.iter().enumerate() {
            let Content::Daughters(ids) = entry.content else { continue };
            if self.entry_of.len() < self.entry_states.len()
                && self.entry_of[&entry.id] != index as u32
            {
                continue;
            }
            for (side, id) in ids.into_iter().enumerate() {
                let Some(id) = id else { continue };
                let daughter = *self.entry_of.get(&id).ok_or_else(|| broken(id, "is missing"))?;
                if std::mem::replace(&mut self.entry_states[daughter as usize].is_mentioned, true) {
                    return Err(broken(id, "has two mothers, or is part of a cycle"));
                }
                self.entry_states[index].daughters[side] = Some(daughter);
            }
        }
        Ok(())
    }

    fn root(&self, facts: &TreeFacts) -> Result<Option<u32>> {
        let mut subtrees =
            (0..).zip(&facts.entries).filter(|(_, it)| matches!(it.content, Content::Daughters(_)));
        let mut roots =
            subtrees.clone().filter(|(at, _)| !self.entry_states[*at as usize].is_mentioned);
        match (roots.next(), roots.next(), subtrees.next()) {
            (Some((_, one)), Some((_, other)), _) => {
                Err(broken(other.id, &format!("is a second root, beside node {}", one.id)))
            }
            (None, _, Some(_)) => Err(Error::syntax("the c-structure is a cycle without a root")),
            (root, ..) => Ok(root.map(|(index, _)| index)),
        }
    }

    fn index_tokens(&mut self, facts: &TreeFacts) -> Result<()> {
        self.token_of.clear();
        for surface in &facts.surface_forms {
            let token = Token { form: surface.form, has_width: surface.has_width };
            let (known, _) = self.token_of.entry(surface.token).or_insert((token, None));
            if known.form != token.form {
                let cause = format!("token {} has two surface forms", surface.token);
                return Err(Error::syntax(cause));
            }
            known.has_width |= token.has_width;
        }
        Ok(())
    }

    fn visit(
        &mut self,
        index: u32,
        mother: Option<usize>,
        facts: &TreeFacts,
        atoms: &Atoms,
    ) -> Result<()> {
        let (entry, node) = (&facts.entries[index as usize], self.nodes.len());
        let depth = mother.map_or(0, |mother| self.nodes[mother].depth + 1);
        if depth > MAX_DEPTH {
            let cause = format!("the c-structure is deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::limit(cause));
        }
        let (label, tokens_before) = (entry.label, self.tokens.len());
        let (is_leaf, words) = match &entry.content {
            Content::Tokens(ids) => (true, self.place(&facts.token_ids[ids.clone()], label, atoms)),
            Content::Daughters(_) => (false, WordSpan::default()),
        };
        let (end, phi_before) = (node + 1, 0);
        self.nodes.push(Node {
            label,
            is_leaf,
            mother,
            depth,
            end,
            words,
            tokens_before,
            phi_before,
        });
        self.entry_states[index as usize].node = Some(node as u32);

        // The last daughter comes first, so the stack returns them from left to right.
        let mut part = Some(index);
        while let Some(current) = part {
            let entry = &facts.entries[current as usize];
            if current != index && matches!(entry.content, Content::Tokens(_)) {
                return Err(broken(entry.id, "is a terminal where a partial node belongs"));
            }
            let [earlier, last] = self.entry_states[current as usize].daughters;
            self.pending.extend(last.map(|last| (last, Some(node))));
            part = earlier;
        }
        Ok(())
    }

    /// The words of a leaf. Its own form stands in for a token that has no surface form.
    fn place(&mut self, token_ids: &[u64], form: Atom, atoms: &Atoms) -> WordSpan {
        let own = Token { form, has_width: true };
        let mut append = |token: Token| {
            self.tokens.push(token);
            let start = self.word_count;
            self.word_count += u32::from(atoms.text(token.form).contains(char::is_alphanumeric));
            WordSpan { start, end: self.word_count }
        };
        if token_ids.is_empty() && self.token_of.is_empty() {
            return append(own);
        }
        token_ids.iter().fold(WordSpan::default(), |words, &id| {
            let (token, place) = self.token_of.entry(id).or_insert((own, None));
            words.join(*place.get_or_insert_with(|| append(*token)))
        })
    }

    fn index_phi(&mut self, facts: &TreeFacts) {
        self.phi.clear();
        self.phi.extend(facts.phi.iter().filter_map(|(id, variable)| {
            Some((self.entry_states[*self.entry_of.get(id)? as usize].node? as usize, *variable))
        }));
        self.phi.sort_unstable_by_key(|&(node, _)| node);
        let mut before = 0;
        for (index, node) in self.nodes.iter_mut().enumerate() {
            node.phi_before = before;
            before += self.phi[before..].iter().take_while(|&&(node, _)| node == index).count();
        }
    }
}

fn broken(id: u64, fault: &str) -> Error {
    Error::syntax(format!("c-structure node {id} {fault}"))
}
