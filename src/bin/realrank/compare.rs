//! `realrank compare`: several systems on the same items, with paired tests.

use std::path::Path;

use realrank::Result;

use crate::console::print_table;
use crate::eval::{Options, evaluate, tables, write_json};
use crate::system_args::SystemArgs;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  realrank compare test.jsonl -s lm --lm en.lm \
                        -s both --model erg.model --lm en.lm -s earlier.jsonl")]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    systems: SystemArgs,
}

pub fn run(args: Args) -> Result<()> {
    let comparison = evaluate(&args.options, args.systems)?;
    if args.options.json {
        return write_json(Path::new("-"), &comparison);
    }
    print_table(&tables::of_several(&comparison).join("\n"))
}
