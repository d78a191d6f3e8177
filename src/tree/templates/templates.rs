//! Which features of a derivation a model counts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ExtraTemplate;
use crate::base::limits::{MAX_DEPTH, MAX_ORDER};
use crate::{Error, Result};

/// The templates for DELPH-IN derivations. The default has none switched on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DerivationTemplates {
    /// The most ancestors in a feature of type 1, 2 or 5.
    pub grandparenting: usize,
    /// Type 1: a node with its daughters, or a lexical type with its word.
    pub local_trees: bool,
    /// Type 2: a branching node with one of its daughters.
    pub active_edges: bool,
    /// Type 5: 1 for how uneven the daughters' lengths are, 2 for each daughter's length too.
    pub constituent_weight: u8,
    /// Types 10 and 11: the longest n-gram of lexical types, or 0.
    pub type_ngrams: usize,
    /// Types 10 and 11: the longest n-gram of lexical entries, or 0.
    pub entry_ngrams: usize,
    /// realrank's own templates, which a `.mem` file cannot hold.
    pub extras: BTreeSet<ExtraTemplate>,
    /// Whether local trees name a preterminal by its entry rather than its lexical type.
    pub by_entry: bool,
    /// Whether word forms are lower-cased, since the LKB and ACE differ in their case.
    pub fold_case: bool,
}

impl DerivationTemplates {
    /// Velldal's (2008) final choice: three levels of grandparenting, and trigrams.
    pub fn published() -> Self {
        Self {
            grandparenting: 3,
            local_trees: true,
            type_ngrams: 3,
            fold_case: true,
            ..Self::default()
        }
    }

    /// The published templates, and those that proved significantly better.
    pub fn recommended() -> Self {
        Self { extras: ExtraTemplate::ALL.into(), ..Self::published() }
    }

    /// Names every word by its entry, so that no lexical types are needed.
    pub fn use_entries_for_types(&mut self) {
        self.by_entry = true;
        self.entry_ngrams = self.entry_ngrams.max(std::mem::take(&mut self.type_ngrams));
    }

    /// Switches on what the feature with this name needs.
    #[cfg(feature = "formats")]
    pub(crate) fn include_feature(&mut self, name: &str) -> Result<()> {
        use super::Template;
        if let Some(extra) = ExtraTemplate::named(name.split(' ').next().unwrap_or_default()) {
            self.extras.insert(extra);
            return Ok(());
        }
        let (longest, needed) = match Template::of(name)? {
            Template::LocalTree { level } => {
                self.local_trees = true;
                (&mut self.grandparenting, level)
            }
            Template::ActiveEdge { level } => {
                self.active_edges = true;
                (&mut self.grandparenting, level)
            }
            Template::Skew { level } => {
                self.constituent_weight = self.constituent_weight.max(1);
                (&mut self.grandparenting, level)
            }
            Template::LengthBins { level } => {
                self.constituent_weight = 2;
                (&mut self.grandparenting, level)
            }
            Template::WordNgram { order, of_types } | Template::Ngram { order, of_types } => {
                (if of_types { &mut self.type_ngrams } else { &mut self.entry_ngrams }, order)
            }
        };
        *longest = needed.max(*longest);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.grandparenting > MAX_DEPTH {
            Err(Error::limit(format!("grandparenting is beyond the limit of {MAX_DEPTH} levels")))
        } else if self.type_ngrams.max(self.entry_ngrams) > MAX_ORDER {
            Err(Error::limit(format!("the n-gram order is beyond the limit of {MAX_ORDER}")))
        } else {
            Ok(())
        }
    }
}

/// The templates as named groups, which training switches.
#[cfg(feature = "train")]
impl DerivationTemplates {
    pub(crate) fn group_names() -> impl Iterator<Item = &'static str> {
        ["local-trees", "active-edges", "constituent-weights", "type-ngrams", "entry-ngrams"]
            .into_iter()
            .chain(ExtraTemplate::ALL.map(ExtraTemplate::name))
    }

    /// Returns whether there is such a group. One that is on already keeps its size.
    pub(crate) fn switch(&mut self, group: &str, on: bool) -> bool {
        let resize = |size: &mut usize, default: usize| match (on, *size) {
            (false, _) => *size = 0,
            (true, 0) => *size = default,
            (true, _) => {}
        };
        match group {
            "local-trees" => self.local_trees = on,
            "active-edges" => self.active_edges = on,
            "constituent-weights" => self.constituent_weight = if on { 2 } else { 0 },
            "type-ngrams" => resize(&mut self.type_ngrams, 3),
            "entry-ngrams" => resize(&mut self.entry_ngrams, 2),
            _ => match ExtraTemplate::named(group) {
                Some(extra) if on => drop(self.extras.insert(extra)),
                Some(extra) => drop(self.extras.remove(&extra)),
                None => return false,
            },
        }
        true
    }

    /// Whether these templates yield the feature with this name.
    pub(crate) fn covers(&self, name: &str) -> bool {
        let mut widened = self.clone();
        widened.include_feature(name).is_ok() && widened == *self
    }

    pub(crate) fn is_empty(&self) -> bool {
        let mut none = self.clone();
        Self::group_names().all(|group| none.switch(group, false)) && none == *self
    }

    pub(crate) fn uses_lexical_types(&self) -> bool {
        let mut by_entry = self.clone();
        by_entry.switch("entry-ngrams", false);
        self.type_ngrams > 0 || !(self.by_entry || by_entry.is_empty())
    }
}

impl std::fmt::Display for DerivationTemplates {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let switches = [
            (self.local_trees, "local trees".to_owned()),
            (self.active_edges, "active edges".to_owned()),
            (
                self.constituent_weight > 0,
                format!("constituent weight {}", self.constituent_weight),
            ),
            (true, format!("grandparenting {}", self.grandparenting)),
            (self.type_ngrams > 0, format!("type {}-grams", self.type_ngrams)),
            (self.entry_ngrams > 0, format!("entry {}-grams", self.entry_ngrams)),
            (self.by_entry, "entries as labels".to_owned()),
        ];
        let on: Vec<String> =
            switches.into_iter().filter_map(|(on, name)| on.then_some(name)).collect();
        let extras = self.extras.iter().map(|extra| extra.name().to_owned());
        out.write_str(&on.into_iter().chain(extras).collect::<Vec<_>>().join(", "))
    }
}
