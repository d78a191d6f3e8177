//! The header of a model file of format version 1. It is bincode, which goes by position, so
//! nothing here may change. Nor may the order of the variants and fields of the types that it
//! shares with today's header; the tests open files that have each of them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::settings::{self, BaseScore, CascadeSettings, TrainedLm};
use crate::kinds;
use crate::lfg::templates::LfgTemplates;
use crate::lm::Conventions;
use crate::tree::templates::{self, ExtraTemplate};

#[derive(Deserialize)]
pub(super) struct Header {
    templates: Templates,
    /// The identity and the name of each.
    lms: Vec<(u64, String)>,
    tokenized: bool,
    base: BaseScore,
    required_features: Vec<String>,
    /// The neural model's identity and name, and how many strings it sees.
    cascade: Option<(u64, String, usize)>,
    training_items: u64,
    weight_unit: f64,
    rule_names: u64,
    lexical_entries: u64,
    needs_lexical_types: bool,
}

#[derive(Deserialize)]
enum Templates {
    NoStructure,
    Derivation(DerivationTemplates),
    Lfg(Box<LfgTemplates>),
}

#[derive(Deserialize)]
struct DerivationTemplates {
    grandparenting: usize,
    local_trees: bool,
    active_edges: bool,
    constituent_weight: u8,
    type_ngrams: usize,
    entry_ngrams: usize,
    extras: BTreeSet<ExtraTemplate>,
    by_entry: bool,
    fold_case: bool,
}

impl From<Header> for settings::Header {
    fn from(old: Header) -> Self {
        let trained_lm =
            |(identity, name)| TrainedLm { identity, name, conventions: Conventions::default() };
        let cascade = |(identity, name, best)| CascadeSettings {
            neural: settings::NeuralIdentity { identity, name },
            best,
            margin: None,
            scores_end: false,
            probe: None,
        };
        Self {
            settings: settings::Settings {
                templates: old.templates.into(),
                string_templates: Default::default(),
                lms: old.lms.into_iter().map(trained_lm).collect(),
                tokenized: old.tokenized,
                base: old.base,
                required_features: old.required_features,
                cascade: old.cascade.map(cascade),
                training_items: old.training_items,
                needs_lexical_types: old.needs_lexical_types,
            },
            weight_unit: old.weight_unit,
            rule_names: old.rule_names,
            lexical_entries: old.lexical_entries,
        }
    }
}

impl From<Templates> for kinds::Templates {
    fn from(old: Templates) -> Self {
        match old {
            Templates::NoStructure => Self::NoStructure,
            Templates::Lfg(templates) => Self::Lfg(*templates),
            Templates::Derivation(old) => Self::Derivation(templates::DerivationTemplates {
                grandparenting: old.grandparenting,
                local_trees: old.local_trees,
                active_edges: old.active_edges,
                constituent_weight: old.constituent_weight,
                type_ngrams: old.type_ngrams,
                entry_ngrams: old.entry_ngrams,
                extras: old.extras,
                by_entry: old.by_entry,
                fold_case: old.fold_case,
                ..Default::default()
            }),
        }
    }
}
