//! Runs a model's templates over an item's candidates.

use serde::{Deserialize, Serialize};

use super::{Naming, Tally};
use crate::lfg::templates::{LfgScratch, LfgTemplates};
use crate::tree::graph::Forest;
use crate::tree::templates::{DerivationExtractor, DerivationScratch, DerivationTemplates};
use crate::{Candidate, Error, Result, Structure};

/// Shared work is forgotten once this much is stored, so that it stays in the processor's cache
/// and memory does not grow with the list.
const RUN_SIZE: usize = 1 << 15;

/// Which structure a model looks at, and for what.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a model has one")]
pub enum Templates {
    /// None: only the string and the caller's numbers count.
    #[default]
    NoStructure,
    /// DELPH-IN derivations.
    Derivation(DerivationTemplates),
    /// XLE's c- and f-structures.
    Lfg(LfgTemplates),
}

impl Templates {
    #[cfg(feature = "train")]
    pub(crate) fn uses_lexical_types(&self) -> bool {
        matches!(self, Self::Derivation(templates) if templates.uses_lexical_types())
    }
}

impl std::fmt::Display for Templates {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoStructure => out.write_str("no structure"),
            Self::Derivation(templates) => templates.fmt(out),
            Self::Lfg(templates) => {
                let groups: Vec<&str> = templates.groups.iter().map(|group| group.name()).collect();
                out.write_str(&groups.join(", "))
            }
        }
    }
}

/// [`Templates`], ready to run.
pub(crate) enum Extractor {
    NoStructure,
    Derivation(DerivationExtractor),
    Lfg(Box<LfgTemplates>),
}

/// The working memory of an [`Extractor`], and what it has found.
#[derive(Default)]
pub(crate) struct Extraction<Names: Naming> {
    pub(crate) tally: Tally<Names>,
    derivations: DerivationScratch,
    lfg: LfgScratch,
}

impl<Names: Naming> Extraction<Names> {
    /// The derivations of the candidates in the tally.
    pub(crate) fn forest(&self) -> &Forest {
        self.derivations.forest()
    }

    pub(crate) fn size(&self) -> usize {
        self.tally.size() + self.forest().size()
    }

    fn clear(&mut self) {
        self.tally.clear();
        self.derivations.clear();
        self.lfg.clear();
    }
}

impl Extractor {
    pub(crate) fn new(templates: &Templates) -> Result<Self> {
        Ok(match templates {
            Templates::NoStructure => Self::NoStructure,
            Templates::Derivation(templates) => {
                Self::Derivation(DerivationExtractor::new(templates)?)
            }
            Templates::Lfg(templates) => Self::Lfg(Box::new(templates.clone())),
        })
    }

    /// Calls `consume` for each run of candidates, with their indices and their features.
    /// `type_of` gives the lexical type of the entry with a hash.
    pub(crate) fn extract<'a, Names: Naming>(
        &self,
        candidates: &[Candidate<'_>],
        type_of: &'a dyn Fn(u64) -> Option<&'a str>,
        found: &mut Extraction<Names>,
        mut consume: impl FnMut(std::ops::Range<usize>, &Extraction<Names>) -> Result<()>,
    ) -> Result<()> {
        let mut first = 0;
        for index in 0..candidates.len() {
            if index == first {
                found.clear();
            }
            self.extract_one(candidates, index, type_of, found)
                .map_err(|error| error.in_candidate(index))?;
            found.tally.end_candidate();
            if found.size() > RUN_SIZE || index + 1 == candidates.len() {
                consume(first..index + 1, found)?;
                first = index + 1;
            }
        }
        Ok(())
    }

    #[inline]
    fn extract_one<'a, Names: Naming>(
        &self,
        candidates: &[Candidate<'_>],
        index: usize,
        type_of: &'a dyn Fn(u64) -> Option<&'a str>,
        found: &mut Extraction<Names>,
    ) -> Result<()> {
        let refuse = |needed: &str, given: &str| {
            Err(Error::mismatch(format!("the model needs {needed}, but the candidate has {given}")))
        };
        match (self, candidates[index].structure) {
            (Self::NoStructure, _) => Ok(()),
            (Self::Lfg(templates), Some(Structure::Xle(text))) => {
                templates.emit(text, &mut found.lfg, &mut found.tally)
            }
            (Self::Derivation(_), Some(Structure::Xle(_))) => {
                refuse("a derivation", "an XLE structure")
            }
            (Self::Derivation(extractor), Some(_)) => {
                let text_of = |index: usize| {
                    let structure = candidates.get(index).and_then(|candidate| candidate.structure);
                    structure.map(Structure::bytes).unwrap_or_default()
                };
                extractor.emit(index, text_of, type_of, &mut found.derivations, &mut found.tally)
            }
            (Self::Derivation(_), None) => refuse("a derivation", "none"),
            (Self::Lfg(_), Some(_)) => refuse("an XLE structure", "a derivation"),
            (Self::Lfg(_), None) => refuse("an XLE structure", "none"),
        }
    }
}
