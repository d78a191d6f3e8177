//! One item as the optimiser sees it, and its share of the objective.

use super::columns::Patterns;
use crate::eval::{BleuCounts, ChrfCounts};

#[derive(Clone, Debug, Default)]
pub(super) struct Event {
    /// A hash of the item's group, if it has one.
    pub(super) group: Option<u64>,
    /// A hash of its candidates' strings and features, in any order. Equal items have the same.
    pub(super) content: u64,
    /// The keys of its references and gold strings.
    pub(super) sentences: Vec<u64>,
    pub(super) patterns: Patterns,
    /// One for each candidate, times the weight that it starts with; zeros if the item has none.
    pub(super) base: Vec<f64>,
    pub(super) gold: Vec<bool>,
    /// Whether better candidates may be missing, so that it is tested on but teaches nothing.
    pub(super) is_incomplete: bool,
    /// Each candidate's sentence BLEU or chrF, if that is the objective.
    pub(super) gains: Option<Vec<f64>>,
    /// Empty unless BLEU is to be reported or optimised.
    pub(super) bleu: Vec<BleuCounts>,
    /// Empty unless chrF is the objective.
    pub(super) chrf: Vec<ChrfCounts>,
}

impl Event {
    /// Whether some candidates are known to be better than others.
    pub(super) fn is_informative(&self) -> bool {
        match &self.gains {
            _ if self.is_incomplete => false,
            Some(gains) => gains.iter().any(|&gain| gain != gains[0]),
            None => self.gold.contains(&true) && self.gold.contains(&false),
        }
    }

    /// What it has one of in common with each of its twins.
    pub(super) fn twin_keys(&self) -> impl Iterator<Item = u64> {
        self.sentences.iter().copied().chain([self.content])
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let counts = size_of_val(&self.bleu[..]) + size_of_val(&self.chrf[..]);
        let per_candidate = 3 * size_of_val(&self.base[..]) + counts;
        self.patterns.changes.bytes() + self.patterns.members.bytes() + per_candidate
    }

    /// The candidates' scores, but for a constant, given each pattern's summed weight.
    pub(super) fn score(&self, pattern_weights: &[f64], scores: &mut Vec<f64>) {
        scores.clear();
        scores.resize(self.base.len(), 0.0);
        for (changes, weight) in self.patterns.changes.iter().zip(pattern_weights) {
            for change in changes {
                scores[change.candidate as usize] += weight * change.by;
            }
        }
        let mut sum = 0.0;
        for (score, base) in scores.iter_mut().zip(&self.base) {
            sum += *score;
            *score = sum + base;
        }
    }

    /// As [`Self::score`], given each feature's weight. Rounded, so that equal candidates tie.
    pub(super) fn scores_under(&self, weights: &[f64]) -> Vec<f64> {
        let members = self.patterns.members.iter();
        let summed: Vec<f64> = members
            .map(|members| members.iter().map(|member| weights[member.feature as usize]).sum())
            .collect();
        let mut scores = Vec::new();
        self.score(&summed, &mut scores);
        scores.iter().map(|score| (score * 1e8).round() / 1e8).collect()
    }

    pub(super) fn scores_or_base(&self, weights: Option<&[f64]>) -> Vec<f64> {
        weights.map_or_else(|| self.base.clone(), |weights| self.scores_under(weights))
    }

    /// Each candidate's value of one feature, but for a constant.
    pub(super) fn values_of(&self, feature: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.base.len()];
        let patterns = self.patterns.members.iter().zip(self.patterns.changes.iter());
        for (members, changes) in patterns {
            if members.iter().any(|member| member.feature as usize == feature) {
                changes.iter().for_each(|change| values[change.candidate as usize] = change.by);
            }
        }
        for candidate in 1..values.len() {
            values[candidate] += values[candidate - 1];
        }
        values
    }

    /// Returns the loss, and replaces each pattern's weight by the loss's derivative by it.
    pub(super) fn differentiate(&self, per_pattern: &mut [f64], scratch: &mut Vec<f64>) -> f64 {
        self.score(per_pattern, scratch);
        let loss = self.loss(scratch);
        // A change holds for every later candidate too.
        let mut sum = 0.0;
        for slope in scratch.iter_mut().rev() {
            sum += *slope;
            *slope = sum;
        }
        for (changes, slope) in self.patterns.changes.iter().zip(per_pattern) {
            *slope =
                changes.iter().map(|change| change.by * scratch[change.candidate as usize]).sum();
        }
        loss
    }

    /// Returns the loss, and replaces each score by the loss's derivative by it.
    pub(super) fn loss(&self, scores: &mut [f64]) -> f64 {
        match &self.gains {
            Some(gains) => expected_loss(gains, scores),
            None => log_loss(&self.gold, scores),
        }
    }
}

/// −ln of the gold candidates' summed probability.
fn log_loss(gold: &[bool], scores: &mut [f64]) -> f64 {
    let all = Softmax::of(scores.iter().copied());
    let golden = Softmax::of(
        scores.iter().zip(gold).filter_map(|(&score, &is_gold)| is_gold.then_some(score)),
    );
    for (score, &is_gold) in scores.iter_mut().zip(gold) {
        *score = all.probability(*score) - if is_gold { golden.probability(*score) } else { 0.0 };
    }
    all.ln_total - golden.ln_total
}

/// How far the expected gain falls short of the best candidate's.
fn expected_loss(gains: &[f64], scores: &mut [f64]) -> f64 {
    let all = Softmax::of(scores.iter().copied());
    scores.iter_mut().for_each(|score| *score = all.probability(*score));
    let expected: f64 =
        scores.iter().zip(gains).map(|(probability, gain)| probability * gain).sum();
    scores.iter_mut().zip(gains).for_each(|(slope, gain)| *slope *= expected - gain);
    gains.iter().copied().fold(0.0, f64::max) - expected
}

struct Softmax {
    ln_total: f64,
}

impl Softmax {
    fn of(scores: impl Iterator<Item = f64> + Clone) -> Self {
        let peak = scores.clone().fold(f64::NEG_INFINITY, f64::max);
        Self { ln_total: peak + scores.map(|score| (score - peak).exp()).sum::<f64>().ln() }
    }

    fn probability(&self, score: f64) -> f64 {
        (score - self.ln_total).exp()
    }
}
