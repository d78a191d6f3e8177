//! The kinds of structure, each with what its folder provides.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::limits::check_text_bytes;
use crate::base::memory;
use crate::features::{NumericNames, TemplateSet};
use crate::lfg::templates::LfgTemplates;
use crate::tree::brackets;
use crate::tree::templates::DerivationTemplates;
use crate::{Result, Structure};

/// Which structure a model looks at, and for what.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a model has one")]
pub enum Templates {
    /// None: only the string and the caller's numbers count.
    #[default]
    NoStructure,
    /// DELPH-IN derivations, and bracketed trees.
    Derivation(DerivationTemplates),
    /// XLE's c- and f-structures.
    Lfg(LfgTemplates),
}

impl Templates {
    pub(crate) fn set(&self) -> Option<&dyn TemplateSet> {
        match self {
            Self::NoStructure => None,
            Self::Derivation(templates) => Some(templates),
            Self::Lfg(templates) => Some(templates),
        }
    }

    pub(crate) fn numeric_names(&self) -> &'static NumericNames {
        self.set().map_or(&NumericNames::USUAL, TemplateSet::numeric_names)
    }
}

/// What importing and training start from.
#[cfg(feature = "formats")]
impl Templates {
    pub(crate) fn set_mut(&mut self) -> Option<&mut dyn TemplateSet> {
        match self {
            Self::NoStructure => None,
            Self::Derivation(templates) => Some(templates),
            Self::Lfg(templates) => Some(templates),
        }
    }

    /// The templates of each kind with nothing switched on.
    pub(crate) fn all_empty(grammar: &crate::LfgGrammar) -> Vec<Self> {
        vec![
            Self::Derivation(DerivationTemplates::empty()),
            Self::Lfg(LfgTemplates::new([], grammar.clone())),
        ]
    }

    /// The published templates of each kind.
    #[cfg(feature = "train")]
    pub(crate) fn all_published(grammar: &crate::LfgGrammar) -> Vec<Self> {
        vec![
            Self::Derivation(DerivationTemplates::published()),
            Self::Lfg(LfgTemplates::published(grammar.clone())),
        ]
    }

    /// The default templates of each kind.
    #[cfg(feature = "train")]
    pub(crate) fn all_recommended(grammar: &crate::LfgGrammar) -> Vec<Self> {
        vec![
            Self::Derivation(DerivationTemplates::recommended()),
            Self::Lfg(LfgTemplates::recommended(grammar.clone())),
        ]
    }
}

impl fmt::Display for Templates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.set() {
            Some(templates) => templates.fmt(out),
            None => out.write_str("no structure"),
        }
    }
}

/// The string of a candidate that has none, for the kinds whose words spell it.
pub(crate) fn sentence(structure: Structure<'_>) -> Result<Option<String>> {
    match structure {
        Structure::Tree(text) => {
            check_text_bytes(text.len())?;
            memory::check_available(text.len())?;
            brackets::sentence(text).map(Some)
        }
        _ => Ok(None),
    }
}

/// The tree that the report draws for a structure.
#[cfg(feature = "train")]
pub(crate) fn outline(
    structure: &crate::data::ItemStructure,
) -> Result<Vec<crate::data::TreeNode>> {
    match structure.kind {
        crate::StructureKind::Derivation => crate::tree::udf::outline(&structure.text),
        crate::StructureKind::Xle => crate::lfg::xle::outline(&structure.text),
        crate::StructureKind::Tree => brackets::outline(&structure.text),
    }
}
