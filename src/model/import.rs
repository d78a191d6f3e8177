//! Models from text: `.mem` files and plain lists of weights.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use super::file::Model;
use super::settings::{BaseScore, Settings, TrainedLm};
use super::stored_lexicon::Lexicon;
use super::{mem, weight_list};
use crate::base::error::excerpt;
use crate::base::files::{self, Encoding, Lines};
use crate::features::{Feature, FeatureKind, NumericFeature, NumericNames};
use crate::kinds::Templates;
use crate::lfg::templates::LfgGrammar;
use crate::lm::LanguageModel;
use crate::strings::StringTemplate;
use crate::tree::templates::DerivationTemplates;
use crate::{Error, ErrorKind, Result};

/// What a model's text does not say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Types for derivations that have no `entry@type`.
    pub lexicon: Lexicon,
    /// The language models that a list's weights are for, with names for messages.
    pub lms: Vec<(String, LanguageModel)>,
    /// The conventions that a list of LFG properties assumes, unless it has settings of its own.
    pub lfg_grammar: LfgGrammar,
    /// Leaves out the features that realrank cannot compute, rather than failing.
    pub drop_unsupported: bool,
    /// The encoding of the file.
    #[doc(hidden)]
    pub encoding: Encoding,
}

impl Model {
    /// Reads a `.mem` file or a list of weights. Also returns what was left out, in sentences.
    pub fn import(path: &Path, options: &ImportOptions) -> Result<(Self, Vec<String>)> {
        Self::import_from(files::open_encoded(path, options.encoding)?, path, options)
    }

    /// As [`Self::import`], from UTF-8 text that messages call `path`.
    pub fn import_from(
        mut text: Box<dyn BufRead + Send>,
        path: &Path,
        options: &ImportOptions,
    ) -> Result<(Self, Vec<String>)> {
        let start = text.fill_buf().map_err(|error| Error::from(error).in_file(path))?;
        let first_character = start.iter().find(|byte| byte.is_ascii_graphic());
        let is_list = first_character.is_some_and(|byte| b"#+-.0123456789".contains(byte));
        let mut lines = Lines::new(text, path);
        let mut import = Import {
            options,
            settings: Settings::default(),
            features: Vec::new(),
            dropped: BTreeMap::new(),
        };
        let read = if is_list { import.read_list(&mut lines) } else { import.read_mem(&mut lines) };
        read.and_then(|()| import.finish()).map_err(|error| error.in_file(path))
    }
}

/// The features read so far, and the templates that they need.
struct Import<'a> {
    options: &'a ImportOptions,
    settings: Settings,
    features: Vec<(Feature, f64)>,
    /// By the first word of the name.
    dropped: BTreeMap<String, usize>,
}

