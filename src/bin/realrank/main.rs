//! The `realrank` command. Each subcommand parses arguments, calls the library and prints.

mod choices;
mod compare;
mod console;
mod convert;
mod eval;
mod explain;
mod inspect;
mod item_args;
mod judge;
mod lm;
mod model;
mod named_options;
mod neural_hub;
mod rank;
mod ranked_item;
mod ranker_args;
mod result_args;
mod system_args;
mod train;
mod training_args;
mod treebank;
mod tune;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use realrank::{ErrorKind, Result, files};

/// Ranks the sentences that a grammar-based generator produces for one meaning.
#[derive(Parser)]
#[command(name = "realrank", version, max_term_width = 100)]
enum Command {
    /// Rank each item's candidates, best first
    Rank(rank::Args),
    /// Show why each item's winner beat the runner-up
    Explain(explain::Args),
    /// Train a model on items with gold candidates or references
    Train(train::Args),
    /// Compare templates and priors by cross-validation
    Tune(tune::Args),
    /// Measure how often a ranker is right
    Eval(eval::Args),
    /// Test whether rankers differ significantly
    Compare(compare::Args),
    /// Prepare and score a human evaluation
    Judge(judge::Args),
    /// Label and describe generation treebanks
    Treebank(treebank::Args),
    /// Write any readable input as JSON Lines
    Convert(convert::Args),
    /// Import and export log-linear models
    Model(model::Args),
    /// Build, import, export and query n-gram language models
    Lm(lm::Args),
    /// Describe and verify a model or language model file
    Inspect(inspect::Args),
}

impl Command {
    /// The files that it writes, besides standard output.
    fn outputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Rank(_) | Self::Explain(_) | Self::Tune(_) | Self::Inspect(_) => Vec::new(),
            Self::Train(args) => args.outputs(),
            Self::Eval(args) => args.results.outputs(),
            Self::Compare(args) => args.results.outputs(),
            Self::Judge(args) => args.outputs(),
            Self::Treebank(args) => args.outputs(),
            Self::Convert(args) => vec![args.output.clone()],
            Self::Model(args) => args.outputs(),
            Self::Lm(args) => args.outputs(),
        }
    }

    fn run(self) -> Result<()> {
        files::declare_outputs(&self.outputs())?;
        match self {
            Self::Rank(args) => rank::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Train(args) => train::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Judge(args) => judge::run(args),
            Self::Treebank(args) => treebank::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Model(args) => model::run(args),
            Self::Lm(args) => lm::run(args),
            Self::Inspect(args) => inspect::run(args),
        }
    }
}

fn main() -> ExitCode {
    match Command::parse().run() {
        Err(error) if error.kind() != ErrorKind::ClosedPipe => {
            console::note(format_args!("error: {}", error.spelling_options_like("--option-name")));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
