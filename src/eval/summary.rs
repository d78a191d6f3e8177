//! The results of an evaluation, as they are printed. Every figure is in percent.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bin::Bin;
use super::measure::Measure;
use super::verdict::Verdict;

/// A figure for each measure that the items allow.
pub type Figures = BTreeMap<Measure, f64>;

/// Every system's results on the same items, and the tests between them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The measure that the systems are tested on.
    pub measure: Measure,
    /// The measures on which some choice of candidates beats another, and so worth showing.
    #[serde(skip)]
    pub informative_measures: Vec<Measure>,
    /// The systems, in the order given.
    pub systems: Vec<SystemSummary>,
    /// Each system against each later one.
    pub pairs: Vec<PairTest>,
}

/// One system's results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SystemSummary {
    /// The system's name.
    pub name: String,
    /// Whether it leaves the candidates in their order, and so is the first-choice baseline.
    #[serde(skip)]
    pub keeps_order: bool,
    /// Its results on all items.
    #[serde(flatten)]
    pub overall: Summary,
    /// Its results in each bin that has items.
    pub bins: Vec<BinSummary>,
    /// Its F-score by relation, commonest first, where f-structures differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<RelationSummary>,
}

/// One system's results on the items of one bin.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BinSummary {
    /// The bin.
    pub bin: Bin,
    /// The results.
    #[serde(flatten)]
    pub summary: Summary,
}

/// One system's results on some items, with the baselines for the same items.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of items.
    pub items: usize,
    /// The number of their candidates.
    pub candidates: usize,
    /// How many of them have no gold candidate, and so count as misses.
    pub items_without_gold: usize,
    /// The system's figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// The 95% interval of each figure. Most measures have none for a single item.
    pub intervals: BTreeMap<Measure, [f64; 2]>,
    /// What a random ranking earns on average.
    pub random: Figures,
    /// What the best choice for each measure earns; for BLEU and chrF, the oracle.
    pub upper_bound: Figures,
    /// How much of the way from random to the upper bound the system goes, where they differ.
    pub error_reduction: Figures,
    /// What the decoder's own order earns, for n-best lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_choice: Option<Figures>,
}

/// One system's results on the dependency triples of one relation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RelationSummary {
    /// The relation, such as `SUBJ`.
    pub relation: String,
    /// Its triples in the gold readings.
    pub gold_triples: f64,
    /// The share of the chosen readings' triples that are in the gold readings.
    pub precision: f64,
    /// The share of the gold readings' triples that are in the chosen readings.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f_score: f64,
    /// The F-score of a random ranking: the lower bound.
    pub random: f64,
    /// The F-score of the best readings.
    pub upper_bound: f64,
    /// How much of the way between the bounds the system goes, if they differ.
    pub error_reduction: Option<f64>,
}

/// How cross-validation went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The number of folds.
    pub folds: usize,
    /// The results with growing shares of the training items, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub learning_curve: Vec<CurvePoint>,
}

/// The results on all items, when each fold's model has seen only a share of the other folds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// That share, in percent.
    pub share: f64,
    /// How many items a model was trained on, on average.
    pub training_items: f64,
    /// The results.
    #[serde(flatten)]
    pub summary: Summary,
}

/// Two systems compared item by item.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairTest {
    /// The name of the earlier system.
    pub first: String,
    /// The name of the later system.
    pub second: String,
    /// The second's figure minus the first's.
    pub difference: f64,
    /// The items on which the first is better.
    pub first_better: usize,
    /// The items on which the second is better.
    pub second_better: usize,
    /// The two-tailed p-value of the sign test.
    pub sign_test: f64,
    /// The two-tailed p-value of the Wilcoxon signed-rank test.
    pub wilcoxon: f64,
    /// The p-value of the paired bootstrap test of corpus BLEU or chrF, if that is the measure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<f64>,
    /// What all this says about the second system.
    pub verdict: Verdict,
}
