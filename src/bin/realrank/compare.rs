//! `realrank compare`: several systems on the same items, with paired tests.

use realrank::Result;

use crate::item_args::RankedItemArgs;
use crate::result_args::ResultArgs;
use crate::system_args::SystemArgs;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  realrank compare test.jsonl -s lm --lm en.lm \
                        -s both --model erg.model --lm en.lm -s earlier.jsonl")]
pub struct Args {
    #[command(flatten)]
    pub results: ResultArgs,
    #[command(flatten)]
    items: RankedItemArgs,
    #[command(flatten)]
    systems: SystemArgs,
}

pub fn run(args: Args) -> Result<()> {
    args.results.evaluate(args.systems, &args.items)
}
