//! `realrank train`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Command};
use realrank::job::{self, JobOptions, Monitor};
use realrank::options::NamedOption;
use realrank::train::{CROSS_VALIDATION_OPTIONS, CrossValidationOptions};
use realrank::{Error, Ranker, Result};

use crate::console::watch;
use crate::named_options::{Given, OptionTable};
use crate::neural_hub;
use crate::result_args::{HEADING, ResultArgs, title};
use crate::training_args::{ForOneModel, TrainingArgs};

const LEARNING_CURVE: &str = "learning-curve";

#[derive(clap::Args)]
#[command(group = ArgGroup::new("validating").args(["cross_validate", LEARNING_CURVE]).multiple(true))]
pub struct Args {
    /// The model file to write; cross-validation needs none
    #[arg(short, long, value_name = "MODEL", required_unless_present = "validating")]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    own: Given<ForOneModel>,
    /// Rank each fold by a model trained on the others, and measure that as `eval` does
    #[arg(long, help_heading = HEADING)]
    cross_validate: bool,
    #[command(flatten)]
    curve: Given<Curve>,
    #[command(flatten)]
    results: ResultArgs,
}

struct Curve;

impl OptionTable for Curve {
    type Target = CrossValidationOptions;

    const SECTIONS: &[(&str, &[NamedOption<CrossValidationOptions>])] =
        &[(HEADING, CROSS_VALIDATION_OPTIONS)];

    fn adjust(command: Command) -> Command {
        command.mut_args(|it| match it.get_id().as_str() {
            LEARNING_CURVE => it.num_args(0..=1).require_equals(true).default_missing_value("auto"),
            _ => it,
        })
    }
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        self.output.iter().cloned().chain(self.results.outputs()).collect()
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut options = args.training.options()?;
    args.own.add_to(&mut options)?;
    if args.cross_validate || !args.curve.is_empty() {
        return cross_validate(&args, options);
    }
    let Some(output) = args.output.as_ref().filter(|_| !args.results.are_given()) else {
        return Err(Error::argument(
            "there are results to measure and write only with --cross-validate",
        ));
    };
    check_and_download(&args, &mut options, "train")?;
    let (items, held_out) = (args.training.items.items(), args.training.held_out());
    save(output, |monitor| job::train(&options, &items, held_out.as_ref(), monitor))
}

fn cross_validate(args: &Args, mut options: JobOptions) -> Result<()> {
    if args.output.as_deref() == Some(Path::new("-")) {
        return Err(Error::argument("the results go to standard output, so the model cannot"));
    }
    args.curve.add_to(&mut options)?;
    args.results.add_to(&mut options)?;
    check_and_download(args, &mut options, "cross_validate")?;
    let (items, held_out) = (args.training.items.items(), args.training.held_out());
    let mut validation = watch("cross-validating", |monitor| {
        job::cross_validate(&options, &items, held_out.as_ref(), monitor)
    })?;
    // Whichever of the two cannot be written, the other is not lost.
    let written = args
        .results
        .write(&validation.results, &title("Cross-validation", args.training.items.paths()));
    args.output.iter().try_for_each(|output| save(output, |monitor| validation.train(monitor)))?;
    written
}

/// A neural model that is named but not there is fetched only if the options are right.
fn check_and_download(args: &Args, options: &mut JobOptions, work: &str) -> Result<()> {
    job::check(options, work)?;
    let Some(name) = args.own.value_of("neural") else { return Ok(()) };
    job::set(options, "neural", neural_hub::resolve(&name.to_string_lossy())?.as_ref())?;
    job::set(options, "neural-name", name)
}

fn save(output: &Path, train: impl FnOnce(&Monitor) -> Result<Ranker> + Send) -> Result<()> {
    watch("training", train)?.model().expect("a trained ranker has one").save(output)
}
