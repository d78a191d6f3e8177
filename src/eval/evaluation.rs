//! Collects measured items and sums them up. It keeps a few numbers per item and system.

use std::collections::BTreeMap;
use std::num::NonZero;

use super::bin::Bin;
use super::bootstrap::paired_bootstrap;
use super::counts::Counts;
use super::dependencies::RelationCounts;
use super::measure::{Measure, Outcome, estimate};
use super::measured::{FIRST_CHOICE, FIRST_SYSTEM, MeasuredItem, RANDOM, UPPER_BOUND};
use super::significance::{sign_test, wilcoxon};
use super::summary::{
    BinSummary, Comparison, Figures, PairTest, RelationSummary, Summary, SystemSummary,
};
use super::ties::Ties;
use super::verdict::Verdict;
use crate::{Error, Result};

/// Values closer than this differ only by the rounding of averages over ties.
const ROUNDING: f64 = 1e-9;

/// The running evaluation of one or more systems on the same items.
pub struct Evaluation {
    names: Vec<String>,
    ties: Ties,
    top: NonZero<usize>,
    rows: Vec<Row>,
    /// By baseline and system, as a row's outcomes are.
    relations: Vec<RelationCounts>,
    is_nbest: bool,
}

struct Row {
    candidates: usize,
    has_gold: bool,
    outcomes: Vec<Outcome>,
}

impl Evaluation {
    /// Starts on the systems with these `names`. The top-n measures look at the `top` best.
    pub fn new(names: Vec<String>, ties: Ties, top: NonZero<usize>) -> Self {
        let relations = vec![RelationCounts::new(); FIRST_SYSTEM + names.len()];
        Self { names, ties, top, rows: Vec::new(), relations, is_nbest: true }
    }

    /// Adds one item, with each system's `scores` for its candidates.
    pub fn add(&mut self, item: &MeasuredItem, scores: &[Vec<f64>]) {
        let (outcomes, relations): (Vec<_>, Vec<_>) =
            item.outcomes(scores, self.ties, self.top).into_iter().unzip();
        self.rows.push(Row { candidates: item.candidates, has_gold: item.has_gold(), outcomes });
        self.is_nbest &= item.is_nbest;
        for (sums, relations) in self.relations.iter_mut().zip(relations) {
            for (relation, counts) in relations {
                let sum = sums.entry(relation).or_default();
                *sum = sum.plus(counts, 1.0);
            }
        }
    }

    /// What `system` earns on the item that was added last.
    pub(super) fn latest_figures(&self, system: usize) -> Figures {
        let Some(row) = self.rows.last() else { return Figures::new() };
        let outcome = &row.outcomes[FIRST_SYSTEM + system];
        let figure = |measure| Some((measure, 100.0 * outcome.value(measure)?));
        Measure::all(self.top).into_iter().filter_map(figure).collect()
    }

    /// The results, with the systems tested on `measure`: by default exact match, or BLEU for
    /// n-best lists and where no item has gold.
    pub fn compare(&self, measure: Option<Measure>) -> Result<Comparison> {
        let has_gold = self.rows.iter().any(|row| row.has_gold);
        let by_bleu = self.has(Measure::Bleu) && (self.is_nbest || !has_gold);
        let measure = measure.unwrap_or(if by_bleu { Measure::Bleu } else { Measure::ExactMatch });
        self.check_measurable(measure, has_gold)?;
        let count = self.names.len();
        let systems: Vec<_> = (0..count).map(|system| self.summarize_system(system)).collect();
        let pairs = (0..count)
            .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
            .map(|pair| self.test(pair, measure, &systems))
            .collect();
        let differs =
            |each| systems.iter().any(|it| it.overall.error_reduction.contains_key(&each));
        let mut informative_measures = Measure::all(self.top).to_vec();
        informative_measures.retain(|&each| each == measure || differs(each));
        Ok(Comparison { measure, informative_measures, systems, pairs })
    }

    fn check_measurable(&self, measure: Measure, has_gold: bool) -> Result<()> {
        if self.rows.is_empty() {
            Err(Error::argument("there are no items to evaluate"))
        } else if !has_gold && (measure.needs_gold() || !self.has(measure)) {
            Err(Error::argument("no item has a gold candidate").with_option_remedy(
                "mark the right ones as gold, as `realrank treebank label` does; BLEU needs only \
                 references, in the items or in a file named with {references}",
            ))
        } else if !self.has(measure) {
            let needs = if measure == Measure::FScore { "XLE readings" } else { "strings" };
            Err(Error::argument(format!("{measure} needs candidates with {needs}")))
        } else {
            Ok(())
        }
    }

    fn has(&self, measure: Measure) -> bool {
        self.values(RANDOM, measure).next().is_some()
    }

