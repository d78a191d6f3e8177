//! `realrank tune`.

use clap::builder::BoolishValueParser;
use realrank::eval::{format_p_value, t_test, wilcoxon};
use realrank::train::{Corpus, FeatureSet, Validated, validate};
use realrank::{Error, Result};
use serde_json::json;

use crate::console;
use crate::training_args::{Sizes, TrainingArgs, group_parser};

/// Every combination of more groups would take too long to be what the user meant.
const MAX_ABLATED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Try every combination of these groups of features [default: of all that are in use]
    #[arg(long, value_name = "GROUPS", num_args = 0..=1, require_equals = true, value_delimiter = ',',
        value_parser = group_parser(), hide_possible_values = true, conflicts_with = "Grid")]
    ablate: Option<Vec<String>>,
    /// Print one JSON object a row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    grid: Grid,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Grid")]
struct Grid {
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

/// A set of features, and its name in the table.
type Variant = (String, FeatureSet);

pub fn run(args: Args) -> Result<()> {
    let regime = args.training.regime()?;
    let mut widest = args.training.features(args.grid.widest())?;
    let named_groups = args.ablate.iter().flatten().chain(&args.grid.additions);
    named_groups.into_iter().try_for_each(|group| widest.switch(group, true))?;
    let observer = args.training.observer(widest.clone(), true)?;
    let corpus = args.training.corpus(&observer)?;
    let variants = match &args.ablate {
        Some(groups) => ablations(&corpus, &widest, groups)?,
        None => args.grid.variants(&args.training)?,
    };
    let progress = console::progress("tuning", "fits");
    let mut rows = Vec::new();
    for (name, features) in &variants {
        let mut results = validate(&corpus, features, &regime, &|| progress.inc(1))?;
        if args.ablate.is_some() {
            results = Validated::best(&results).cloned().into_iter().collect();
        }
        rows.extend(results.into_iter().map(|result| (name.as_str(), result)));
    }
    drop(progress);
    print(&rows, args.json)
}

fn ablations(corpus: &Corpus<'_>, all: &FeatureSet, named: &[String]) -> Result<Vec<Variant>> {
    let groups = if named.is_empty() {
        corpus.groups_in_use()
    } else {
        named.iter().map(String::as_str).collect()
    };
    if groups.len() > MAX_ABLATED {
        return Err(Error::argument(format!(
            "name at most {MAX_ABLATED} groups, as in --ablate=lm,order"
        )));
    }
    let mut subsets: Vec<usize> = (1..1 << groups.len()).collect();
    subsets.sort_by_key(|subset| subset.count_ones());
    let variant = |subset: usize| {
        let (mut names, mut features) = (Vec::new(), all.clone());
        for (place, &group) in groups.iter().enumerate() {
            if subset >> place & 1 == 1 {
                names.push(group)
            } else {
                features.switch(group, false)?
            }
        }
        Ok((names.join(" + "), features))
    };
    subsets.into_iter().map(variant).collect()
}

impl Grid {
    fn widest(&self) -> Sizes {
        Sizes {
            grandparenting: self.grandparenting.iter().copied().max(),
            ngram: self.ngram.iter().copied().max(),
            active_edges: self.active_edges.iter().copied().max(),
            constituent_weight: self.constituent_weight.iter().copied().max(),
        }
    }

    fn variants(&self, training: &TrainingArgs) -> Result<Vec<Variant>> {
        let mut points = vec![(Vec::new(), Sizes::default())];
        expand(&mut points, "grandparenting", &self.grandparenting, |sizes| {
            &mut sizes.grandparenting
        });
        expand(&mut points, "ngram", &self.ngram, |sizes| &mut sizes.ngram);
        expand(&mut points, "active-edges", &self.active_edges, |sizes| &mut sizes.active_edges);
        expand(&mut points, "constituent-weight", &self.constituent_weight, |sizes| {
            &mut sizes.constituent_weight
        });
        let mut variants = Vec::new();
        for (names, sizes) in points {
            let name = if names.is_empty() { "as given".to_owned() } else { names.join(", ") };
            let features = training.features(sizes)?;
            variants.push((name.clone(), features.clone()));
            let together = self.additions.get(..).filter(|all| all.len() > 1);
            for groups in self.additions.chunks(1).chain(together) {
                let mut wider = features.clone();
                groups.iter().try_for_each(|group| wider.switch(group, true))?;
                variants.push((format!("{name} + {}", groups.join(" + ")), wider));
            }
        }
        Ok(variants)
    }
}

/// Crosses `points` with the `values` of one more option.
fn expand<Value: Copy + std::fmt::Display>(
    points: &mut Vec<(Vec<String>, Sizes)>,
    option: &str,
    values: &[Value],
    field: fn(&mut Sizes) -> &mut Option<Value>,
) {
    let with_value = |(mut names, mut sizes): (Vec<String>, Sizes), value: Value| {
        names.push(format!("{option} {value}"));
        *field(&mut sizes) = Some(value);
        (names, sizes)
    };
    if !values.is_empty() {
        *points = points
            .iter()
            .flat_map(|point| values.iter().map(|&value| with_value(point.clone(), value)))
            .collect();
    }
}

/// Each row is tested against the first variant at its best penalty.
fn print(rows: &[(&str, Validated)], as_json: bool) -> Result<()> {
    let results = || rows.iter().map(|(_, result)| result);
    let of_first_variant = rows.iter().take_while(|(name, _)| *name == rows[0].0).count();
    let Some(baseline) = Validated::best(results().take(of_first_variant)) else { return Ok(()) };
    let least_loss = Validated::best(results()).map(|best| best.loss);
    let heading = "features\tpenalty\tsize\texact match\tBLEU\tp\tloss\tp\n";
    let mut text = if as_json { "" } else { heading }.to_owned();
    for (name, result) in rows {
        let Validated { penalty, exact_match, bleu, loss, features, .. } = result;
        let p_values = [
            wilcoxon(&result.per_item, &baseline.per_item),
            t_test(&result.losses, &baseline.losses),
        ];
        let is_best = Some(*loss) == least_loss;
        text += &if as_json {
            let row = json!({
                "features": name, "variance": penalty.variance, "l1": penalty.l1, "size": features,
                "exact_match": exact_match, "bleu": bleu, "p": p_values[0], "loss": loss,
                "loss_p": p_values[1], "best": is_best,
            });
            format!("{row}\n")
        } else {
            let [exact_match, bleu] = [exact_match, bleu]
                .map(|value| value.map_or("-".to_owned(), |value| format!("{value:.2}")));
            let ([p, loss_p], mark) =
                (p_values.map(format_p_value), if is_best { "  least loss" } else { "" });
            format!(
                "{name}\t{penalty}\t{features}\t{exact_match}\t{bleu}\t{p}\t{loss:.4}\t{loss_p}{mark}\n"
            )
        };
    }
    console::print_table(&text)
}
