//! Arguments of `train` and `tune`. The library declares most of them.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Command;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use realrank::Result;
use realrank::job::{self, Items, JobOptions};
use realrank::options::NamedOption;
use realrank::train::{
    FEATURE_OPTIONS, FITTING_OPTIONS, NEURAL_OPTIONS, TEMPLATE_OPTIONS, TrainingOptions,
    group_names,
};

use crate::item_args::ItemArgs;
use crate::named_options::{Given, OptionTable};

/// What `train` and `tune` share.
#[derive(clap::Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    pub items: ItemArgs,
    #[command(flatten)]
    shared: Given<Shared>,
    /// Choose the penalty on these held-out items, not by folds; may be repeated
    #[arg(long, value_name = "ITEMS", help_heading = "Fitting")]
    dev: Vec<PathBuf>,
    /// As --references, for the held-out items
    #[arg(long, value_name = "FILE", requires = "dev", help_heading = "Fitting")]
    dev_references: Vec<PathBuf>,
}

struct Shared;

impl OptionTable for Shared {
    type Target = TrainingOptions;

    const SECTIONS: &[(&str, &[NamedOption<TrainingOptions>])] =
        &[("Features", FEATURE_OPTIONS), ("Fitting", FITTING_OPTIONS)];
    const OMITTED: &[&str] = &["encoding"];

    fn adjust(command: Command) -> Command {
        let groups = || group_parser().map(OsString::from);
        command.mut_args(|it| match it.get_id().as_str() {
            "with" => it.value_parser(groups()),
            "without" => it.value_parser(groups()).hide_possible_values(true),
            "l1" => it.num_args(0..=1).default_missing_value("auto"),
            "standardize" => it.alias("standardise"),
            "graft" => it.alias("grafting"),
            _ => it,
        })
    }
}

/// What `train` has and `tune` has not.
pub struct ForOneModel;

impl OptionTable for ForOneModel {
    type Target = TrainingOptions;

    const SECTIONS: &[(&str, &[NamedOption<TrainingOptions>])] =
        &[("Features", TEMPLATE_OPTIONS), ("Neural model", NEURAL_OPTIONS)];
    const OMITTED: &[&str] = &["neural-name"];

    fn adjust(command: Command) -> Command {
        command.mut_args(|it| if it.get_id() == "ngram" { it.alias("ngram-size") } else { it })
    }
}

pub fn group_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(group_names())
}

impl TrainingArgs {
    pub fn options(&self) -> Result<JobOptions> {
        let mut options = JobOptions::default();
        job::set(&mut options, "encoding", self.items.encoding().name().as_ref())?;
        self.shared.add_to(&mut options)?;
        Ok(options)
    }

    pub fn held_out(&self) -> Option<Items> {
        let (paths, references) = (self.dev.clone(), self.dev_references.clone());
        (!paths.is_empty()).then(|| self.items.with_paths(paths, references).items())
    }
}
