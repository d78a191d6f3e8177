//! Which LFG features a model uses.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::LfgGrammar;
use super::property::{ListedProperty, Template};
use crate::base::error::excerpt;
use crate::features::symbols_of;
use crate::{Error, Result};

/// Templates that are switched on and off together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LfgGroup {
    /// The `cs_` templates.
    CStructure,
    /// The `fs_` templates, `lex_subcat` and `verb_arg`.
    FStructure,
    /// `PRECEDES`, `VADJUNCT_PRECEDES`, `PATH` and `DISTANCE-TO-ANTECEDENT`.
    Order,
    /// `DEP11` to `DEP22`, `MOD1`, `MOD2`, `F2`, `ACTIVE`, `PASSIVE` and the kinds of noun phrase.
    Dependencies,
    /// Order by each phrase's kind, marker word and length, and what stands first in a clause.
    PhraseOrder,
}

impl LfgGroup {
    /// Every group.
    pub const ALL: [Self; 5] =
        [Self::CStructure, Self::FStructure, Self::Order, Self::Dependencies, Self::PhraseOrder];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::CStructure => "c-structure",
            Self::FStructure => "f-structure",
            Self::Order => "order",
            Self::Dependencies => "dependencies",
            Self::PhraseOrder => "phrase-order",
        }
    }

    /// The group whose templates give the feature `name`.
    pub fn of_feature(name: &str) -> Option<Self> {
        Template::find(&mut symbols_of(name)).map(|(template, _)| template.group)
    }

    fn needs_tree(self) -> bool {
        !matches!(self, Self::FStructure | Self::Dependencies)
    }
}

impl fmt::Display for LfgGroup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for LfgGroup {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                Error::argument(format!("unknown feature group `{}`", excerpt(name)))
                    .with_remedy(format!("the groups are {}", Self::ALL.map(Self::name).join(", ")))
            },
        )
    }
}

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
    /// Imported properties that no data would instantiate.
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
