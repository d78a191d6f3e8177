//! `realrank eval`, and the measuring that `compare` shares with it.

pub mod tables;

use std::io;
use std::path::{Path, PathBuf};

use realrank::Result;
use realrank::eval::{Comparison, Evaluation, Measure, MeasuredItem, Report, Ties};
use realrank::files::write_file;
use serde::Serialize;

use crate::choices;
use crate::console::{note, print_table, progress};
use crate::item_args::ItemArgs;
use crate::ranker_args::RankerArgs;
use crate::system_args::SystemArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    ranker: RankerArgs,
}

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a report with charts, features and errors, as one page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// The measure to show by bin and to test [default: exact-match, or bleu for n-best lists and
    /// items without gold]
    #[arg(long, value_parser = choices::measures(), ignore_case = true)]
    measure: Option<Measure>,
    /// How candidates with equal scores are credited
    #[arg(long, value_parser = choices::ties(), ignore_case = true, default_value = "share")]
    ties: Ties,
    #[command(flatten)]
    items: ItemArgs,
}

pub fn run(args: Args) -> Result<()> {
    let comparison = evaluate(&args.options, SystemArgs::one("ranker", args.ranker))?;
    if args.options.json {
        return write_json(Path::new("-"), &comparison.systems[0]);
    }
    print_table(&tables::of_one(&comparison).join("\n"))
}

/// Measures the systems in one pass over the items, and writes the report if one is wanted.
pub fn evaluate(options: &Options, systems: SystemArgs) -> Result<Comparison> {
    let systems = systems.open(&options.items)?;
    let mut evaluation = Evaluation::new(systems.names(), options.ties);
    let mut report = options.html.as_ref().map(|_| Report::new(systems.names()));
    let (items, threads) = (options.items.pending()?, options.items.threads(None));
    let bar = progress("ranking", "items");
    systems.score(items, threads, MeasuredItem::new, |scored, measured| {
        bar.inc(1);
        evaluation.add(&measured, &scored.scores);
        let Some(report) = &mut report else { return Ok(()) };
        report.add_item(&scored.item, &scored.scores, |system, indices| {
            scored.explain(system, indices)
        })
    })?;
    drop(bar);
    let comparison = evaluation.compare(options.measure)?;
    note_missing_gold(&comparison);
    if let Some((path, report)) = options.html.as_ref().zip(report.as_mut()) {
        for system in 0..comparison.systems.len() {
            report.set_features(system, systems.features(system));
        }
        let html = report.html(&title(options.items.paths()), &comparison)?;
        write_file(path, |out| Ok(out.write_all(html.as_bytes())?))?;
    }
    Ok(comparison)
}

fn note_missing_gold(comparison: &Comparison) {
    let summary = &comparison.systems[0].overall;
    let (missing, items) = (summary.items_without_gold, summary.items);
    if missing == 0 || summary.first_choice.is_some() {
        return;
    }
    let remedy = if missing == items { "; `realrank treebank label` marks gold" } else { "" };
    note(format!("{missing} of {items} items have no gold candidate and count as misses{remedy}"));
}

/// Names only the files, since a report is passed on and its author's folders are private.
fn title(paths: &[PathBuf]) -> String {
    let first = paths.first().and_then(|path| path.file_name()).filter(|&name| name != "-");
    match (first, paths.len()) {
        (None, _) => "Evaluation".to_owned(),
        (Some(name), 1) => format!("Evaluation on {}", name.display()),
        (Some(name), count) => format!("Evaluation on {} and {} more", name.display(), count - 1),
    }
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_file(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}
