//! Compares sets of features and penalties by cross-validation.

use std::fmt::Display;

use super::corpus::Corpus;
use super::feature_set::{FeatureOptions, FeatureSet, Sizes};
use super::folds;
use super::validation::{Validated, validate};
use crate::eval::{t_test, wilcoxon};
use crate::{Error, Result};

/// Every combination of more groups would take too long to be what the user meant.
const MAX_ABLATED: usize = 10;

/// Which sets of features to compare.
#[derive(Clone, Debug)]
pub enum Experiment {
    /// Every combination of some sizes and additions, at every penalty.
    Grid(Grid),
    /// Every combination of these groups, or else of all in use, each at its best penalty.
    Ablation(Vec<String>),
}

/// Values to try. An empty list leaves that size as it is.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Levels of grandparenting.
    pub grandparenting: Vec<usize>,
    /// Orders of the n-grams of lexical types.
    pub ngram: Vec<usize>,
    /// Active edges, off or on.
    pub active_edges: Vec<bool>,
    /// Constituent weights.
    pub constituent_weight: Vec<u8>,
    /// Groups to add, one at a time and then together.
    pub additions: Vec<String>,
}

/// One set of features at one penalty, tested against the first set at its best penalty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// What the set of features is called.
    pub name: String,
    /// How it did.
    pub result: Validated,
    /// From a Wilcoxon test of the items' exact match, BLEU or chrF.
    pub p_value: f64,
    /// From a paired t-test of their loss.
    pub loss_p_value: f64,
    /// Whether no row has a lower loss.
    pub is_best: bool,
}

/// A set of features with its name.
type Variant = (String, FeatureSet);

impl Experiment {
    /// Options that give every feature of every variant.
    pub(super) fn widest(&self, given: &FeatureOptions) -> FeatureOptions {
        let mut widest = given.clone();
        let groups = match self {
            Self::Ablation(groups) => groups,
            Self::Grid(grid) => {
                widest.sizes = Sizes {
                    grandparenting: grid.grandparenting.iter().copied().max(),
                    ngram: grid.ngram.iter().copied().max(),
                    active_edges: grid.active_edges.iter().copied().max(),
                    constituent_weight: grid.constituent_weight.iter().copied().max(),
                };
                &grid.additions
            }
        };
        with_groups(&widest, groups)
    }

    pub(super) fn run(
        &self,
        corpus: &Corpus,
        given: &FeatureOptions,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Row>> {
        let options = &corpus.extractor.options.fit;
        let splits = folds::splits(corpus, options.folds(), options.seed);
        if splits.is_empty() {
            return Err(Error::argument("cross-validation needs at least two groups of items"));
        }
        let variants = match self {
            Self::Grid(grid) => grid.variants(given)?,
            Self::Ablation(groups) => ablations(corpus, groups)?,
        };
        let mut named_results = Vec::new();
        let mut baseline = None;
        for (name, features) in variants {
            let mut results = validate(corpus, &features, &splits, progress)?;
            let best = Validated::best(&results).cloned();
            if let Self::Ablation(_) = self {
                results = Vec::from_iter(best.clone());
            }
            baseline = baseline.or(best);
            named_results.extend(results.into_iter().map(|result| (name.clone(), result)));
        }
        let Some(baseline) = baseline else { return Ok(Vec::new()) };
        let losses = named_results.iter().map(|(_, result)| result.loss);
        let least_loss = losses.fold(f64::INFINITY, f64::min);
        let to_row = |(name, result): (String, Validated)| Row {
            name,
            p_value: wilcoxon(&result.per_item, &baseline.per_item),
            loss_p_value: t_test(&result.losses, &baseline.losses),
            is_best: result.loss == least_loss,
            result,
        };
        Ok(named_results.into_iter().map(to_row).collect())
    }
}

fn with_groups(options: &FeatureOptions, groups: &[String]) -> FeatureOptions {
    let mut wider = options.clone();
    wider.with.extend_from_slice(groups);
    wider.without.retain(|group| !groups.contains(group));
    wider
}

fn ablations(corpus: &Corpus, named: &[String]) -> Result<Vec<Variant>> {
    let groups = match named {
        [] => corpus.groups_to_ablate(),
        _ => named.iter().map(String::as_str).collect(),
    };
    if groups.len() > MAX_ABLATED {
        return Err(Error::argument(format!(
            "name at most {MAX_ABLATED} groups, as in --ablate=lm,order"
        )));
    }
    // A subset has a bit for each of its groups.
    let mut subsets: Vec<usize> = (1..1 << groups.len()).collect();
    subsets.sort_by_key(|subset| subset.count_ones());
    let variant = |subset: usize| {
        let (mut names, mut features) = (Vec::new(), corpus.extractor.features.clone());
        for (place, &group) in groups.iter().enumerate() {
            match subset >> place & 1 {
                1 => names.push(group),
                _ => features.switch(group, false)?,
            }
        }
        Ok((names.join(" + "), features))
    };
    subsets.into_iter().map(variant).collect()
}

/// A combination of sizes, with a name for each that the grid varies.
#[derive(Clone, Default)]
struct GridPoint {
    names: Vec<String>,
    sizes: Sizes,
}

impl Grid {
    fn variants(&self, given: &FeatureOptions) -> Result<Vec<Variant>> {
        let points = vec![GridPoint::default()];
        let points = cross(points, "grandparenting", &self.grandparenting, |sizes| {
            &mut sizes.grandparenting
        });
        let points = cross(points, "ngram", &self.ngram, |sizes| &mut sizes.ngram);
        let points =
            cross(points, "active-edges", &self.active_edges, |sizes| &mut sizes.active_edges);
        let points = cross(points, "constituent-weight", &self.constituent_weight, |sizes| {
            &mut sizes.constituent_weight
        });
        let mut additions: Vec<&[String]> = self.additions.chunks(1).collect();
        if additions.len() > 1 {
            additions.push(&self.additions);
        }
        let mut variants = Vec::new();
        for GridPoint { names, sizes } in points {
            let name = if names.is_empty() { "as given".to_owned() } else { names.join(", ") };
            let options = FeatureOptions { sizes, ..given.clone() };
            variants.push((name.clone(), FeatureSet::new(&options)?));
            for groups in &additions {
                let wider = FeatureSet::new(&with_groups(&options, groups))?;
                variants.push((format!("{name} + {}", groups.join(" + ")), wider));
            }
        }
        Ok(variants)
    }
}

/// Combines each of `points` with each of the `values` of one more size.
fn cross<Value: Copy + Display>(
    points: Vec<GridPoint>,
    size: &str,
    values: &[Value],
    field: fn(&mut Sizes) -> &mut Option<Value>,
) -> Vec<GridPoint> {
    if values.is_empty() {
        return points;
    }
    let mut crossed = Vec::new();
    for point in &points {
        for &value in values {
            let mut point = point.clone();
            point.names.push(format!("{size} {value}"));
            *field(&mut point.sizes) = Some(value);
            crossed.push(point);
        }
    }
    crossed
}
