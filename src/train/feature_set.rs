//! Which features training may use, in named groups.

use crate::features::Measure;
use crate::tree::templates::RedwoodsName;
use crate::{DerivationTemplates, Error, LfgGrammar, LfgGroup, LfgTemplates, Result, Templates};

/// A starting point for a [`FeatureSet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Preset {
    /// The published templates, and those that proved significantly better
    #[default]
    Default,
    /// Velldal (2008) for derivations; Cahill, Forst and Rohrer (2007) for XLE
    Published,
    /// No structure: only language models, the word count and the caller's features
    None,
}

/// A generator that is to apply the model by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Host {
    /// Local trees with ancestors, but no words
    Ace,
    /// Local trees and words, but no ancestors
    Lkb,
}

/// Which kind of structure some items have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    NoStructure,
    Derivation,
    Lfg,
}

/// The templates for either kind of structure, and the measures. The items decide which apply.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureSet {
    /// For derivations.
    pub derivation: DerivationTemplates,
    lfg: LfgTemplates,
    lm: bool,
    unknown_words: bool,
    /// By default words are counted along with a language model, and where there is no structure.
    word_count: Option<bool>,
    caller: bool,
    host: Option<Host>,
}

const MEASURE_GROUPS: [&str; 4] = ["lm", "unknown-words", "word-count", "caller"];

impl FeatureSet {
    /// A preset, with what the LFG templates must know of the grammar.
    pub fn new(preset: Preset, grammar: LfgGrammar) -> Self {
        let (derivation, lfg) = match preset {
            Preset::Default => {
                (DerivationTemplates::recommended(), LfgTemplates::recommended(grammar))
            }
            Preset::Published => {
                (DerivationTemplates::published(), LfgTemplates::published(grammar))
            }
            Preset::None => {
                let off = DerivationTemplates {
                    local_trees: false,
                    type_ngrams: 0,
                    ..DerivationTemplates::published()
                };
                (off, LfgTemplates::new([], grammar))
            }
        };
        Self {
            derivation,
            lfg,
            lm: true,
            unknown_words: true,
            word_count: None,
            caller: true,
            host: None,
        }
    }

    /// Only the features that `host` looks up, with word forms in their own case.
    pub fn for_host(host: Host) -> Self {
        let grandparenting = if host == Host::Ace { 4 } else { 0 };
        Self {
            derivation: DerivationTemplates {
                grandparenting,
                local_trees: true,
                ..Default::default()
            },
            word_count: Some(false),
            caller: false,
            host: Some(host),
            ..Self::new(Preset::None, LfgGrammar::default())
        }
    }

    /// The name of every group.
    pub fn group_names() -> Vec<&'static str> {
        let lfg = LfgGroup::ALL.iter().map(|group| group.name());
        DerivationTemplates::group_names().chain(lfg).chain(MEASURE_GROUPS).collect()
    }

    /// Switches a group on or off.
    pub fn switch(&mut self, group: &str, on: bool) -> Result<()> {
        match group {
            "lm" => self.lm = on,
            "unknown-words" => self.unknown_words = on,
            "word-count" => self.word_count = Some(on),
            "caller" => self.caller = on,
            _ if self.derivation.switch(group, on) => {}
            _ => {
                let names = Self::group_names().join(", ");
                let unknown =
                    |_| Error::argument(format!("{group:?} is not a group of features: {names}"));
                let group: LfgGroup = group.parse().map_err(unknown)?;
                let others = self.lfg.groups.iter().copied().filter(|&other| other != group);
                self.lfg =
                    LfgTemplates::new(others.chain(on.then_some(group)), self.lfg.grammar.clone());
            }
        }
        Ok(())
    }

    pub(super) fn templates(&self, family: Family) -> Templates {
        match family {
            Family::Derivation if !self.derivation.is_empty() => {
                Templates::Derivation(self.derivation.clone())
            }
            Family::Lfg if !self.lfg.groups.is_empty() => Templates::Lfg(self.lfg.clone()),
            _ => Templates::NoStructure,
        }
    }

    pub(super) fn has_host(&self) -> bool {
        self.host.is_some()
    }

    pub(super) fn uses_lms(&self) -> bool {
        self.lm
    }

    pub(super) fn counts_words(&self, family: Family, has_lms: bool) -> bool {
        self.word_count.unwrap_or(if has_lms { self.lm } else { family == Family::NoStructure })
    }

    /// Whether the feature with this name, which a set at least as wide found, is in this set.
    pub(super) fn covers(&self, family: Family, has_lms: bool, name: &str) -> bool {
        match (Measure::named(name), family) {
            (Some(Measure::LnProb(_) | Measure::NeuralLnProb), _) => self.lm,
            (Some(Measure::UnknownWords(_)), _) => self.lm && self.unknown_words,
            (Some(Measure::WordCount), _) => self.counts_words(family, has_lms),
            (Some(Measure::Caller(_)), _) => self.caller,
            (None, Family::Lfg) => {
                LfgGroup::of_feature(name).is_some_and(|group| self.lfg.groups.contains(&group))
            }
            (None, _) => {
                self.derivation.covers(name) && self.host.is_none_or(|host| host.applies(name))
            }
        }
    }
}

impl Host {
    fn applies(self, name: &str) -> bool {
        RedwoodsName::parse(name).is_ok_and(|name| match self {
            Self::Ace => name.is_applied_by_ace(),
            Self::Lkb => name.is_applied_by_lkb(),
        })
    }
}
