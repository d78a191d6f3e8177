//! The result of ranking one list.

/// Scores and probabilities follow the input's order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// Higher is better.
    pub scores: Vec<f64>,
    /// The softmax of the scores.
    pub probabilities: Vec<f64>,
    /// The candidates' indices, best first. Ties keep the input's order.
    pub order: Vec<usize>,
    /// Lexical entries that stood for themselves, because the lexicon lacks them.
    pub unknown_entries: Vec<String>,
    /// Names of the caller's features that the model has no weight for.
    pub unknown_features: Vec<String>,
}

impl Ranking {
    /// The ranking that finite `scores` give.
    pub fn from_scores(scores: Vec<f64>) -> Self {
        let order = best_first(&scores);
        let best = order.first().map_or(0.0, |&index| scores[index]);
        let mut probabilities: Vec<f64> = scores.iter().map(|score| (score - best).exp()).collect();
        // Summed in the order of rank, so that shuffling the input changes no bit.
        let total: f64 = order.iter().rev().map(|&index| probabilities[index]).sum();
        for probability in &mut probabilities {
            *probability /= total;
        }
        Self { scores, probabilities, order, ..Self::default() }
    }
}

pub(crate) fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    // Adding 0.0 turns -0.0 into 0.0, which it must tie with.
    order.sort_by(|&left, &right| (scores[right] + 0.0).total_cmp(&(scores[left] + 0.0)));
    order
}
