//! `realrank eval`: one system's measures.

use std::path::PathBuf;

use realrank::Result;

use crate::item_args::RankedItemArgs;
use crate::ranker_args::{self, RankerArgs};
use crate::result_args::ResultArgs;
use crate::system_args::SystemArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Measure what `realrank rank --json` wrote for the same items, in place of a ranker
    #[arg(long, value_name = "FILE", conflicts_with_all = ranker_args::options().map(|it| it.name))]
    ranked: Option<PathBuf>,
    #[command(flatten)]
    pub results: ResultArgs,
    #[command(flatten)]
    items: RankedItemArgs,
    #[command(flatten)]
    ranker: RankerArgs,
}

pub fn run(args: Args) -> Result<()> {
    let system = SystemArgs::one("ranker", args.ranker, args.ranked);
    args.results.evaluate(system, &args.items)
}
