//! `realrank train`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::LazyLock;

use realrank::Result;
use realrank::train::{Generator, NeuralOptions, Sizes, Step, Trainer};

use crate::training_args::TrainingArgs;
use crate::{choices, console, neural_hub};

#[derive(clap::Args)]
pub struct Args {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub output: PathBuf,
    /// Fit only the features that this generator applies itself, for `model export`
    #[arg(long = "for", value_parser = choices::generators(), value_name = "GENERATOR", conflicts_with_all = [
        "lm", "neural", "features", "with", "without", "by_entry", "grandparenting", "ngram",
        "active_edges", "constituent_weight",
    ])]
    generator: Option<Generator>,
    /// The most ancestors above a local tree [default: 3]
    #[arg(long, value_name = "N", help_heading = "Features")]
    grandparenting: Option<usize>,
    /// The longest n-gram of lexical types [default: 3]
    #[arg(long, value_name = "N", alias = "ngram-size", help_heading = "Features")]
    ngram: Option<usize>,
    /// Count each branching node with each one of its daughters
    #[arg(long, help_heading = "Features")]
    active_edges: bool,
    /// 1 counts how uneven the daughters' lengths are, 2 each daughter's length too
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=2), help_heading = "Features")]
    constituent_weight: Option<u8>,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    neural: NeuralArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Neural model")]
struct NeuralArgs {
    /// A neural language model that rescores the best strings: a folder or a Hugging Face name
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    neural: Option<String>,
    /// How many distinct strings of an item it sees [default: 12]
    #[arg(long, value_name = "K", requires = "neural")]
    neural_best: Option<NonZero<usize>>,
    /// How many items are used to weight it [default: 600]
    #[arg(long, value_name = "N", requires = "neural")]
    neural_items: Option<NonZero<usize>>,
    /// Where its scores are kept between runs [default: ~/.cache/realrank/neural]
    #[arg(long, value_name = "FOLDER", requires = "neural")]
    neural_cache: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut options = args.training.options()?;
    options.features.generator = args.generator;
    options.features.sizes = Sizes {
        grandparenting: args.grandparenting,
        ngram: args.ngram,
        active_edges: args.active_edges.then_some(true),
        constituent_weight: args.constituent_weight,
    };
    if let Some(name) = args.neural.neural {
        options.neural = Some(NeuralOptions {
            folder: neural_hub::resolve(&name)?,
            name,
            best: args.neural.neural_best,
            items: args.neural.neural_items,
            cache: args.neural.neural_cache,
        });
    }
    let mut trainer = Trainer::new(options)?;
    args.training.read_into(&mut trainer)?;
    let fits = console::progress("training", "fits");
    let neural_items = LazyLock::new(|| console::progress("neural scoring", "items"));
    let trained = trainer.train(&|step| match step {
        Step::Fit => fits.inc(1),
        Step::NeuralItem => neural_items.inc(1),
    })?;
    trained.notes.iter().for_each(console::note);
    trained.model.save(&args.output)
}
