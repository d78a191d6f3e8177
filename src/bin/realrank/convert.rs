//! `realrank convert`.

use std::path::PathBuf;

use realrank::{Result, files, job};

use crate::console;
use crate::item_args::ItemArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    items: ItemArgs,
    /// The file to write, compressed as its extension says; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    console::watch("converting", |monitor| {
        files::write_file(&args.output, |out| job::convert(&args.items.items(), out, monitor))
    })
}
