//! `realrank inspect`.

use std::path::PathBuf;

use realrank::{FileKind, LanguageModel, Model, Result};

use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// A model or language model file
    file: PathBuf,
}

pub fn run(Args { file }: Args) -> Result<()> {
    let (facts, verdict) = if FileKind::of(&file) == Some(FileKind::LanguageModel) {
        LanguageModel::open(&file).map(|lm| (lm.describe(), lm.verify()))?
    } else {
        Model::open(&file).map(|model| (model.describe(), model.verify()))?
    };
    let checksum = ("checksum", if verdict.is_ok() { "ok" } else { "wrong" }.to_owned());
    let row = |(label, value): (&str, String)| format!("{label}\t{}\n", console::printable(&value));
    console::print_table(&facts.into_iter().chain([checksum]).map(row).collect::<String>())?;
    verdict.map_err(|error| error.in_file(&file))
}
