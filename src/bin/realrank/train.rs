//! `realrank train`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Command};
use realrank::job::{self, JobOptions, Monitor};
use realrank::options::NamedOption;
use realrank::train::{CROSS_VALIDATION_OPTIONS, CrossValidationOptions};
use realrank::{Error, LanguageModel, Ranker, Result};

use crate::console::{note, watch};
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
    /// Build a language model from this text, without the items' sentences, and write it beside the model; may be repeated
    #[arg(long, value_name = "TEXT", conflicts_with = "for", help_heading = "Features")]
    corpus: Vec<PathBuf>,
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
        self.output.iter().cloned().chain(self.lm_output()).chain(self.results.outputs()).collect()
    }

    /// `indra.lm` for `indra.model`, unless that is a stream.
    fn lm_output(&self) -> Option<PathBuf> {
        let model = self.output.as_ref().filter(|_| !self.corpus.is_empty())?;
        let is_stream = model == Path::new("-") || model.exists() && !model.is_file();
        (!is_stream).then(|| model.with_extension("lm"))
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
    let lm = add_corpus(&args, &mut options)?;
    let (items, held_out) = (args.training.items.items(), args.training.held_out());
    save(output, lm.as_ref(), |monitor| job::train(&options, &items, held_out.as_ref(), monitor))
}

fn cross_validate(args: &Args, mut options: JobOptions) -> Result<()> {
    if args.output.as_deref() == Some(Path::new("-")) {
        return Err(Error::argument("the results go to standard output, so the model cannot"));
    }
    args.curve.add_to(&mut options)?;
    args.results.add_to(&mut options)?;
    check_and_download(args, &mut options, "cross_validate")?;
    let lm = add_corpus(args, &mut options)?;
    let (items, held_out) = (args.training.items.items(), args.training.held_out());
    let mut validation = watch("cross-validating", |monitor| {
        job::cross_validate(&options, &items, held_out.as_ref(), monitor)
    })?;
    // Whichever of the two cannot be written, the other is not lost.
    let written = args
        .results
        .write(&validation.results, &title("Cross-validation", args.training.items.paths()));
    args.output
        .iter()
        .try_for_each(|output| save(output, lm.as_ref(), |monitor| validation.train(monitor)))?;
    written
}

/// A neural model that is named but not there is fetched only if the options are right.
fn check_and_download(args: &Args, options: &mut JobOptions, work: &str) -> Result<()> {
    job::check(options, work)?;
    let Some(name) = args.own.value_of("neural") else { return Ok(()) };
    job::set(options, "neural", neural_hub::resolve(&name.to_string_lossy())?.as_ref())?;
    job::set(options, "neural-name", name)
}

/// Gives training the language model of `--corpus`. Returns it with its path, if it is to be written.
fn add_corpus(args: &Args, options: &mut JobOptions) -> Result<Option<(LanguageModel, PathBuf)>> {
    let Some(first) = args.corpus.first() else { return Ok(None) };
    let path = args.lm_output();
    if args.output.is_some() && path.is_none() {
        return Err(Error::argument(
            "the language model is written beside the model, so -o must name a file",
        ));
    }
    let texts: Vec<&Path> = args.corpus.iter().map(PathBuf::as_path).collect();
    let (items, held_out) = (args.training.items.items(), args.training.held_out());
    let lm = watch("building the language model", |monitor| {
        job::build_training_lm(options, b"", &texts, &items, held_out.as_ref(), monitor)
    })?;
    let name = path.as_ref().unwrap_or(first).file_name().unwrap_or_default();
    options.add_lm(lm.clone(), &name.to_string_lossy());
    Ok(path.map(|path| (lm, path)))
}

/// An earlier model and its language model stay as they are if training fails.
fn save(
    output: &Path,
    lm: Option<&(LanguageModel, PathBuf)>,
    train: impl FnOnce(&Monitor) -> Result<Ranker> + Send,
) -> Result<()> {
    let ranker = watch("training", train)?;
    let model = ranker.model().expect("a trained ranker has one");
    if let Some((lm, path)) = lm.filter(|_| model.lm_count() > 0) {
        lm.save(path)?;
        note(format_args!("wrote the language model; to rank, give --lm {}", path.display()));
    }
    model.save(output)
}
