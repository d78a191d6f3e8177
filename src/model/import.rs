//! Models from text: `.mem` files and plain lists of weights.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use super::Model;
use super::settings::{BaseScore, LmIdentity, Settings};
use super::{mem, weight_list};
use crate::base::files::{self, Lines};
use crate::features::{Measure, Templates};
use crate::lfg::templates::{LfgGrammar, LfgTemplates};
use crate::lm::LanguageModel;
use crate::tree::templates::{DerivationTemplates, respell};
use crate::{Error, ErrorKind, Result};

/// Lexical entries with their lexical types.
pub type Lexicon = BTreeMap<String, String>;

/// What a model's text does not say.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// Types for derivations that have no `entry@type`.
    pub lexicon: Lexicon,
    /// The language models that a list's weights are for, with names for messages.
    pub lms: Vec<(String, LanguageModel)>,
    /// The conventions that a list of LFG properties assumes, unless it has settings of its own.
    pub lfg_grammar: LfgGrammar,
    /// Leaves out the features that realrank cannot compute, rather than failing.
    pub drop_unsupported: bool,
}

/// The features read so far, and the templates that they need.
struct Import<'a> {
    options: &'a ImportOptions,
    settings: Settings,
    features: Vec<(String, f64)>,
    /// By the first word of the name.
    dropped: BTreeMap<String, usize>,
}

impl Model {
    /// Reads a `.mem` file or a list of weights. Also returns what was left out, in sentences.
    pub fn import(path: &Path, options: &ImportOptions) -> Result<(Self, Vec<String>)> {
        Self::import_from(files::open(path)?, path, options)
    }

    /// As [`Self::import`], from plain text that messages call `path`.
    pub fn import_from(
        mut text: Box<dyn BufRead + Send>,
        path: &Path,
        options: &ImportOptions,
    ) -> Result<(Self, Vec<String>)> {
        let start = text.fill_buf().map_err(|error| Error::from(error).in_file(path))?;
        let is_list = start
            .iter()
            .find(|byte| byte.is_ascii_graphic())
            .is_some_and(|byte| b"#+-.0123456789".contains(byte));
        let mut lines = Lines::new(text, path);
        let mut import = Import {
            options,
            settings: Settings::default(),
            features: Vec::new(),
            dropped: BTreeMap::new(),
        };
        if is_list { import.read_list(&mut lines) } else { import.read_mem(&mut lines) }
            .and_then(|()| import.finish())
            .map_err(|error| error.in_file(path))
    }
}

impl Import<'_> {
    fn read_mem(&mut self, lines: &mut Lines) -> Result<()> {
        self.settings.templates = Templates::Derivation(DerivationTemplates::default());
        let header = mem::read(lines, |name, weight| self.add(&name, weight))?;
        self.settings.training_items = header.training_items;
        if let Templates::Derivation(templates) = &mut self.settings.templates {
            (templates.by_entry, templates.fold_case) = (header.by_entry, header.fold_case);
        }
        Ok(())
    }

    fn read_list(&mut self, lines: &mut Lines) -> Result<()> {
        weight_list::read(lines, |line| match line {
            weight_list::Line::Weight(name, weight) => self.add(name, weight),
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
        match self.include(name) {
            Ok(name) => self.features.push((name, weight)),
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(_) if self.options.drop_unsupported => {
                let kind = name.split([' ', '\t']).next().unwrap_or_default();
                *self.dropped.entry(kind.to_owned()).or_default() += 1;
            }
            Err(error) => {
                return Err(error.with_remedy(
                    "`realrank model import --drop-unsupported` leaves such features out",
                ));
            }
        }
        Ok(())
    }

    /// Switches on the feature's template, and returns its name as the templates spell it.
    fn include(&mut self, name: &str) -> Result<String> {
        if Measure::named(name).is_some() {
            return Ok(name.to_owned());
        }
        let templates = &mut self.settings.templates;
        if *templates == Templates::NoStructure {
            *templates = if name.starts_with(|first: char| first.is_ascii_digit()) {
                Templates::Derivation(DerivationTemplates::default())
            } else {
                Templates::Lfg(LfgTemplates::new([], self.options.lfg_grammar.clone()))
            };
        }
        match templates {
            Templates::Derivation(templates) => {
                let name = respell(name, templates.fold_case)?;
                templates.include_feature(&name).map(|()| name)
            }
            Templates::Lfg(templates) => templates.include(name),
            Templates::NoStructure => Ok(name.to_owned()),
        }
    }

    fn finish(mut self) -> Result<(Model, Vec<String>)> {
        if !self.options.lms.is_empty() {
            let identify = |(name, lm): &(String, LanguageModel)| LmIdentity {
                identity: lm.identity(),
                name: name.clone(),
            };
            self.settings.lms = self.options.lms.iter().map(identify).collect();
        }
        let mut weighted_lms = 0;
        for (name, _) in &self.features {
            match Measure::named(name) {
                Some(Measure::LnProb(lm) | Measure::UnknownWords(lm)) => {
                    weighted_lms = weighted_lms.max(lm + 1)
                }
                Some(Measure::NeuralLnProb) if self.settings.cascade.is_none() => {
                    return Err(Error::mismatch(
                        "the neural model has a weight, but no settings say which it is",
                    ));
                }
                _ => {}
            }
        }
        if weighted_lms > self.settings.lms.len() || weighted_lms < self.options.lms.len() {
            return Err(Error::mismatch(format!(
                "the weights are for {weighted_lms} language model(s); import them with one --lm for each"
            )));
        }
        if self.features.is_empty() && self.settings.base != BaseScore::Required {
            return Err(Error::syntax("the model has no weights"));
        }
        let notes = self
            .dropped
            .iter()
            .map(|(kind, count)| format!("dropped {count} features of type {kind}"));
        Ok((
            Model::assemble(self.settings, &self.features, &self.options.lexicon)?,
            notes.collect(),
        ))
    }
}
