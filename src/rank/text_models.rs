//! Models to and from text: `.mem` files and plain lists of weights.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::Path;

use super::Model;
use super::settings::{BaseScore, LmIdentity, Settings};
use crate::features::derivation::{DerivationTemplates, RedwoodsName, Template};
use crate::features::lfg::LfgTemplates;
use crate::features::{Measure, Templates, symbols_of};
use crate::files::{self, Lines};
use crate::formats::{mem, weight_list};
use crate::lm::LanguageModel;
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

    /// Writes every feature as a weight and a name. Importing the list restores all but the lexicon.
    pub fn export_weights(&self, out: &mut dyn Write) -> Result<()> {
        let settings = serde_json::to_string(self.settings()).map_err(std::io::Error::from)?;
        weight_list::write(out, &settings, self.features())
    }

    /// Writes a `.mem` file that the LKB and ACE load. Returns what they will lose, in sentences.
    pub fn export_mem(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let Templates::Derivation(templates) = self.templates() else {
            return Err(Error::mismatch(
                "only a model of derivations fits a .mem file; export a list of weights",
            ));
        };
        let (kept, left_out): (Vec<_>, Vec<_>) =
            self.features().partition(|(name, _)| Template::of(name).is_ok());
        let header = mem::Header {
            training_items: self.settings().training_items,
            by_entry: templates.by_entry,
            fold_case: templates.fold_case,
        };
        let features = kept.iter().map(|&(name, weight)| (symbols_of(name).collect(), weight));
        mem::write(out, &header, &mem_options(templates), features)?;
        Ok(losses(templates, &kept, &left_out))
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
                Templates::Lfg(LfgTemplates::new([], Default::default()))
            };
        }
        match templates {
            Templates::Derivation(templates) => {
                templates.include_feature(name).map(|()| name.to_owned())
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

fn mem_options(templates: &DerivationTemplates) -> Vec<(&'static str, String)> {
    let yes_no = |is_on: bool| if is_on { "yes" } else { "no" }.to_owned();
    let (tag, ngram_size) = match templates.type_ngrams {
        0 if templates.entry_ngrams > 0 => ("id", templates.entry_ngrams),
        size => ("type", size),
    };
    vec![
        ("grandparenting", templates.grandparenting.to_string()),
        ("lexicalization-p", yes_no(false)),
        ("constituent-weight", templates.constituent_weight.to_string()),
        ("active-edges-p", yes_no(templates.active_edges)),
        ("ngram-size", ngram_size.to_string()),
        ("ngram-tag", tag.to_owned()),
        ("ngram-back-off-p", yes_no(true)),
        ("lm-p", yes_no(false)),
    ]
}

fn losses(
    templates: &DerivationTemplates,
    kept: &[(&str, f64)],
    left_out: &[(&str, f64)],
) -> Vec<String> {
    let mut losses = Vec::new();
    if !left_out.is_empty() {
        let kinds: std::collections::BTreeSet<&str> =
            left_out.iter().filter_map(|(name, _)| name.split(' ').next()).collect();
        let kinds = Vec::from_iter(kinds).join(", ");
        losses.push(format!(
            "left out {} features that a .mem file cannot hold ({kinds})",
            left_out.len()
        ));
    }
    let names: Vec<_> =
        kept.iter().filter_map(|(name, _)| RedwoodsName::parse(name).ok()).collect();
    let count =
        |test: &dyn Fn(&RedwoodsName<'_>) -> bool| names.iter().filter(|name| test(name)).count();
    if templates.fold_case && count(&|name| name.has_form()) > 0 {
        losses.push(
            "word forms are in lower case, and only realrank matches them in any case".to_owned(),
        );
    }
    let (lkb, ace) =
        (count(&|name| name.is_applied_by_lkb()), count(&|name| name.is_applied_by_ace()));
    if lkb.min(ace) < names.len() {
        losses.push(format!(
            "of the {} features written, the LKB applies {lkb} while unpacking and ACE {ace} while \
             generating; `realrank train --for lkb` or `--for ace` fits only what each applies",
            names.len()
        ));
    }
    losses
}
