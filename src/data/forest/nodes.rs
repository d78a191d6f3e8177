//! A forest's nodes, checked once so that nothing after has to.

use std::sync::Arc;

use super::spelling::{Joints, TextSpan};
use crate::base::limits::{
    MAX_CANDIDATES, MAX_DEPTH, MAX_STRUCTURE_BYTES, MAX_UNPACKED_FOREST_BYTES,
};
use crate::base::memory;
use crate::{Error, Result, Warning, WarningKind};

/// About what a node of a derivation takes beside its names: brackets, an id, a score and a span.
const BYTES_PER_NODE: usize = 24;

/// Many trees in one graph. A tree takes one alternative at each node that it reaches.
///
/// Cloning is cheap, and threads may share one.
#[derive(Clone, Debug)]
pub struct Forest(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    nodes: Vec<Vec<Alternative>>,
    has_derivations: bool,
    trees: Trees,
}

/// One way to build a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Alternative {
    /// A word, or several that are one lexical entry.
    Word(ForestWord),
    /// A rule over earlier nodes.
    Rule {
        /// Needed if the forest's words have entries.
        name: Option<String>,
        /// One node or more, from left to right.
        daughters: Vec<usize>,
    },
}

/// A leaf of a forest. It needs a `form` or a `surface`, and each stands in for the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ForestWord {
    /// Its lexical entry. If one word has an entry, all must, and the trees have derivations.
    pub entry: Option<String>,
    /// The entry's type, unless the model's lexicon has it.
    pub lexical_type: Option<String>,
    /// What the derivation prints.
    pub form: Option<String>,
    /// What the string has. It may be empty.
    pub surface: Option<String>,
    /// What the string has if this is its first word, where that differs.
    pub initial: Option<String>,
    /// Whether it joins the word before it.
    pub no_space_before: bool,
    /// Whether it joins the word after it.
    pub no_space_after: bool,
}

impl ForestWord {
    pub(crate) fn spelt(&self, is_first: bool) -> TextSpan<'_> {
        let initial = self.initial.as_deref().filter(|_| is_first);
        let form = self.form.as_deref().map(str::trim);
        TextSpan {
            text: initial.or(self.surface.as_deref()).or(form).unwrap_or_default(),
            joints: Joints { before: self.no_space_before, after: self.no_space_after },
        }
    }
}

impl Alternative {
    /// None for a word.
    pub fn daughters(&self) -> &[usize] {
        match self {
            Self::Word(_) => &[],
            Self::Rule { daughters, .. } => daughters,
        }
    }

    fn own_bytes(&self) -> usize {
        let bytes = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        BYTES_PER_NODE
            + match self {
                Self::Rule { name, .. } => bytes(name),
                Self::Word(word) => {
                    let spelt = bytes(&word.surface).max(bytes(&word.initial));
                    bytes(&word.entry) + bytes(&word.lexical_type) + bytes(&word.form) + spelt
                }
            }
    }

    fn check(&self, node: usize, node_count: usize, has_derivations: bool) -> Result<(), String> {
        let is_named = |name: &Option<String>| name.as_ref().is_some_and(|name| !name.is_empty());
        match self {
            Self::Word(word) if word.form.is_none() && word.surface.is_none() => {
                Err("it has no `daughters`, and neither a `form` nor a `surface`".into())
            }
            Self::Word(word) if has_derivations && !is_named(&word.entry) => {
                Err("the word has no `entry`; either all words have one, or none".into())
            }
            Self::Word(_) => Ok(()),
            Self::Rule { daughters, .. } if daughters.is_empty() => {
                Err("the rule has no daughters".into())
            }
            Self::Rule { name, .. } if has_derivations && !is_named(name) => {
                Err("the rule has no name, which it needs because the words have entries".into())
            }
            Self::Rule { daughters, .. } => match daughters.iter().find(|&&it| it >= node) {
                None => Ok(()),
                Some(missing) if *missing >= node_count => Err(format!(
                    "its daughter {missing} is missing: the last node is {}",
                    node_count - 1
                )),
                Some(later) => Err(format!(
                    "its daughter {later} is no earlier node; daughters come first, so that there \
                     can be no cycle"
                )),
            },
        }
    }
}

/// The trees of a node or an alternative. Floats cannot overflow.
#[derive(Clone, Copy, Debug, Default)]
struct Trees {
    count: f64,
    total_bytes: f64,
    most_bytes: f64,
    most_levels: usize,
}

impl Trees {
    fn of(alternative: &Alternative, by_node: &[Self]) -> Self {
        let bytes = alternative.own_bytes() as f64;
        let alone = Self { count: 1.0, total_bytes: bytes, most_bytes: bytes, most_levels: 1 };
        alternative.daughters().iter().map(|&node| by_node[node]).fold(alone, |so_far, below| {
            Self {
                count: so_far.count * below.count,
                total_bytes: so_far.total_bytes * below.count + below.total_bytes * so_far.count,
                most_bytes: so_far.most_bytes + below.most_bytes,
                most_levels: so_far.most_levels.max(below.most_levels + 1),
            }
        })
    }

