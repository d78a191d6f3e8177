//! Which features training may use, in named groups.

use std::collections::BTreeMap;

use crate::data::Item;
use crate::features::{FeatureKind, TemplateSet};
use crate::kinds::Templates;
use crate::strings::{StringTemplate, StringTemplates};
use crate::tree::templates::DerivationTemplates;
use crate::{Error, LfgGrammar, Result, StructureKind};

pub(super) const LM: &str = "lm";
pub(super) const UNKNOWN_WORDS: &str = "unknown-words";
pub(super) const WORD_COUNT: &str = "word-count";
const CONSENSUS: &str = "consensus";
const CALLER: &str = "caller";
/// Stands for the usual groups of the string alone.
pub(super) const STRINGS: &str = "strings";

/// The user's choice of features.
#[derive(Clone, Debug, Default)]
pub struct FeatureOptions {
    /// The templates to start from.
    pub preset: Preset,
    /// Groups to switch on.
    pub with: Vec<String>,
    /// Groups to switch off.
    pub without: Vec<String>,
    /// The sizes of the Redwoods templates.
    pub sizes: Sizes,
    /// Whether lexical entries stand in place of their types.
    pub by_entry: bool,
    /// Whether word forms are told apart by their case.
    pub keep_case: bool,
    /// What the LFG templates must know of the grammar.
    pub lfg_grammar: LfgGrammar,
    /// Only what this generator applies by itself, in place of all the above.
    pub generator: Option<Generator>,
}

/// A starting point for a set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    /// The published templates, and those that proved significantly better.
    #[default]
    Default,
    /// Velldal (2008) for derivations; Cahill, Forst and Rohrer (2007) for XLE.
    Published,
    /// No structure: only language models, the word count, consensus and the caller's features.
    None,
}

/// A generator that is to apply the model by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Local trees with ancestors, but no words.
    Ace,
    /// Local trees and words, but no ancestors.
    Lkb,
}

/// The sizes of the Redwoods templates, where they differ from the preset's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// The most ancestors above a local tree.
    pub grandparenting: Option<usize>,
    /// The longest n-gram of lexical types.
    pub ngram: Option<usize>,
    /// Whether a branching node is counted with each one of its daughters.
    pub active_edges: Option<bool>,
    /// 1 counts how uneven the daughters' lengths are, and 2 each daughter's length too.
    pub constituent_weight: Option<u8>,
}

/// The name of every group of features.
pub fn group_names() -> Vec<&'static str> {
    let kinds = Templates::all_empty(&LfgGrammar::default());
    let of_structures = kinds.iter().filter_map(Templates::set).flat_map(TemplateSet::groups);
    let of_strings = StringTemplate::ALL.map(StringTemplate::name);
    of_structures
        .chain(of_strings)
        .chain([STRINGS, LM, UNKNOWN_WORDS, WORD_COUNT, CONSENSUS, CALLER])
        .collect()
}

/// What the items of a run have in common, and the usual features depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ItemKind {
    pub(super) structure: Option<StructureKind>,
    /// Told apart only where there is no structure.
    is_translation: bool,
}

impl ItemKind {
    pub(super) fn of(item: &Item) -> Self {
        let mut structures = item.candidates.iter().filter_map(|it| it.structure.as_ref());
        let structure = structures.next().map(|structure| structure.kind);
        Self { structure, is_translation: structure.is_none() && item.is_nbest }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let of_structure = |&kind| Self { structure: Some(kind), is_translation: false };
        let of_strings = |is_translation| Self { structure: None, is_translation };
        StructureKind::ALL.iter().map(of_structure).chain([false, true].map(of_strings))
    }
}

/// The templates for every kind of structure, and the numeric features. The items decide which apply.
#[derive(Clone, Debug)]
pub(super) struct FeatureSet {
    templates: Vec<Templates>,
    /// Those that the user switched on or off.
    string_templates: BTreeMap<StringTemplate, bool>,
    /// Whether the others are on where there is no structure.
    has_usual_string_templates: bool,
    pub(super) lm: bool,
    unknown_words: bool,
    /// By default words are counted along with a language model, and where there is no structure.
    word_count: Option<bool>,
    /// By default it is for lists of translations.
    consensus: Option<bool>,
    pub(super) caller: bool,
}

impl FeatureSet {
    pub(super) fn new(options: &FeatureOptions) -> Result<Self> {
        if let Some(generator) = options.generator {
            return Ok(Self::for_generator(generator));
        }
        let templates = match options.preset {
            Preset::Default => Templates::all_recommended(&options.lfg_grammar),
            Preset::Published | Preset::None => Templates::all_published(&options.lfg_grammar),
        };
        let mut set = Self {
            templates,
            string_templates: BTreeMap::new(),
            has_usual_string_templates: options.preset == Preset::Default,
            lm: true,
            unknown_words: true,
            word_count: None,
            consensus: None,
            caller: true,
        };
        if options.preset == Preset::None {
            for templates in set.templates.iter_mut().filter_map(Templates::set_mut) {
                templates.groups().into_iter().for_each(|group| templates.switch(group, false));
            }
        }
        options.with.iter().try_for_each(|group| set.switch(group, true))?;
        options.without.iter().try_for_each(|group| set.switch(group, false))?;
        for templates in &mut set.templates {
            if let Templates::Derivation(templates) = templates {
                adjust(templates, options);
            }
        }
        Ok(set)
    }

