//! Arguments for the options that the library declares.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use realrank::Result;
use realrank::job::{self, JobOptions};
use realrank::options::{NamedOption, OptionValue};

/// The options that a subcommand takes from the library.
pub trait OptionTable {
    type Target: 'static;

    /// The options under each heading of the help.
    const SECTIONS: &[(&str, &[NamedOption<Self::Target>])];
    /// Those that the command sets by itself.
    const OMITTED: &[&str] = &[];

    /// Adds what only a command line has, such as aliases.
    fn adjust(command: Command) -> Command {
        command
    }
}

/// The options of a table that were given, with their values.
pub struct Given<Table: OptionTable>(Vec<(&'static NamedOption<Table::Target>, OsString)>);

impl<Table: OptionTable> Given<Table> {
    pub fn add_to(&self, options: &mut JobOptions) -> Result<()> {
        self.0.iter().try_for_each(|(option, value)| job::set(options, option.name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn value_of(&self, name: &str) -> Option<&OsString> {
        self.0.iter().find(|(option, _)| option.name == name).map(|(_, value)| value)
    }

    fn declared() -> impl Iterator<Item = (&'static str, &'static NamedOption<Table::Target>)> {
        let sections = Table::SECTIONS.iter();
        let all =
            sections.flat_map(|&(heading, options)| options.iter().map(move |it| (heading, it)));
        all.filter(|(_, option)| !Table::OMITTED.contains(&option.name))
    }
}

pub fn argument<Target>(option: &NamedOption<Target>) -> Arg {
    let argument = Arg::new(option.name).long(option.name).help(option.help);
    let argument = argument.value_parser(value_parser!(OsString));
    match option.value {
        // Left to itself, clap would set a flag that is not given to `false`.
        OptionValue::Flag => {
            argument.action(ArgAction::Set).num_args(0).default_missing_value("true")
        }
        OptionValue::One(name) => argument.value_name(name).allow_negative_numbers(true),
        OptionValue::OneOf(name, choices) => {
            let choices = choices().into_iter().map(|(it, help)| PossibleValue::new(it).help(help));
            let parser = PossibleValuesParser::new(choices).map(OsString::from);
            argument.value_name(name).value_parser(parser).ignore_case(true)
        }
        OptionValue::Many(name) => argument.value_name(name).action(ArgAction::Append),
        OptionValue::List(name) => {
            argument.value_name(name).action(ArgAction::Append).value_delimiter(',')
        }
    }
}

/// Each value of an argument, with its position on the command line.
pub fn occurrences(matches: &ArgMatches, id: &str) -> Vec<(usize, OsString)> {
    let positions = matches.indices_of(id).into_iter().flatten();
    positions.zip(matches.get_many(id).into_iter().flatten().cloned()).collect()
}

impl<Table: OptionTable> Args for Given<Table> {
    fn augment_args(command: Command) -> Command {
        let arguments = Self::declared().map(|(heading, it)| argument(it).help_heading(heading));
        Table::adjust(command.args(arguments))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Table: OptionTable> FromArgMatches for Given<Table> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = |(_, option): (_, &'static NamedOption<_>)| {
            occurrences(matches, option.name).into_iter().map(move |(_, value)| (option, value))
        };
        Ok(Self(Self::declared().flat_map(values).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
