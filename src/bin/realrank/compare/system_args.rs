//! Several systems on one command line: each `--system` owns the ranker options that follow it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::Resettable::Reset;
use clap::error::ErrorKind;
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser, value_parser,
};

use crate::ranker_args::RankerArgs;

const SYSTEM: &str = "system";
/// The one name that, with no options, is not a file.
const STARTER: &str = "starter";

/// Two or more systems with distinct names.
pub struct SystemArgs(pub Vec<(String, Source)>);

/// Where a system's scores come from.
pub enum Source {
    Ranker(Box<RankerArgs>),
    File(PathBuf),
}

/// The options of one system.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Options {
    /// What `realrank rank --json` wrote for the same items, in place of ranker options
    #[arg(long, value_name = "FILE", exclusive = true)]
    ranked: Option<PathBuf>,
    #[command(flatten)]
    ranker: RankerArgs,
}

fn options() -> Vec<Arg> {
    Options::augment_args(Command::new(SYSTEM)).get_arguments().cloned().collect()
}

impl Args for SystemArgs {
    fn augment_args(command: Command) -> Command {
        let system =
            Arg::new(SYSTEM).long(SYSTEM).short('s').value_name("NAME").required(true).help(
                "Starts a system; the options after it are its own. With none, NAME is a file that \
             `realrank rank --json` wrote, or `starter`",
            );
        let collected = [system].into_iter().chain(options().into_iter().map(without_rules));
        command.args(collected.enumerate().map(|(place, option)| {
            let option = option.action(ArgAction::Append).value_parser(value_parser!(OsString));
            option.help_heading("Systems").display_order(place)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// The option without its rules, which hold within one system and are checked there.
fn without_rules(option: Arg) -> Arg {
    let option = option.exclusive(false).requires(Reset).conflicts_with(Reset).default_value(Reset);
    if option.get_action().takes_values() {
        option
    } else {
        // A flag needs a value to have a position.
        option.num_args(0).default_missing_value("")
    }
}

impl FromArgMatches for SystemArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names = occurrences(matches, SYSTEM);
        let mut words = vec![Vec::new(); names.len()];
        for option in options() {
            let long = option.get_long().unwrap_or_default();
            for (position, value) in occurrences(matches, option.get_id().as_str()) {
                let owner = names.iter().rposition(|(start, _)| *start < position);
                let misplaced = || refuse(format!("--{long} must come after its --system NAME"));
                let mut word = OsString::from(format!("--{long}"));
                if option.get_action().takes_values() {
                    word.extend(["=".as_ref(), value.as_os_str()]);
                }
                words[owner.ok_or_else(misplaced)?].push(word);
            }
        }
        let mut systems: Vec<(String, Source)> = Vec::new();
        for ((_, name), words) in names.into_iter().zip(words) {
            let shown = name.to_string_lossy().into_owned();
            if systems.iter().any(|(earlier, _)| *earlier == shown) {
                return Err(refuse(format!("two systems are called {shown}")));
            }
            systems.push((shown, source(name, words)?));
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

/// Each value of an option, with its position on the command line.
fn occurrences<'a>(matches: &'a ArgMatches, id: &str) -> Vec<(usize, &'a OsString)> {
    let positions = matches.indices_of(id).into_iter().flatten();
    positions.zip(matches.get_many(id).into_iter().flatten()).collect()
}

fn source(name: &OsString, words: Vec<OsString>) -> Result<Source, clap::Error> {
    if words.is_empty() && name != STARTER {
        return Ok(Source::File(name.into()));
    }
    let usage = format!("--system {} [OPTIONS]", name.display());
    let matches = Options::command().override_usage(usage).try_get_matches_from(words)?;
    let Options { ranked, ranker } = Options::from_arg_matches(&matches)?;
    Ok(ranked.map_or(Source::Ranker(Box::new(ranker)), Source::File))
}

fn refuse(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}
