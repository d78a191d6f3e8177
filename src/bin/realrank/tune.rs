//! `realrank tune`.

use clap::builder::BoolishValueParser;
use realrank::eval::format_p_value;
use realrank::train::{Experiment, Grid, Row, Validated};
use realrank::{Result, job};
use serde_json::json;

use crate::console::{self, figure, table};
use crate::training_args::{TrainingArgs, group_parser};

#[derive(clap::Args)]
pub struct Args {
    /// Try every combination of these groups of features [default: of all that are in use]
    #[arg(long, value_name = "GROUPS", num_args = 0..=1, require_equals = true, value_delimiter = ',',
        value_parser = group_parser(), hide_possible_values = true, conflicts_with = "GridArgs")]
    ablate: Option<Vec<String>>,
    /// Print one JSON object a row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    grid: GridArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Grid")]
struct GridArgs {
    /// Levels of grandparenting to try, such as 0,1,2,3,4
    #[arg(long, value_name = "N", value_delimiter = ',')]
    grandparenting: Vec<usize>,
    /// Orders of lexical-type n-grams to try
    #[arg(long, value_name = "N", alias = "ngram-size", value_delimiter = ',')]
    ngram: Vec<usize>,
    /// Active edges: no, yes or no,yes
    #[arg(long, value_name = "NO,YES", value_delimiter = ',', value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    active_edges: Vec<bool>,
    /// Constituent weights to try, of 0,1,2
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(0..=2))]
    constituent_weight: Vec<u8>,
    /// Groups of features to try adding, one at a time and then together
    #[arg(long = "try", value_name = "GROUPS", value_delimiter = ',', value_parser = group_parser(), hide_possible_values = true)]
    additions: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let GridArgs { grandparenting, ngram, active_edges, constituent_weight, additions } = args.grid;
    let grid = Grid { grandparenting, ngram, active_edges, constituent_weight, additions };
    let experiment = args.ablate.map_or(Experiment::Grid(grid), Experiment::Ablation);
    let (options, items) = (args.training.options()?, args.training.items.items());
    let held_out = args.training.held_out();
    let rows = console::watch("tuning", |monitor| {
        job::tune(&options, experiment, &items, held_out.as_ref(), monitor)
    })?;
    if args.json {
        return console::print_table(&rows.iter().map(json_line).collect::<String>());
    }
    let chrf = if rows.iter().any(|row| row.result.chrf.is_some()) { "\tchrF" } else { "" };
    let heading = format!("features\tpenalty\tsize\texact match\tBLEU{chrf}\tp\tloss\tp");
    console::print_table(&table(heading, rows.iter().map(cells)))
}

fn json_line(row: &Row) -> String {
    let Validated { penalty, exact_match, bleu, chrf, loss, features, .. } = &row.result;
    let line = json!({
        "features": row.name, "variance": penalty.variance, "l1": penalty.l1, "size": features,
        "exact_match": exact_match, "bleu": bleu, "p": row.p_value, "loss": loss,
        "chrf": chrf, "loss_p": row.loss_p_value, "best": row.is_best,
    });
    format!("{line}\n")
}

fn cells(row: &Row) -> String {
    let Validated { penalty, exact_match, bleu, chrf, loss, features, .. } = &row.result;
    let (exact_match, bleu) = (figure(exact_match.as_ref()), figure(bleu.as_ref()));
    let chrf = chrf.map(|chrf| format!("\t{}", figure(Some(&chrf)))).unwrap_or_default();
    let (p, loss_p) = (format_p_value(row.p_value), format_p_value(row.loss_p_value));
    let (name, mark) = (&row.name, if row.is_best { "  least loss" } else { "" });
    format!(
        "{name}\t{penalty}\t{features}\t{exact_match}\t{bleu}{chrf}\t{p}\t{loss:.4}\t{loss_p}{mark}"
    )
}
