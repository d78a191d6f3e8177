//! Several systems on one command line: each `--system` owns the ranker options that follow it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use realrank::job::{self, HostSystem, JobOptions};
use realrank::options::OptionValue;

use crate::item_args::RankedItemArgs;
use crate::named_options::{argument, occurrences};
use crate::ranker_args::{self, RankerArgs};

const SYSTEM: &str = "system";
const RANKED: &str = "ranked";
const INPUT_ORDER: &str = "input-order";
/// The names that, with no options, are not files.
const STARTER: &str = "starter";
const DECODER: &str = "decoder";

/// Systems with distinct names.
pub struct SystemArgs(Vec<OneSystem>);

struct OneSystem {
    name: OsString,
    ranker: RankerArgs,
    ranked: Option<PathBuf>,
    keeps_order: bool,
}

impl OneSystem {
    fn has_options(&self) -> bool {
        !self.ranker.0.is_empty() || self.ranked.is_some() || self.keeps_order
    }
}

impl SystemArgs {
    pub fn one(name: &str, ranker: RankerArgs, ranked: Option<PathBuf>) -> Self {
        Self(vec![OneSystem { name: name.into(), ranker, ranked, keeps_order: false }])
    }

    /// The options of a job that has these systems.
    pub fn open(self, items: &RankedItemArgs) -> realrank::Result<JobOptions> {
        let mut options = JobOptions::default();
        if let Some(threads) = items.threads {
            job::set(&mut options, "threads", threads.to_string().as_ref())?;
        }
        for OneSystem { name, ranker, ranked, keeps_order } in self.0 {
            let system = match ranked {
                Some(path) => HostSystem::RankedFile(path),
                None if keeps_order => HostSystem::InputOrder,
                None => HostSystem::Ranker(ranker.open(items)?),
            };
            options.systems.push((name.to_string_lossy().into_owned(), system));
        }
        Ok(options)
    }
}

impl Args for SystemArgs {
    fn augment_args(command: Command) -> Command {
        let system =
            Arg::new(SYSTEM).long(SYSTEM).short('s').value_name("NAME").required(true).help(
                "Starts a system; the options after it are its own. With none, NAME is a file that \
             `realrank rank --json` wrote, `starter`, or `decoder` for --input-order",
            );
        let ranked = Arg::new(RANKED).long(RANKED).value_name("FILE").help(
            "What `realrank rank --json` wrote for the same items, in place of ranker options",
        );
        let input_order =
            Arg::new(INPUT_ORDER).long(INPUT_ORDER).num_args(0).default_missing_value("true");
        let input_order =
            input_order.help("The decoder's or generator's own order, in place of ranker options");
        let arguments =
            [system, ranked, input_order].into_iter().chain(ranker_args::options().map(argument));
        command.args(arguments.enumerate().map(|(place, argument)| {
            let argument = argument.action(ArgAction::Append).value_parser(value_parser!(OsString));
            argument.help_heading("Systems").display_order(place)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SystemArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (starts, names): (Vec<usize>, Vec<OsString>) =
            occurrences(matches, SYSTEM).into_iter().unzip();
        let owner = |option: &str, position: usize| {
            let misplaced = || refuse(format!("--{option} must come after its --system NAME"));
            starts.iter().rposition(|&start| start < position).ok_or_else(misplaced)
        };
        let mut systems: Vec<OneSystem> = Vec::new();
        for name in names {
            if systems.iter().any(|earlier| earlier.name == name) {
                return Err(refuse(format!("two systems are called {}", name.display())));
            }
            systems.push(OneSystem {
                name,
                ranker: RankerArgs::default(),
                ranked: None,
                keeps_order: false,
            });
        }
        for option in ranker_args::options() {
            for (position, value) in occurrences(matches, option.name) {
                let RankerArgs(given) = &mut systems[owner(option.name, position)?].ranker;
                let may_repeat = matches!(option.value, OptionValue::Many(_));
                if !may_repeat && given.iter().any(|&(name, _)| name == option.name) {
                    return Err(refuse(format!(
                        "--{} cannot be used twice in one system",
                        option.name
                    )));
                }
                given.push((option.name, value));
            }
        }
        for option in [RANKED, INPUT_ORDER] {
            for (position, value) in occurrences(matches, option) {
                let system = &mut systems[owner(option, position)?];
                if system.has_options() {
                    return Err(refuse(format!(
                        "--{option} cannot be used with a system's other options"
                    )));
                }
                system.keeps_order = option == INPUT_ORDER;
                system.ranked = (option == RANKED).then(|| value.into());
            }
        }
        for system in systems.iter_mut().filter(|system| !system.has_options()) {
            if system.name == DECODER && !Path::new(DECODER).is_file() {
                system.keeps_order = true;
            } else if system.name == STARTER {
                system.ranker.name_the_starter();
            } else {
                system.ranked = Some(system.name.clone().into());
            }
        }
        if systems.len() < 2 {
            return Err(refuse("give two or more systems, each with --system NAME".to_owned()));
        }
        Ok(Self(systems))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

fn refuse(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}
