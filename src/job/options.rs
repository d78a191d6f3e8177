//! What a host has told a job. Which names are right depends on the work that it then asks for.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::base::options::{NamedOption, find};
use crate::train::{TrainingLm, TrainingOptions};
use crate::{Error, LanguageModel, Ranker, Result};

/// The options of a job, by name.
#[derive(Default)]
pub struct JobOptions {
    /// In the order in which they were given, which is that of the language models' weights.
    given: Vec<Setting>,
    /// What an evaluation measures, by name.
    pub systems: Vec<(String, HostSystem)>,
}

/// Where the scores of a host's system come from. Each evaluation opens it anew.
pub enum HostSystem {
    /// It ranks each item.
    Ranker(Ranker),
    /// What `realrank rank --json` wrote for the same items.
    RankedFile(PathBuf),
    /// For each item, its candidates' scores.
    Scores(Vec<Vec<f64>>),
    /// The decoder's or generator's own order.
    InputOrder,
}

enum Setting {
    Option(String, OsString),
    Lm(TrainingLm),
}

impl JobOptions {
    pub(super) fn add(&mut self, name: &str, value: &OsStr) {
        self.given.push(Setting::Option(name.to_owned(), value.to_owned()));
    }

    /// Adds a language model to train with, which the model will call `name` in messages.
    pub fn add_lm(&mut self, lm: LanguageModel, name: &str) {
        self.given.push(Setting::Lm(TrainingLm::Open(lm, name.to_owned())));
    }

    /// The same job with only the options that have one of these `names`.
    pub(super) fn only(&self, names: &[&str]) -> Self {
        let mut chosen = Self::default();
        for setting in &self.given {
            if let Setting::Option(name, value) = setting
                && names.contains(&name.as_str())
            {
                chosen.add(name, value);
            }
        }
        chosen
    }

    /// The options of work that has one `table` of them, and takes no language model.
    pub(super) fn options<Target: Default + 'static>(
        &self,
        table: impl IntoIterator<Item = &'static NamedOption<Target>> + Clone,
        work: &str,
    ) -> Result<Target> {
        let mut target = Target::default();
        for setting in &self.given {
            match setting {
                Setting::Option(name, value) => {
                    find(table.clone(), work, name)?.apply(&mut target, value)?
                }
                Setting::Lm(_) => return Err(Error::argument(format!("{work} takes no LM"))),
            }
        }
        Ok(target)
    }

    /// The options of training, each of which `set` applies.
    pub(super) fn training_options(
        &self,
        mut set: impl FnMut(&mut TrainingOptions, &str, &OsStr) -> Result<()>,
    ) -> Result<TrainingOptions> {
        let mut options = TrainingOptions::default();
        for setting in &self.given {
            match setting {
                Setting::Option(name, value) => set(&mut options, name, value)?,
                Setting::Lm(lm) => options.lms.push(lm.clone()),
            }
        }
        options.check()?;
        Ok(options)
    }
}
