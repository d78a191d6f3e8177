//! What a ranking earns when candidates tie. No rule here looks at the input order.

use super::searched::UNSCORED;
use crate::base::options::Choice;

/// How candidates with equal scores are credited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// What breaking each tie at random earns on average.
    #[default]
    Share,
    /// The rule of [incr tsdb()]: dense ranks, and 1/(1 + the wrong candidates tied with gold).
    Tsdb,
}

impl Choice for Ties {
    const CHOICES: &[(Self, &str, &str)] = &[
        (Self::Share, "share", "What breaking each tie at random earns on average"),
        (
            Self::Tsdb,
            "tsdb",
            "As [incr tsdb()]: dense ranks, and 1/(1 + wrong ones tied with gold)",
        ),
    ];
}

/// The share of gold among the candidates with the best score, from 0 to 1. An empty list earns 0.
pub fn exact_match(scores: &[f64], gold: &[bool]) -> f64 {
    let best = winners(scores);
    let right = best.iter().filter(|&&index| gold[index]).count();
    right as f64 / best.len().max(1) as f64
}

/// The indices of the candidates with the best score.
pub(super) fn winners(scores: &[f64]) -> Vec<usize> {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    (0..scores.len()).filter(|&index| scores[index] == best).collect()
}

/// Scores that leave this many candidates in their order.
pub(super) fn scores_in_order(candidates: usize) -> Vec<f64> {
    (0..candidates).map(|index| 0.0 - index as f64).collect()
}

/// A ranking as groups of tied candidates, best first.
pub(super) struct Tiers {
    tiers: Vec<Vec<usize>>,
    ties: Ties,
}

impl Tiers {
    /// Keeps as many tiers as the top `n` can reach.
    pub fn new(scores: &[f64], n: usize, ties: Ties) -> Self {
        let mut order: Vec<usize> =
            (0..scores.len()).filter(|&index| scores[index] != UNSCORED).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let tiers = order.chunk_by(|&a, &b| scores[a] == scores[b]);
        Self { tiers: tiers.take(n).map(<[usize]>::to_vec).collect(), ties }
    }

    /// The credit for having gold among the top `n`. `gold` holds 1 or 0 for each candidate.
    pub fn gold_in_top(&self, n: usize, gold: &[f64]) -> f64 {
        if self.ties == Ties::Share {
            return self.best_in_top(n, gold);
        }
        let wrong = |tier: &[usize]| tier.iter().filter(|&&index| gold[index] == 0.0).count();
        let first_with_gold = self.tiers.iter().take(n).find(|tier| wrong(tier) < tier.len());
        first_with_gold.map_or(0.0, |tier| 1.0 / (1 + wrong(tier)) as f64)
    }

    /// The best of the candidates' `values` among the top `n`.
    pub fn best_in_top(&self, n: usize, values: &[f64]) -> f64 {
        let mut best = f64::NEG_INFINITY;
        let mut places = n;
        for tier in self.tiers.iter().take(n) {
            let tied = tier.iter().map(|&index| values[index]);
            if self.ties == Ties::Share {
                if tier.len() >= places {
                    return expected_best(tied.map(|value| value.max(best)).collect(), places);
                }
                places -= tier.len();
            }
            best = tied.fold(best, f64::max);
        }
        best
    }
}

/// The mean, over every way to draw `draws` of the `values`, of the largest one drawn.
fn expected_best(mut values: Vec<f64>, draws: usize) -> f64 {
    values.sort_by(|a, b| b.total_cmp(a));
    // A value is the largest drawn in C(those below it, draws - 1) ways. Those numbers overflow, so
    // each is taken relative to the first.
    let (mut sum, mut all_ways, mut ways) = (0.0, 0.0, 1.0);
    for (below, value) in (draws - 1..values.len()).rev().zip(&values) {
        sum += ways * value;
        all_ways += ways;
        ways *= (below + 1 - draws) as f64 / below.max(1) as f64;
    }
    sum / all_ways
}
