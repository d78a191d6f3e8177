//! `realrank model`.

use std::path::{Path, PathBuf};

use realrank::files::{Encoding, plain_extension, write_file};
use realrank::rank::starter;
use realrank::tree::lexicon;
use realrank::{Error, ImportOptions, LanguageModel, LfgGrammar, Model, Result, Templates};

use crate::console;

const CREDIT_FILE: &str = "starter-README.md";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Turn a .mem file or a list of weights into a model file
    Import(Import),
    /// Write a model as a .mem file or a list of weights
    Export(Export),
    /// Write the built-in starter as files, with a .mem file that ACE applies by itself
    Starter {
        /// The folder to write them in
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
}

#[derive(clap::Args)]
struct Import {
    /// A .mem file, or a list with a weight and a feature's name on each line
    #[arg(value_name = "FILE")]
    text: PathBuf,
    /// Lexical types: a two-column table, TDL files or a grammar's top file; may be repeated
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<PathBuf>,
    /// The language model that a list's weights are for; may be repeated
    #[arg(long, value_name = "FILE")]
    lm: Vec<PathBuf>,
    /// For a list of LFG properties, a JSON file of how the grammar differs from ParGram's
    #[arg(long, value_name = "FILE")]
    lfg_grammar: Option<PathBuf>,
    /// The encoding of the model and the lexicons, such as latin1
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Leave out the features that realrank cannot compute
    #[arg(long)]
    drop_unsupported: bool,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

#[derive(clap::Args)]
struct Export {
    /// A model file
    model: PathBuf,
    /// What to write [default: mem for a model of derivations, unless FILE ends in .weights or .txt]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For the LKB, ACE and PET
    Mem,
    /// A weight and a feature's name on each line
    Weights,
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        match &self.action {
            Action::Import(Import { output, .. }) | Action::Export(Export { output, .. }) => {
                vec![output.clone()]
            }
            // It reads nothing, and its folder may be still to make.
            Action::Starter { .. } => Vec::new(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Import(args) => import(&args),
        Action::Export(args) => export(&args),
        Action::Starter { folder } => write_starter(&folder),
    }
}

fn import(args: &Import) -> Result<()> {
    let mut options = ImportOptions::default();
    options.encoding = args.encoding.unwrap_or_default();
    options.lexicon = lexicon::read(&args.lexicon, options.encoding)?;
    options.lfg_grammar = LfgGrammar::read(args.lfg_grammar.as_deref())?;
    options.drop_unsupported = args.drop_unsupported;
    for path in &args.lm {
        let (lm, warnings) = LanguageModel::open_any(path, false)?;
        warnings.iter().for_each(console::warn);
        options.lms.push((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), lm));
    }
    let (model, notes) = Model::import(&args.text, &options)?;
    notes.iter().for_each(console::note);
    model.save(&args.output)?;
    console::note(format_args!(
        "imported {} features ({})",
        model.features().count(),
        model.templates()
    ));
    Ok(())
}

fn export(args: &Export) -> Result<()> {
    let model = Model::open_any(&args.model, &[], None)?;
    model.verify().map_err(|error| error.in_file(&args.model))?;
    let format = args.format.unwrap_or(
        match (plain_extension(&args.output).as_deref(), model.templates()) {
            (Some("weights" | "txt"), _) => Format::Weights,
            (Some("mem"), _) | (_, Templates::Derivation(_)) => Format::Mem,
            _ => Format::Weights,
        },
    );
    let mut losses = Vec::new();
    write_file(&args.output, |out| match format {
        Format::Mem => model.export_mem(out).map(|lost| losses = lost),
        Format::Weights => model.export_weights(out),
    })?;
    losses.iter().for_each(console::note);
    Ok(())
}

fn write_starter(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    for file in starter::FILES {
        write_file(&folder.join(file.name), |out| Ok(out.write_all(&file.unpack()?)?))?;
    }
    write_file(&folder.join(CREDIT_FILE), |out| Ok(out.write_all(starter::CREDIT.as_bytes())?))?;
    let names = starter::FILES.map(|file| file.name).join(", ");
    console::note(format_args!(
        "wrote {names} in {}; {CREDIT_FILE} has their uses, sources and licences",
        folder.display()
    ));
    Ok(())
}
