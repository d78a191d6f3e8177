//! What the judges' ranks say about the systems, and about the judges.

use serde::Serialize;
use statrs::statistics::Statistics;

use super::key::{Answers, FormKey};
use crate::eval::significance::{mid_ranks, sign_test};
use crate::{Error, Result};

/// The results of a human evaluation. Lower ranks are better.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The number of questions.
    pub items: usize,
    /// The systems, with the random candidate and the reference.
    pub systems: Vec<RankSummary>,
    /// How far the judges agree on first place, if there are several.
    pub agreement: Option<Agreement>,
    /// Each judge against the others.
    pub judges: Vec<JudgeSummary>,
    /// Each system against each later one.
    pub pairs: Vec<PairPreference>,
}

/// The ranks that one system's sentences were given.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RankSummary {
    /// The system's name.
    pub name: String,
    /// The sum over all judges and items.
    pub sum_of_ranks: f64,
    /// That sum per judge.
    pub mean_sum: f64,
    /// That sum per judge and item.
    pub mean_rank: f64,
    /// How often its sentence was first, alone or tied, in percent.
    pub first_place: f64,
}

/// How often judges put some same sentence first, in percent of the items.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// For two judges, on average.
    pub pairwise: f64,
    /// For all judges at once.
    pub unanimous: f64,
}

/// Spearman's ρ between one judge and the mean of the others. It is undefined for a lone judge, and
/// where either side ties everything.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JudgeSummary {
    /// The name on the answers.
    pub name: String,
    /// Over each item's sentences, averaged over the items where it is defined.
    pub item_rho: Option<f64>,
    /// Over the systems' sums of ranks.
    pub system_rho: Option<f64>,
}

/// Two systems compared item by item, on the ranks summed over the judges.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairPreference {
    /// The name of the earlier system.
    pub first: String,
    /// The name of the later system.
    pub second: String,
    /// The items on which the first is better.
    pub first_better: usize,
    /// The items on which the second is better.
    pub second_better: usize,
    /// The two-tailed p-value of the sign test.
    pub sign_test: f64,
}

/// Mid-ranks by question and sentence: one judge's, or their sum over several judges.
type Sheet = Vec<Vec<f64>>;

impl Judgement {
    /// Scores the `answers`, which were opened with `key`.
    pub fn new(key: &FormKey, answers: &[Answers]) -> Result<Self> {
        check_judges(answers)?;
        // 1, 1, 2 and 1, 1, 3 are the same opinion.
        let sheet = |answers: &Answers| answers.ranks.iter().map(|it| mid_ranks(it)).collect();
        let sheets: Vec<Sheet> = answers.iter().map(sheet).collect();
        let total = sheets[1..].iter().fold(sheets[0].clone(), |sum, it| add(&sum, it, 1.0));
        let judge = |(answers, own): (&Answers, &Sheet)| {
            summarize_judge(key, &answers.judge, own, &add(&total, own, -1.0))
        };
        let systems = 0..key.systems.len();
        let pairs = systems.clone().flat_map(|a| (a + 1..systems.end).map(move |b| [a, b]));
        Ok(Self {
            items: key.questions.len(),
            pairs: pairs.map(|pair| compare(key, pair, &total)).collect(),
            systems: systems.map(|system| summarize_system(key, system, &sheets)).collect(),
            agreement: (sheets.len() > 1).then(|| agreement(&sheets)),
            judges: answers.iter().zip(&sheets).map(judge).collect(),
        })
    }
}

fn check_judges(answers: &[Answers]) -> Result<()> {
    if answers.is_empty() {
        return Err(Error::argument("there are no answers to score"));
    }
    for (index, later) in answers.iter().enumerate() {
        if let Some(earlier) = answers[..index].iter().find(|it| it.judge == later.judge) {
            let cause = format!("judge {:?} is also in {}", later.judge, earlier.file.display());
            let remedy = "give one file per judge, or change \"judge\" in one of them";
            return Err(Error::argument(cause).with_remedy(remedy).in_file(&later.file));
        }
    }
    Ok(())
}

fn add(sheet: &Sheet, other: &Sheet, weight: f64) -> Sheet {
    let row =
        |(a, b): (&Vec<f64>, &Vec<f64>)| a.iter().zip(b).map(|(a, b)| a + weight * b).collect();
    sheet.iter().zip(other).map(row).collect()
}

/// The rank of the system's sentence in each question.
fn system_ranks(key: &FormKey, system: usize, sheet: &Sheet) -> Vec<f64> {
    key.questions.iter().zip(sheet).map(|(it, ranks)| ranks[it.choices[system]]).collect()
}

fn is_first(ranks: &[f64], sentence: usize) -> bool {
    ranks.iter().all(|&other| ranks[sentence] <= other)
}

fn percent(trials: impl Iterator<Item = bool>) -> f64 {
    trials.map(|success| 100.0 * f64::from(success)).mean()
}

fn summarize_system(key: &FormKey, system: usize, sheets: &[Sheet]) -> RankSummary {
    let sum_of_ranks: f64 = sheets.iter().flat_map(|it| system_ranks(key, system, it)).sum();
    let mean_sum = sum_of_ranks / sheets.len() as f64;
    let judged = sheets.iter().flat_map(|sheet| key.questions.iter().zip(sheet));
    RankSummary {
        name: key.systems[system].clone(),
        sum_of_ranks,
        mean_sum,
        mean_rank: mean_sum / key.questions.len() as f64,
        first_place: percent(judged.map(|(it, ranks)| is_first(ranks, it.choices[system]))),
    }
}

fn agreement(sheets: &[Sheet]) -> Agreement {
    let share_a_first = |judges: &[&Sheet]| {
        percent(judges[0].iter().enumerate().map(|(question, ranks)| {
            (0..ranks.len()).any(|it| judges.iter().all(|sheet| is_first(&sheet[question], it)))
        }))
    };
    let pairs = (0..sheets.len()).flat_map(|a| sheets[..a].iter().map(move |b| [&sheets[a], b]));
    Agreement {
        pairwise: pairs.map(|pair| share_a_first(&pair)).mean(),
        unanimous: share_a_first(&sheets.iter().collect::<Vec<_>>()),
    }
}

fn summarize_judge(key: &FormKey, name: &str, own: &Sheet, others: &Sheet) -> JudgeSummary {
    let sums = |sheet| -> Vec<f64> {
        (0..key.systems.len()).map(|it| system_ranks(key, it, sheet).iter().sum()).collect()
    };
    let by_item = own.iter().zip(others).filter_map(|(own, others)| spearman(own, others));
    JudgeSummary {
        name: name.to_owned(),
        item_rho: defined(by_item.mean()),
        system_rho: spearman(&sums(own), &sums(others)),
    }
}

fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    let (first, second) = (mid_ranks(first), mid_ranks(second));
    let spread = first.iter().std_dev() * second.iter().std_dev();
    defined(first.iter().covariance(second.iter()) / spread)
}

fn defined(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

fn compare(key: &FormKey, pair: [usize; 2], total: &Sheet) -> PairPreference {
    let [first, second] = pair.map(|system| system_ranks(key, system, total));
    let paired = first.iter().zip(&second);
    PairPreference {
        first: key.systems[pair[0]].clone(),
        second: key.systems[pair[1]].clone(),
        first_better: paired.clone().filter(|(a, b)| a < b).count(),
        second_better: paired.filter(|(a, b)| a > b).count(),
        sign_test: sign_test(&first, &second),
    }
}
