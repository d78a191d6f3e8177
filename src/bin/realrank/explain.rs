//! `realrank explain`.

use std::fmt::Write;

use realrank::job::{self, RankedItem, RankingOptions};
use realrank::rank::ItemRanker;
use realrank::{Explanation, Result, Wanted};
use serde_json::json;

use crate::console::{self, printable};
use crate::item_args::RankedItemArgs;
use crate::ranked_item::{caption, shown_order};
use crate::ranker_args::RankerArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Explain only the item with this id; may be repeated
    #[arg(long, value_name = "ID")]
    item: Vec<String>,
    /// Show this many features, and the others as one sum
    #[arg(long, value_name = "N", default_value_t = 12)]
    top: usize,
    /// Take as the runner-up the best candidate with another string
    #[arg(long)]
    distinct: bool,
    /// Print one JSON object an item, with every feature
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    items: RankedItemArgs,
    #[command(flatten)]
    ranker: RankerArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (ranker, items) = (args.ranker.open(&args.items)?, args.items.input.items());
    let wanted = Wanted { top: Some(2), distinct_strings: args.distinct };
    let options = RankingOptions { wanted, ids: &args.item, threads: args.items.threads };
    let describe = |ranker: &ItemRanker, ranked| describe(&args, ranker, &ranked);
    let print = |text: String| console::print_table(&text);
    console::watch(console::RANKING, |monitor| {
        job::rank(&ranker, &items, options, monitor, describe, print)
    })
}

fn describe(args: &Args, ranker: &ItemRanker, ranked: &RankedItem) -> Result<String> {
    let RankedItem { item, ranking, forest } = ranked;
    let order = shown_order(ranked, args.distinct);
    let best = &order[..order.len().min(2)];
    let explanations = ranker.explain(item, ranking, best)?;
    let gap = match &explanations[..] {
        [winner, runner_up] => Some(winner.differences(runner_up)),
        _ => None,
    };
    if args.json {
        let side = |place: usize| {
            let (index, explanation) = (*best.get(place)?, &explanations[place]);
            let candidate = &item.candidates[index];
            let mut side = json!({"index": index, "string": candidate.printed(), "score": explanation.score, "features": explanation.features});
            if forest.is_some() {
                // No list of the user's holds these trees, but that of `rank --json` does.
                (side["index"], side["derivation"]) = (json!(place), json!(candidate.derivation()));
            }
            Some(side)
        };
        let differences = gap.map(|gap| gap.features);
        return Ok(format!(
            "{}\n",
            json!({"id": item.id, "winner": side(0), "runner_up": side(1), "differences": differences})
        ));
    }
    let mut text = format!("item {}\n", printable(&item.id.to_string()));
    for (role, &index) in ["winner   ", "runner-up"].iter().zip(best) {
        let sentence = caption(ranked, index);
        let _ = writeln!(text, "  {role} {:9.3}  {sentence}", ranking.scores[index]);
    }
    match gap.as_ref().or(explanations.first()) {
        None => text.push_str("  no candidates\n"),
        Some(gap) if gap.features.is_empty() => {
            text.push_str("  no feature with a weight tells them apart\n")
        }
        Some(shown) => text.push_str(&feature_rows(
            shown,
            args.top,
            if gap.is_some() { "difference" } else { "value" },
        )),
    }
    Ok(text + "\n")
}

fn feature_rows(explanation: &Explanation, top: usize, value_heading: &str) -> String {
    let mut rows =
        format!("  {:>12} {value_heading:>10} {:>9}  feature\n", "contribution", "weight");
    let (shown, others) = explanation.features.split_at(top.min(explanation.features.len()));
    for feature in shown {
        let value = (feature.value * 1000.0).round() / 1000.0;
        let name = printable(&feature.name);
        let _ = writeln!(
            rows,
            "  {:+12.3} {value:+10} {:+9.3}  {name}",
            feature.contribution, feature.weight
        );
    }
    if !others.is_empty() {
        let sum: f64 = others.iter().map(|feature| feature.contribution).sum();
        let _ = writeln!(rows, "  {sum:+12.3} {:20}  {} other features", "", others.len());
    }
    let _ = writeln!(rows, "  {:+12.3} {:20}  in all", explanation.score, "");
    rows
}
