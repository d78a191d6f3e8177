//! What a ranking earns when candidates tie. No rule here looks at the input order.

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
