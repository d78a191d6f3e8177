//! `realrank treebank`.

use std::path::PathBuf;

use realrank::formats::jsonl;
use realrank::generation::{GENERATION_OPTIONS, GenerationOptions};
use realrank::job::{self, JobOptions};
use realrank::options::NamedOption;
use realrank::train::treebank::{Counts, LABELLING_OPTIONS, LabellingOptions};
use realrank::{Result, files};

use crate::console;
use crate::item_args::ItemArgs;
use crate::named_options::{Given, OptionTable};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Have ACE parse sentences and generate from their meanings, and mark the originals as gold
    Generate(GenerateArgs),
    /// Mark as gold the candidates that reproduce each item's reference
    Label(LabelArgs),
    /// Count items, words, candidates and gold, by number of candidates
    Stats(ItemArgs),
}

#[derive(clap::Args)]
struct GenerateArgs {
    /// Text with one sentence a line, or a profile, whose gold meanings need no parsing
    sentences: PathBuf,
    /// The JSON Lines file to write, compressed as its extension says; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    options: Given<Generation>,
}

struct Generation;

impl OptionTable for Generation {
    type Target = GenerationOptions;

    const SECTIONS: &[(&str, &[NamedOption<GenerationOptions>])] =
        &[("Generating", GENERATION_OPTIONS)];

    fn adjust(command: clap::Command) -> clap::Command {
        command
            .mut_args(|it| if it.get_id() == "grammar" { it.short('g').required(true) } else { it })
    }
}

#[derive(clap::Args)]
struct LabelArgs {
    #[command(flatten)]
    items: ItemArgs,
    /// The JSON Lines file to write, compressed as its extension says; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    options: Given<Rules>,
}

struct Rules;

impl OptionTable for Rules {
    type Target = LabellingOptions;

    const SECTIONS: &[(&str, &[NamedOption<LabellingOptions>])] =
        &[("Labelling", LABELLING_OPTIONS)];
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        match &self.command {
            Command::Generate(args) => {
                let failures = args.options.value_of("failures").map(PathBuf::from);
                [args.output.clone()].into_iter().chain(failures).collect()
            }
            Command::Label(args) => vec![args.output.clone()],
            Command::Stats(_) => Vec::new(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Generate(args) => generate(args),
        Command::Label(args) => label(args),
        Command::Stats(items) => stats(items),
    }
}

fn generate(args: GenerateArgs) -> Result<()> {
    let mut options = JobOptions::default();
    args.options.add_to(&mut options)?;
    console::watch("generating", |monitor| {
        job::generate(&options, &args.sentences, &args.output, monitor)
    })
}

fn label(args: LabelArgs) -> Result<()> {
    let (mut options, items) = (JobOptions::default(), args.items.items());
    args.options.add_to(&mut options)?;
    console::watch("labelling", |monitor| {
        files::write_file(&args.output, |out| {
            job::label_each(&options, &items, monitor, |item| jsonl::write_item(&item, out))
        })
    })
}

fn stats(items: ItemArgs) -> Result<()> {
    let stats = console::watch("reading", |monitor| job::stats(&items.items(), monitor))?;
    let mut table =
        "bin\titems\twords\tper item\tcandidates\tper item\tgold\tper item\trandom %\n".to_owned();
    table.extend(stats.bins.iter().map(|(bin, counts)| stats_row(&bin.to_string(), counts)));
    table += &stats_row("all", &stats.overall);
    console::print_table(&table)
}

fn stats_row(name: &str, counts: &Counts) -> String {
    let [words, candidates, gold] = [counts.words, counts.candidates, counts.gold]
        .map(|sum| format!("{sum}\t{:.1}", sum as f64 / counts.items.max(1) as f64));
    let (items, random) = (counts.items, counts.random_baseline());
    format!("{name}\t{items}\t{words}\t{candidates}\t{gold}\t{random:.1}\n")
}
