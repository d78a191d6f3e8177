//! Which LFG features a model uses.
//!
//! Model files of format version 1 hold these types, the groups and the grammar by position, so the
//! order of their fields and variants may not change.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::grammar::LfgGrammar;
use super::group::LfgGroup;

/// The LFG templates of a model, with what they need to know about its grammar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LfgTemplates {
    /// The groups that are on.
    pub groups: BTreeSet<LfgGroup>,
    /// The grammar-specific data.
    pub grammar: LfgGrammar,
    /// The values of `n` in `cs_embedded` and `cs_conj_nonpar`.
    pub(super) depths: BTreeSet<u32>,
    /// Imported properties with lists, which the templates do not count unless they are named here.
    pub(super) listed: BTreeSet<ListedProperty>,
}

impl LfgTemplates {
    /// The templates of the given groups.
    pub fn new(groups: impl IntoIterator<Item = LfgGroup>, grammar: LfgGrammar) -> Self {
        let groups = groups.into_iter().collect();
        Self { groups, grammar, depths: [1, 2, 3].into(), listed: BTreeSet::new() }
    }

    /// The templates of Cahill, Forst and Rohrer (2007).
    pub fn published(grammar: LfgGrammar) -> Self {
        Self::new(LfgGroup::ALL.into_iter().filter(|&it| it != LfgGroup::PhraseOrder), grammar)
    }

    /// The default: the published templates and the phrase-order features.
    pub fn recommended(grammar: LfgGrammar) -> Self {
        Self::new(LfgGroup::ALL, grammar)
    }

    pub(super) fn has(&self, group: LfgGroup) -> bool {
        self.groups.contains(&group)
    }

    pub(super) fn need_tree(&self) -> bool {
        self.groups.iter().any(|group| group.needs_tree())
    }
}

/// A property whose parameters are lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct ListedProperty {
    /// The canonical name.
    pub(super) name: String,
    pub(super) lists: Lists,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Lists {
    Attributes(Vec<String>),
    Frames { lemma: String, frames: Vec<String> },
    Aunts { aunts: Vec<String>, parents: Vec<String>, descendants: Vec<String> },
}
