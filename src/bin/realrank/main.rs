//! The `realrank` command. Each subcommand parses arguments, calls the library and prints.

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
#[cfg(feature = "neural")]
mod neural_hub;
mod output;
mod parallel;
mod rank;
mod ranker_args;
mod starter;
mod train;
mod training_args;
mod treebank;
mod tune;

use std::process::ExitCode;

use clap::Parser;
use realrank::ErrorKind;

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

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Rank(args) => rank::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Train(args) => train::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Judge(args) => judge::run(args),
        Command::Treebank(args) => treebank::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Model(args) => model::run(args),
        Command::Lm(args) => lm::run(args),
        Command::Inspect(args) => inspect::run(args),
    };
    match outcome {
        Err(error) if error.kind() != ErrorKind::ClosedPipe => {
            console::note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