    /// Word forms keep their case, since the generator matches them by it.
    fn for_generator(generator: Generator) -> Self {
        let is_for_ace = generator == Generator::Ace;
        let templates = DerivationTemplates {
            grandparenting: if is_for_ace { 4 } else { 0 },
            local_trees: true,
            only_what_ace_applies: is_for_ace,
            ..DerivationTemplates::empty()
        };
        Self {
            templates: vec![Templates::Derivation(templates)],
            string_templates: BTreeMap::new(),
            has_usual_string_templates: false,
            lm: false,
            unknown_words: false,
            word_count: Some(false),
            consensus: Some(false),
            caller: false,
        }
    }

    pub(super) fn switch(&mut self, group: &str, on: bool) -> Result<()> {
        match group {
            LM => self.lm = on,
            UNKNOWN_WORDS => self.unknown_words = on,
            WORD_COUNT => self.word_count = Some(on),
            CONSENSUS => self.consensus = Some(on),
            CALLER => self.caller = on,
            STRINGS => self.string_templates.extend(StringTemplate::USUAL.map(|it| (it, on))),
            _ if group_names().contains(&group) => {
                self.string_templates.extend(StringTemplate::named(group).map(|it| (it, on)));
                let sets = self.templates.iter_mut().filter_map(Templates::set_mut);
                sets.for_each(|templates| templates.switch(group, on));
            }
            _ => {
                let names = group_names().join(", ");
                return Err(Error::argument(format!(
                    "{group:?} is not a group of features: {names}"
                )));
            }
        }
        Ok(())
    }

    /// The templates for items of this kind, which are none if all its groups are off.
    pub(super) fn templates(&self, kind: Option<StructureKind>) -> Templates {
        let counts_something = |templates: &&Templates| {
            templates.set().is_some_and(|set| {
                kind.is_some_and(|kind| set.kinds().contains(&kind))
                    && set.groups().iter().any(|group| set.has_group(group))
            })
        };
        self.templates.iter().find(counts_something).cloned().unwrap_or_default()
    }

    /// Lists of translations are too few to learn words from, so they have none by default.
    pub(super) fn string_templates(&self, items: ItemKind) -> StringTemplates {
        let usual =
            self.has_usual_string_templates && items.structure.is_none() && !items.is_translation;
        let is_on = |template: &StringTemplate| {
            let by_default = usual && StringTemplate::USUAL.contains(template);
            *self.string_templates.get(template).unwrap_or(&by_default)
        };
        StringTemplate::ALL.into_iter().filter(is_on).collect()
    }

    pub(super) fn counts_words(&self, kind: Option<StructureKind>, has_lms: bool) -> bool {
        self.word_count.unwrap_or(if has_lms { self.lm } else { kind.is_none() })
    }

    pub(super) fn has_consensus(&self, items: ItemKind) -> bool {
        self.consensus.unwrap_or(items.is_translation)
    }

    /// A test of whether a feature that a wider set found in items of this kind is in this set.
    pub(super) fn filter(&self, items: ItemKind, has_lms: bool) -> impl Fn(FeatureKind) -> bool {
        let kind = items.structure;
        let (templates, of_strings) = (self.templates(kind), self.string_templates(items));
        move |feature| match feature {
            FeatureKind::Count(template) => {
                templates.set().is_some_and(|set| set.has_template(template))
                    || of_strings.iter().any(|it| it.name() == template.group)
            }
            FeatureKind::LnProb(_) | FeatureKind::NeuralLnProb => self.lm,
            FeatureKind::UnknownWords(_) => self.lm && self.unknown_words,
            FeatureKind::WordCount => self.counts_words(kind, has_lms),
            FeatureKind::Consensus => self.has_consensus(items),
            FeatureKind::Base => true,
            FeatureKind::Caller => self.caller,
        }
    }
}

/// The group that switches a feature, if one does.
pub(super) fn group_of(feature: FeatureKind) -> Option<&'static str> {
    Some(match feature {
        FeatureKind::Count(template) => template.group,
        FeatureKind::LnProb(_) | FeatureKind::NeuralLnProb => LM,
        FeatureKind::UnknownWords(_) => UNKNOWN_WORDS,
        FeatureKind::WordCount => WORD_COUNT,
        FeatureKind::Consensus => CONSENSUS,
        FeatureKind::Caller => CALLER,
        FeatureKind::Base => return None,
    })
}

fn adjust(templates: &mut DerivationTemplates, options: &FeatureOptions) {
    let sizes = options.sizes;
    templates.grandparenting = sizes.grandparenting.unwrap_or(templates.grandparenting);
    templates.type_ngrams = sizes.ngram.unwrap_or(templates.type_ngrams);
    templates.active_edges = sizes.active_edges.unwrap_or(templates.active_edges);
    templates.constituent_weight = sizes.constituent_weight.unwrap_or(templates.constituent_weight);
    templates.fold_case = !options.keep_case;
    if options.by_entry {
        templates.use_entries_for_types();
    }
}