    fn values(&self, column: usize, measure: Measure) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(move |row| row.outcomes[column].value(measure))
    }

    fn summarize_system(&self, system: usize) -> SystemSummary {
        let column = FIRST_SYSTEM + system;
        let mut by_bin = BTreeMap::<Bin, Vec<&Row>>::new();
        for row in &self.rows {
            by_bin.entry(Bin::of(row.candidates)).or_default().push(row);
        }
        let bins = by_bin
            .into_iter()
            .map(|(bin, rows)| BinSummary { bin, summary: self.summarize(&rows, column) })
            .collect();
        let overall = self.summarize(&self.rows.iter().collect::<Vec<_>>(), column);
        let readings_differ = overall.error_reduction.contains_key(&Measure::FScore);
        let relations = if readings_differ { self.summarize_relations(column) } else { Vec::new() };
        SystemSummary {
            name: self.names[system].clone(),
            keeps_order: false,
            overall,
            bins,
            relations,
        }
    }

    fn summarize(&self, rows: &[&Row], column: usize) -> Summary {
        let estimates = |column: usize| {
            let outcomes: Vec<_> = rows.iter().map(|row| &row.outcomes[column]).collect();
            Measure::all(self.top)
                .into_iter()
                .filter_map(move |it| Some((it, estimate(it, &outcomes)?)))
        };
        let figures_of = |column| -> Figures {
            estimates(column).map(|(measure, estimate)| (measure, estimate.figure)).collect()
        };
        let [figures, random, upper_bound] = [column, RANDOM, UPPER_BOUND].map(figures_of);
        let reduction = |(measure, &figure): (&Measure, &f64)| {
            Some((*measure, error_reduction(figure, random[measure], upper_bound[measure])?))
        };
        Summary {
            items: rows.len(),
            candidates: rows.iter().map(|row| row.candidates).fold(0, usize::saturating_add),
            items_without_gold: rows.iter().filter(|row| !row.has_gold).count(),
            intervals: estimates(column).filter_map(|(it, of)| Some((it, of.interval?))).collect(),
            error_reduction: figures.iter().filter_map(reduction).collect(),
            first_choice: self.is_nbest.then(|| figures_of(FIRST_CHOICE)),
            figures,
            random,
            upper_bound,
        }
    }

    fn summarize_relations(&self, column: usize) -> Vec<RelationSummary> {
        let mut summaries = Vec::new();
        for (relation, counts) in &self.relations[column] {
            if counts.found + counts.gold == 0.0 {
                continue;
            }
            let [random, upper_bound] =
                [RANDOM, UPPER_BOUND].map(|bound| self.relations[bound][relation].f_score());
            summaries.push(RelationSummary {
                relation: relation.clone(),
                gold_triples: counts.gold,
                precision: counts.precision(),
                recall: counts.recall(),
                f_score: counts.f_score(),
                random,
                upper_bound,
                error_reduction: error_reduction(counts.f_score(), random, upper_bound),
            });
        }
        summaries.sort_by(|a, b| b.gold_triples.total_cmp(&a.gold_triples));
        summaries
    }

    fn test(&self, pair: [usize; 2], measure: Measure, systems: &[SystemSummary]) -> PairTest {
        let [first, second] = pair.map(|system| self.values(FIRST_SYSTEM + system, measure));
        let (first_values, second_values): (Vec<_>, Vec<_>) = first
            .zip(second)
            .map(|(a, b)| (a, if (a - b).abs() < ROUNDING { a } else { b }))
            .unzip();
        let bootstrap = match measure {
            Measure::Bleu => Some(self.bootstrap(pair, |outcome| outcome.bleu)),
            Measure::Chrf => Some(self.bootstrap(pair, |outcome| outcome.chrf)),
            _ => None,
        };
        let paired = first_values.iter().zip(&second_values);
        let [first, second] = pair.map(|system| &systems[system]);
        let difference = second.overall.figures[&measure] - first.overall.figures[&measure];
        let first_better = paired.clone().filter(|(a, b)| a > b).count();
        let second_better = paired.filter(|(a, b)| a < b).count();
        let sign_test = sign_test(&first_values, &second_values);
        let wilcoxon = wilcoxon(&first_values, &second_values);
        let p_values: Vec<f64> = [sign_test, wilcoxon].into_iter().chain(bootstrap).collect();
        PairTest {
            first: first.name.clone(),
            second: second.name.clone(),
            difference,
            first_better,
            second_better,
            sign_test,
            wilcoxon,
            bootstrap,
            verdict: Verdict::new(difference, second_better, first_better, &p_values),
        }
    }

    /// Tests the items whose strings are measured.
    fn bootstrap<Of: Counts>(&self, pair: [usize; 2], counts: fn(&Outcome) -> Of) -> f64 {
        let rows =
            self.rows.iter().filter(|row| row.outcomes[RANDOM].value(Measure::Bleu).is_some());
        let of_pair = |row: &Row| pair.map(|system| counts(&row.outcomes[FIRST_SYSTEM + system]));
        paired_bootstrap(&Vec::from_iter(rows.map(of_pair)))
    }
}

fn error_reduction(figure: f64, random: f64, upper_bound: f64) -> Option<f64> {
    let room = upper_bound - random;
    (room > ROUNDING).then(|| 100.0 * (figure - random) / room)
}
