//! `realrank treebank`.

use std::path::PathBuf;

use realrank::formats::items::{ItemSource, PendingItems};
use realrank::formats::jsonl;
use realrank::train::treebank::{Census, Counts, Labeller, MatchRule, Stats};
use realrank::{Result, files};

use crate::console;
use crate::item_args::ItemArgs;

const BLOCKING_ENTRIES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Mark as gold the candidates that reproduce each item's reference
    Label(LabelArgs),
    /// Count items, words, candidates and gold, by number of candidates
    Stats(ItemArgs),
}

#[derive(clap::Args)]
struct LabelArgs {
    #[command(flatten)]
    items: ItemArgs,
    /// The JSON Lines file to write, compressed as its extension says; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Use one rule alone [default: entries, then the string where they match no candidate]
    #[arg(long, value_enum, value_name = "RULE")]
    by: Option<RuleName>,
    /// Keep items with one candidate, no gold or nothing but gold, as a test set should
    #[arg(long)]
    keep_all: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RuleName {
    /// The reference derivation's lexical entries, then the closest punctuation
    Entries,
    /// The reference sentence's words, then the closest punctuation
    String,
}

impl From<RuleName> for MatchRule {
    fn from(name: RuleName) -> Self {
        match name {
            RuleName::Entries => Self::Entries,
            RuleName::String => Self::String,
        }
    }
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        match &self.command {
            Command::Label(args) => vec![args.output.clone()],
            Command::Stats(_) => Vec::new(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Label(args) => label(args),
        Command::Stats(items) => stats(items),
    }
}

fn label(args: LabelArgs) -> Result<()> {
    let source =
        ItemSource { gold_from_references: false, keeps_own_keys: true, ..args.items.source() };
    let pending = PendingItems::open(source)?;
    let mut labeller = Labeller::new(args.by.map(MatchRule::from));
    let mut census = Census::default();
    files::write_file(&args.output, |out| {
        let mut kept = Counts::default();
        for item in console::progress("labelling", "items").wrap_iter(pending) {
            let mut item = item?.parse()?;
            labeller.label(&mut item)?;
            if census.add(&item) || args.keep_all {
                kept.add(&item);
                jsonl::write_item(&item, out)?;
            }
        }
        labeller.check_references()?;
        report_matches(&labeller);
        report_census(&census, &kept, args.keep_all);
        if kept.items == 0 { census.check_usable() } else { Ok(()) }
    })
}

fn report_matches(labeller: &Labeller) {
    let Labeller { by_entries, by_string, unreferenced, from_unjudged_readings, .. } = labeller;
    console::note(format!(
        "matched {by_entries} items by lexical entries and {by_string} by string"
    ));
    if *unreferenced > 0 {
        console::note(format!("{unreferenced} items have no reference to match"));
    }
    if *from_unjudged_readings > 0 {
        console::note(format!(
            "warning: {from_unjudged_readings} items come from one of several readings of their \
             sentence; name the treebank with --references to keep only the gold readings"
        ));
    }
    let blockers = labeller.blocking_entries().into_iter().take(BLOCKING_ENTRIES_SHOWN);
    let blockers: Vec<_> = blockers.map(|(entry, items)| format!("{entry} ({items})")).collect();
    if !blockers.is_empty() {
        let list = console::printable(&blockers.join(", "));
        console::note(format!("entries that most often blocked a match: {list}"));
    }
}

fn report_census(census: &Census, kept: &Counts, keep_all: bool) {
    let Counts { items, candidates, gold, .. } = kept;
    let Census { no_candidates, one_candidate, no_gold, only_gold, .. } = census;
    console::note(format!("kept {items} items with {candidates} candidates, {gold} of them gold"));
    let fate = if keep_all { "these include" } else { "dropped" };
    let empty = (*no_candidates > 0).then(|| format!("{no_candidates} with no candidates, "));
    console::note(format!(
        "{fate} {} items: {}{one_candidate} with one candidate, {no_gold} with no gold, \
         {only_gold} with nothing but gold",
        census.unusable(),
        empty.unwrap_or_default(),
    ));
}

fn stats(items: ItemArgs) -> Result<()> {
    let mut stats = Stats::default();
    for item in console::progress("reading", "items").wrap_iter(items.pending()?) {
        stats.add(&item?.parse()?);
    }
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
