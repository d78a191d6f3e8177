//! `realrank tune`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> realrank::Result<()> {
    Err(realrank::Error::argument("this subcommand is not written yet"))
}
