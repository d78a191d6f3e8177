//! Paired two-tailed tests. Each gives what SciPy gives with its default settings.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

/// SciPy's largest samples for an exact Wilcoxon test: with distinct non-zero differences, and with
/// any others.
const EXACT_UNTIED: usize = 50;
const EXACT_TIED: usize = 13;

/// The p-value of the exact sign test on paired values. Equal pairs are left out, and with no
/// others the result is 1.
pub fn sign_test(first: &[f64], second: &[f64]) -> f64 {
    let differences = nonzero_differences(first, second);
    let trials = differences.len() as u64;
    let wins = differences.iter().filter(|&&difference| difference > 0.0).count() as u64;
    let coin = Binomial::new(0.5, trials).expect("one half is a probability");
    (2.0 * coin.cdf(wins.min(trials - wins))).min(1.0)
}

/// The p-value of the paired t-test, which unlike the other two is about the mean. With fewer than
/// two pairs, or no difference, the result is 1.
pub fn t_test(first: &[f64], second: &[f64]) -> f64 {
    let differences: Vec<f64> = first.iter().zip(second).map(|(one, other)| one - other).collect();
    let pairs = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / pairs;
    let squares: f64 = differences.iter().map(|difference| (difference - mean).powi(2)).sum();
    let statistic = mean.abs() / (squares / (pairs - 1.0) / pairs).sqrt();
    match StudentsT::new(0.0, 1.0, pairs - 1.0) {
        Ok(student) if !statistic.is_nan() => 2.0 * student.sf(statistic),
        _ => 1.0,
    }
}

/// The p-value of the Wilcoxon signed-rank test on paired values. Equal pairs are left out, and
/// with no others the result is 1. Small samples are tested exactly, and others by the normal
/// approximation, corrected for ties and not for continuity.
pub fn wilcoxon(first: &[f64], second: &[f64]) -> f64 {
    let differences = nonzero_differences(first, second);
    if differences.is_empty() {
        return 1.0;
    }
    let mut sizes: Vec<f64> = differences.iter().map(|difference| difference.abs()).collect();
    let ranks = mid_ranks(&sizes);
    let total: f64 = ranks.iter().sum();
    let positive: f64 =
        ranks.iter().zip(&differences).filter(|(_, sign)| **sign > 0.0).map(|(rank, _)| rank).sum();
    let smaller = positive.min(total - positive);

    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    let exact_up_to = if sizes.len() == first.len() { EXACT_UNTIED } else { EXACT_TIED };
    let tail = if first.len() <= exact_up_to {
        chance_of_sum_up_to(&ranks, smaller)
    } else {
        let variance: f64 = ranks.iter().map(|rank| rank * rank / 4.0).sum();
        Normal::standard().cdf((smaller - total / 2.0) / variance.sqrt())
    };
    (2.0 * tail).min(1.0)
}

/// The chance that the ranks picked by a coin each sum to at most `limit`.
fn chance_of_sum_up_to(ranks: &[f64], limit: f64) -> f64 {
    // Mid-ranks are multiples of one half, so twice a sum is an index.
    let mut chances = vec![0.0; (2.0 * limit) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks {
        let step = (2.0 * rank) as usize;
        for sum in (0..chances.len()).rev() {
            let picked = sum.checked_sub(step).map_or(0.0, |before| chances[before]);
            chances[sum] = (chances[sum] + picked) / 2.0;
        }
    }
    chances.iter().sum()
}

fn nonzero_differences(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(a, b)| a - b).filter(|&difference| difference != 0.0).collect()
}

/// Ranks from 1, smallest value first. Equal values share the mean of their places.
pub(super) fn mid_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut before = 0;
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        for &index in tied {
            ranks[index] = before as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        before += tied.len();
    }
    ranks
}

/// A p-value as tables show it: to two significant digits.
pub fn format_p_value(p: f64) -> String {
    match p {
        0.1.. => format!("{p:.2}"),
        0.01.. => format!("{p:.3}"),
        0.001.. => format!("{p:.4}"),
        _ => format!("{p:.1e}"),
    }
}
