//! What BLEU and chrF share: the counts of sentences add up to those of their corpus.

use super::ties::winners;

/// Fractions arise where tied candidates are averaged.
pub(crate) trait Counts: Copy + Default {
    /// Applies `operation` to each pair of counts.
    fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self;

    /// From 0 to 100.
    fn corpus_score(&self) -> f64;

    /// From 0 to 100, for the counts of one sentence.
    fn sentence_score(&self) -> f64;

    fn plus(self, other: Self) -> Self {
        self.combine(other, |one, other| one + other)
    }

    fn total(counts: impl Iterator<Item = Self>) -> Self {
        counts.fold(Self::default(), Self::plus)
    }

    fn without(self, part: Self) -> Self {
        // Taking averaged counts back out leaves rounding errors, which must not pass for matches.
        self.combine(part, |whole, part| if whole - part < 1e-9 { 0.0 } else { whole - part })
    }

    /// The mean counts of the candidates with the best score: what a ranking adds to its corpus.
    fn of_best(scores: &[f64], counts: &[Self]) -> Self {
        let best = winners(scores);
        let sum = Self::total(best.iter().map(|&index| counts[index]));
        sum.combine(sum, |count, _| count / best.len().max(1) as f64)
    }

    /// The oracle of the literature: the first of the best candidates.
    fn of_oracle(counts: &[Self]) -> Self {
        let scores: Vec<f64> = counts.iter().map(Self::sentence_score).collect();
        winners(&scores).first().map_or(Self::default(), |&first| counts[first])
    }
}
