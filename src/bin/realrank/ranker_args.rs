//! Arguments that name a ranker. The library declares them.

use std::ffi::OsString;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use realrank::formats::items::Format;
use realrank::rank::{RANKER_OPTIONS, RankerOption};
use realrank::{Ranker, Result};

use crate::item_args::RankedItemArgs;
use crate::named_options::{argument, occurrences};
use crate::{console, neural_hub};

/// The first two come with the items, and the command spells the third `--model starter`.
const OMITTED: [&str; 3] = ["encoding", "threads", "starter"];
const PARTS: [&str; 6] = ["model", "starter", "lm", "neural", "consensus", "consensus-weight"];

/// Options by name, with their values.
#[derive(Clone, Default)]
pub struct RankerArgs(pub Vec<(&'static str, OsString)>);

impl RankerArgs {
    /// For scores that become a decoder's feature. A neural model computes every ln P in full, unless
    /// the user sets a margin, and the starter counts as asked for.
    pub fn score_every_candidate(&mut self) {
        if self.has("neural") {
            self.0.insert(0, ("neural-margin", "inf".into()));
        } else if !self.names_a_part() {
            self.name_the_starter();
        }
    }

    pub fn name_the_starter(&mut self) {
        self.0.push(("starter", "true".into()));
    }

    fn has(&self, option: &str) -> bool {
        self.0.iter().any(|&(name, _)| name == option)
    }

    fn names_a_part(&self) -> bool {
        PARTS.iter().any(|part| self.has(part))
    }

    /// The starter, if no part is named; or for parallel files consensus, since the starter would
    /// choose the translation that leaves most out.
    pub fn open(&self, items: &RankedItemArgs) -> Result<Ranker> {
        let mut builder = Ranker::builder().option("encoding", items.input.encoding().name())?;
        if let Some(threads) = items.threads {
            builder = builder.option("threads", threads.to_string())?;
        }
        for (name, value) in &self.0 {
            builder = match (*name, value.to_str()) {
                ("neural", Some(model)) => builder.option(name, neural_hub::resolve(model)?)?,
                _ => builder.option(name, value)?,
            };
        }
        if items.input.format() == Format::Parallel && !self.names_a_part() {
            builder = builder.consensus(true);
        }
        let ranker = builder.or_starter().build()?;
        ranker.warnings().iter().for_each(console::warn);
        Ok(ranker)
    }
}

/// The ranker's options as the command takes them.
pub fn options() -> impl Iterator<Item = &'static RankerOption> {
    RANKER_OPTIONS.iter().filter(|option| !OMITTED.contains(&option.name))
}

impl Args for RankerArgs {
    fn augment_args(command: Command) -> Command {
        command.args(options().map(|option| argument(option).help_heading("Ranker")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RankerArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for option in options() {
            let values = occurrences(matches, option.name).into_iter();
            given.extend(values.map(|(_, value)| (option.name, value)));
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
