//! `realrank lm`: build, import, export and query n-gram language models.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use realrank::files::{Encoding, Lines, write_file};
use realrank::formats::items::{Format, ItemSource};
use realrank::job::{self, Items, JobOptions};
use realrank::lm::{ESTIMATE_OPTIONS, EstimateOptions, LanguageModel};
use realrank::options::NamedOption;
use realrank::{Error, FileKind, Result};

use crate::choices;
use crate::console::{note, printable, progress, warn, watch};
use crate::named_options::{Given, OptionTable};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Estimate a language model from text
    Build(Build),
    /// Convert an ARPA file to a language model file, which opens at once
    Import(Import),
    /// Write a language model as an ARPA file
    Export(Export),
    /// Print the log10 probability of each line of a text, and report the perplexity
    Score(Score),
}

#[derive(clap::Args)]
struct Build {
    /// Text with one sentence a line, or a profile; - is standard input
    #[arg(required = true, value_name = "TEXT")]
    texts: Vec<PathBuf>,
    /// The language model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Leave out the references and gold strings of these items, to train or test on them; may be repeated
    #[arg(long, value_name = "ITEMS")]
    leave_out: Vec<PathBuf>,
    /// The format of those items [default: by extension, or by what a folder holds, else jsonl]
    #[arg(long, value_parser = choices::formats(), ignore_case = true, requires = "leave_out")]
    format: Option<Format>,
    /// A text file with a sentence for each of those items, or a profile to join on i-id; may be repeated
    #[arg(long, value_name = "FILE", requires = "leave_out")]
    references: Vec<PathBuf>,
    #[command(flatten)]
    options: Given<Estimation>,
}

impl Build {
    fn left_out(&self) -> Result<Option<Items>> {
        let is_standard_input = |path: &PathBuf| path == Path::new("-");
        if [&self.texts, &self.leave_out].iter().all(|paths| paths.iter().any(is_standard_input)) {
            return Err(Error::argument("the text and the items cannot both be standard input"));
        }
        let encoding = self.options.value_of("encoding").map(|name| name.to_string_lossy().parse());
        let source = ItemSource {
            paths: self.leave_out.clone(),
            format: self.format,
            references: self.references.clone(),
            encoding: encoding.transpose()?.unwrap_or_default(),
            ..ItemSource::default()
        };
        Ok((!self.leave_out.is_empty()).then(|| Items::in_files(source)))
    }
}

struct Estimation;

impl OptionTable for Estimation {
    type Target = EstimateOptions;

    const SECTIONS: &[(&str, &[NamedOption<EstimateOptions>])] =
        &[("Estimation", ESTIMATE_OPTIONS)];

    fn adjust(command: clap::Command) -> clap::Command {
        command.mut_args(|it| match it.get_id().as_str() {
            "normalize-numbers" => it.alias("normalise-numbers"),
            _ => it,
        })
    }
}

#[derive(clap::Args)]
struct Import {
    /// The ARPA file; - is standard input
    arpa: PathBuf,
    /// The language model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Split at white space only and keep case whenever the model is used
    #[arg(long)]
    tokenized: bool,
    /// The encoding of the ARPA file, such as latin1 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

#[derive(clap::Args)]
struct Export {
    /// The language model file
    lm: PathBuf,
    /// The ARPA file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(clap::Args)]
struct Score {
    /// A language model file or an ARPA file
    #[arg(long, value_name = "FILE")]
    lm: PathBuf,
    /// Split at white space only, and keep case
    #[arg(long)]
    tokenized: bool,
    /// The encoding of the text, such as latin1 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Text with one sentence a line; - is standard input
    #[arg(default_value = "-")]
    text: PathBuf,
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        match &self.command {
            Command::Build(Build { output, .. })
            | Command::Import(Import { output, .. })
            | Command::Export(Export { output, .. }) => vec![output.clone()],
            Command::Score(_) => Vec::new(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build(args) => build(args),
        Command::Import(args) => import(args),
        Command::Export(args) => export(args),
        Command::Score(args) => score(args),
    }
}

fn open(path: &Path, tokenized: bool) -> Result<LanguageModel> {
    let bar = progress("reading", "language model");
    bar.inc(1);
    let (lm, warnings) = LanguageModel::open_any(path, tokenized)?;
    warnings.iter().for_each(warn);
    Ok(lm)
}

fn build(args: Build) -> Result<()> {
    let mut options = JobOptions::default();
    args.options.add_to(&mut options)?;
    let paths = Vec::from_iter(args.texts.iter().map(PathBuf::as_path));
    let left_out = args.left_out()?;
    let lm = watch("building", |monitor| {
        job::build_lm(&options, &[], &paths, left_out.as_ref(), monitor)
    })?;
    save(&lm, &args.output)
}

fn import(args: Import) -> Result<()> {
    if FileKind::of(&args.arpa) == Some(FileKind::LanguageModel) {
        let cause = "this is already a language model file, not an ARPA file";
        return Err(Error::argument(cause).in_file(&args.arpa));
    }
    let Some(encoding) = args.encoding else {
        return save(&open(&args.arpa, args.tokenized)?, &args.output);
    };
    let lines = Lines::open_encoded(&args.arpa, encoding)?;
    let (lm, warnings) = LanguageModel::from_arpa(lines, args.tokenized)?;
    warnings.iter().for_each(warn);
    save(&lm, &args.output)
}

fn save(lm: &LanguageModel, path: &Path) -> Result<()> {
    lm.save(path)?;
    let counts = lm.ngram_counts();
    let (name, total) = (printable(&path.to_string_lossy()), counts.iter().sum::<u64>());
    note(format_args!("wrote {name}: order {}, {total} n-grams", counts.len()));
    Ok(())
}

fn export(args: Export) -> Result<()> {
    let lm = open(&args.lm, false)?;
    lm.verify().map_err(|error| error.in_file(&args.lm))?;
    write_file(&args.output, |out| lm.write_arpa(out).map(|lost| lost.iter().for_each(note)))
}

fn score(args: Score) -> Result<()> {
    if args.lm == Path::new("-") && args.text == args.lm {
        return Err(Error::argument("the model and the text cannot both be standard input"));
    }
    let mut lines = Lines::open_encoded(&args.text, args.encoding.unwrap_or_default())?;
    let lm = open(&args.lm, args.tokenized)?;
    // Someone who types a line, or a program that sends one, waits for its score.
    let answers_each_line = args.text == Path::new("-") || io::stdout().is_terminal();
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut scores, mut log10_prob, mut words, mut unknown) = (Vec::new(), 0.0, 0u64, 0u64);
    while let Some(line) = lines.next_line()? {
        lm.score_all(&[line], args.tokenized, &mut scores);
        writeln!(out, "{:.6}", scores[0].log10_prob)?;
        if answers_each_line {
            out.flush()?;
        }
        log10_prob += scores[0].log10_prob;
        words += u64::from(scores[0].words);
        unknown += u64::from(scores[0].unknown_words);
    }
    out.flush()?;
    let sentences = lines.number();
    if sentences > 0 {
        let perplexity = 10f64.powf(-log10_prob / (words + sentences) as f64);
        note(format_args!(
            "perplexity {perplexity:.4} (sentences: {sentences}, words: {words}, unknown: {unknown})"
        ));
    }
    Ok(())
}
