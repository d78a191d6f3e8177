//! `realrank train`.

use std::num::NonZero;
use std::path::PathBuf;

use realrank::Result;
use realrank::train::{FeatureSet, Host, train};

use crate::console;
use crate::output::check_output;
use crate::training_args::{Sizes, TrainingArgs};

#[derive(clap::Args)]
pub struct Args {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Fit only the features that this generator applies itself, for `model export`
    #[arg(long = "for", value_enum, value_name = "GENERATOR", conflicts_with_all = [
        "lm", "neural", "features", "with", "without", "by_entry", "grandparenting", "ngram",
        "active_edges", "constituent_weight",
    ])]
    host: Option<Host>,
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
    check_output(&args.output, args.training.inputs())?;
    let sizes = Sizes {
        grandparenting: args.grandparenting,
        ngram: args.ngram,
        active_edges: args.active_edges.then_some(true),
        constituent_weight: args.constituent_weight,
    };
    let features = args
        .host
        .map_or_else(|| args.training.features(sizes), |host| Ok(FeatureSet::for_host(host)))?;
    let regime = args.training.regime()?;
    #[cfg(feature = "neural")]
    let second_stage = args.neural.open()?;
    #[cfg(not(feature = "neural"))]
    if args.neural.neural.is_some() {
        return Err(crate::ranker_args::no_neural_support());
    }
    let observer = args.training.observer(features, false)?;
    let corpus = args.training.corpus(&observer)?;
    let mut trained = {
        let progress = console::progress("training", "fits");
        train(&corpus, &regime, &|| progress.inc(1))?
    };
    trained.notes.drain(..).for_each(console::note);
    #[cfg(feature = "neural")]
    if let Some(second_stage) = second_stage {
        let progress = console::progress("neural scoring", "items");
        second_stage.add_to(&mut trained, &regime, &|| progress.inc(1))?;
        trained.notes.drain(..).for_each(console::note);
    }
    trained.model()?.save(&args.output)
}

#[cfg(feature = "neural")]
impl NeuralArgs {
    fn open(&self) -> Result<Option<realrank::train::SecondStage>> {
        use realrank::lm::neural::NeuralModel;
        use realrank::train::{SecondStage, neural_cache};

        let Some(name) = &self.neural else { return Ok(None) };
        let neural = NeuralModel::open(crate::neural_hub::resolve(name)?)?;
        let cache = self.neural_cache.clone().map_or_else(neural_cache::default_folder, Ok)?;
        let mut stage = SecondStage::new(name, &neural, &cache)?;
        stage.best = self.neural_best.map_or(stage.best, NonZero::get);
        stage.items = self.neural_items.map_or(stage.items, NonZero::get);
        Ok(Some(stage))
    }
}