    fn or(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            total_bytes: self.total_bytes + other.total_bytes,
            most_bytes: self.most_bytes.max(other.most_bytes),
            most_levels: self.most_levels.max(other.most_levels),
        }
    }

    fn check_limits(self, has_derivations: bool) -> Result<()> {
        if self.most_bytes > MAX_STRUCTURE_BYTES as f64 {
            let limit = MAX_STRUCTURE_BYTES >> 20;
            let cause = format!("the forest has a tree larger than the limit of {limit} MiB");
            return Err(Error::limit(cause));
        }
        if has_derivations && self.most_levels > MAX_DEPTH {
            let cause =
                format!("the forest has a tree deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::limit(cause));
        }
        Ok(())
    }
}

impl Forest {
    /// Takes each node's alternatives. Daughters come before their mothers, and the root is last.
    pub fn new(nodes: Vec<Vec<Alternative>>) -> Result<Self> {
        let has_entry =
            |it: &Alternative| matches!(it, Alternative::Word(word) if word.entry.is_some());
        let has_derivations = nodes.iter().flatten().any(has_entry);
        let mut by_node = memory::with_capacity(nodes.len())?;
        for (node, alternatives) in nodes.iter().enumerate() {
            if alternatives.is_empty() {
                return Err(Error::argument(format!("node {node}: it has no alternatives")));
            }
            let mut trees = Trees::default();
            for (index, alternative) in alternatives.iter().enumerate() {
                let checked = alternative.check(node, nodes.len(), has_derivations);
                checked.map_err(|cause| Error::argument(cause).at_alternative(node, index))?;
                trees = trees.or(Trees::of(alternative, &by_node));
            }
            by_node.push(trees);
        }
        let trees = by_node.pop().ok_or_else(|| Error::argument("the forest has no nodes"))?;
        trees.check_limits(has_derivations)?;
        Ok(Self(Arc::new(Checked { nodes, has_derivations, trees })))
    }

    /// Each node's alternatives.
    pub fn nodes(&self) -> &[Vec<Alternative>] {
        &self.0.nodes
    }

    /// How many trees it stands for: exact up to 2⁵³, and infinite beyond 10³⁰⁸.
    pub fn tree_count(&self) -> f64 {
        self.0.trees.count
    }

    /// False for a forest of words, whose trees have only strings.
    pub fn has_derivations(&self) -> bool {
        self.0.has_derivations
    }

    pub(crate) fn root(&self) -> usize {
        self.0.nodes.len() - 1
    }

    /// Names the nodes that are in no tree. A chart may have dead ends, but a root that is not the
    /// last node looks the same.
    pub fn warning(&self) -> Option<Warning> {
        let is_reached = self.reached_nodes();
        let last = is_reached.iter().rposition(|&reached| !reached)?;
        let others = match is_reached[..last].iter().filter(|&&reached| !reached).count() {
            0 => "is".to_owned(),
            count => format!("and {count} more are"),
        };
        let message = format!(
            "node {last} {others} in no tree: the forest's root is its last node, {}",
            self.root()
        );
        Some(Warning::new(WarningKind::PartOfForest, message))
    }

    fn reached_nodes(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes().len()];
        is_reached[self.root()] = true;
        for (node, alternatives) in self.nodes().iter().enumerate().rev() {
            if is_reached[node] {
                let daughters = alternatives.iter().flat_map(Alternative::daughters);
                daughters.for_each(|&daughter| is_reached[daughter] = true);
            }
        }
        is_reached
    }

    /// The rules that its trees have, as a derivation's reader takes them. A name may come again.
    pub(crate) fn rule_names(&self) -> Vec<&str> {
        let nodes = self.nodes().iter().zip(self.reached_nodes()).rev();
        let mut names = Vec::new();
        for alternative in nodes.filter(|&(_, is_reached)| is_reached).flat_map(|(node, _)| node) {
            if let Alternative::Rule { name, .. } = alternative {
                let name = name.as_deref().unwrap_or_default().trim_start_matches('^');
                names.push(name.split_once('@').map_or(name, |(name, _type)| name));
            }
        }
        names
    }

    /// About how many bytes it takes.
    #[cfg(feature = "train")]
    pub(crate) fn size_in_memory(&self) -> usize {
        self.nodes().iter().flatten().map(|it| size_of_val(it) + it.own_bytes()).sum()
    }

    /// The most that the strings and derivations of any `count` of its trees take.
    pub(crate) fn bytes_of(&self, count: usize) -> usize {
        self.0.trees.total_bytes.min(count as f64 * self.0.trees.most_bytes) as usize
    }

    /// Refuses to have any `count` of its trees written out at once, if they may be too large a list.
    pub(crate) fn check_listable(&self, count: usize) -> Result<()> {
        if self.tree_count().min(count as f64) > MAX_CANDIDATES as f64 {
            return Err(Error::limit(format!(
                "the forest has more trees than the limit of {MAX_CANDIDATES} candidates"
            )));
        }
        if self.bytes_of(count) > MAX_UNPACKED_FOREST_BYTES {
            let limit = MAX_UNPACKED_FOREST_BYTES >> 30;
            let cause = format!("the forest's trees are larger than the limit of {limit} GiB");
            return Err(Error::limit(cause));
        }
        Ok(())
    }
}