impl Import<'_> {
    fn read_mem(&mut self, lines: &mut Lines) -> Result<()> {
        self.settings.templates = Templates::Derivation(DerivationTemplates::empty());
        mem::read(lines, |line| {
            let Templates::Derivation(templates) = &mut self.settings.templates else {
                unreachable!("a .mem file is a model of derivations");
            };
            match line {
                mem::Line::TrainingItems(items) => self.settings.training_items = items,
                mem::Line::ByEntry(by_entry) => templates.by_entry = by_entry,
                mem::Line::FoldsCase => templates.fold_case |= self.features.is_empty(),
                mem::Line::Weight(name, weight) => return self.add(&name, weight),
            }
            Ok(())
        })
    }

    fn read_list(&mut self, lines: &mut Lines) -> Result<()> {
        weight_list::read(lines, |line| match line {
            weight_list::Line::Weight(name, weight) => self.add(&name, weight),
            weight_list::Line::Settings(json) if self.features.is_empty() => {
                self.settings = serde_json::from_str(json)
                    .map_err(|error| Error::syntax(format!("broken settings: {error}")))?;
                Ok(())
            }
            weight_list::Line::Settings(_) => {
                Err(Error::syntax("the settings must come before the weights"))
            }
        })
    }

    fn add(&mut self, name: &str, weight: f64) -> Result<()> {
        match self.identify(name) {
            Ok(feature) => self.features.push((feature, weight)),
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(_) if self.options.drop_unsupported => {
                let feature_type = name.split([' ', '\t']).next().unwrap_or_default();
                *self.dropped.entry(feature_type.to_owned()).or_default() += 1;
            }
            Err(error) => {
                let remedy = "`realrank model import --drop-unsupported` leaves such features out";
                return Err(error.with_remedy(remedy));
            }
        }
        Ok(())
    }

    /// The feature with this name. Its template is switched on.
    fn identify(&mut self, name: &str) -> Result<Feature> {
        if let Some(numeric) = NumericFeature::parse(name) {
            return Ok(Feature {
                name: name.to_owned(),
                ..numeric.to_feature(&NumericNames::USUAL)
            });
        }
        if let Some((template, feature)) = StringTemplate::parse_feature(name) {
            self.settings.string_templates.insert(template);
            return Ok(feature);
        }
        if self.settings.templates == Templates::NoStructure {
            self.settings.templates = self.kind_of(name);
        }
        match self.settings.templates.set_mut() {
            Some(templates) => templates.import_feature(name),
            None => Err(Error::mismatch(format!(
                "realrank cannot compute the feature `{}`: there is no such template",
                excerpt(name)
            ))),
        }
    }

    /// Empty templates of the first kind that knows the name's template, even if the rest is broken.
    fn kind_of(&self, name: &str) -> Templates {
        let has_it = |templates: &Templates| match templates.set().map(|it| it.parse_feature(name))
        {
            Some(Ok(_)) => true,
            Some(Err(error)) => error.kind() != ErrorKind::Mismatch,
            None => false,
        };
        Templates::all_empty(&self.options.lfg_grammar).into_iter().find(has_it).unwrap_or_default()
    }

    fn finish(mut self) -> Result<(Model, Vec<String>)> {
        self.name_lms();
        self.check_numeric_features()?;
        if self.features.is_empty() && self.settings.base != BaseScore::Required {
            return Err(Error::syntax("the model has no weights"));
        }
        let mut features = self.features.iter().map(|(feature, _)| feature);
        let templates = self.settings.templates.set();
        let (rules, names_types) =
            templates.map(|templates| templates.grammar_of(&mut features)).unwrap_or_default();
        self.settings.needs_lexical_types |= names_types;
        let model = Model::assemble(self.settings, &self.features, rules, &self.options.lexicon)?;
        let note =
            |(feature_type, count)| format!("dropped {count} features of type {feature_type}");
        Ok((model, self.dropped.into_iter().map(note).collect()))
    }

    /// A language model that the settings name keeps the conventions that its weights are for.
    fn name_lms(&mut self) {
        let mut lms = Vec::new();
        for (name, lm) in &self.options.lms {
            let stored = self.settings.lms.iter().find(|stored| stored.identity == lm.identity());
            lms.push(stored.cloned().unwrap_or_else(|| TrainedLm::new(name, lm)));
        }
        if !lms.is_empty() {
            self.settings.lms = lms;
        }
    }

    fn check_numeric_features(&self) -> Result<()> {
        let mut weighted_lms = 0;
        for (feature, _) in &self.features {
            match feature.kind {
                FeatureKind::LnProb(lm) | FeatureKind::UnknownWords(lm) => {
                    weighted_lms = weighted_lms.max(lm + 1);
                }
                FeatureKind::NeuralLnProb if self.settings.cascade.is_none() => {
                    let cause = "the neural model has a weight, but no settings say which it is";
                    return Err(Error::mismatch(cause));
                }
                _ => {}
            }
        }
        if weighted_lms > self.settings.lms.len() || weighted_lms < self.options.lms.len() {
            return Err(Error::mismatch(format!(
                "the weights are for {weighted_lms} language model(s)"
            ))
            .with_remedy("import them with `realrank model import`, with one --lm for each"));
        }
        Ok(())
    }
}
