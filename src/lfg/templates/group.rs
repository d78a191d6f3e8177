//! The groups of LFG templates.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::excerpt;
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

    pub(super) fn needs_tree(self) -> bool {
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
        let is_named = |group: &Self| group.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::argument(format!("unknown feature group `{}`", excerpt(name)))
                .with_remedy(format!("the groups are {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}
