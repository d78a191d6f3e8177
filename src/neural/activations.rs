//! Activations, with a row for each feature and a column for each token.
//!
//! In this layout the matrix product reads the weights once, in place and in order, and sums over
//! features vectorize across tokens. Every column sees the same operations in the same order,
//! which is why neither the other sentences nor the number of threads can change a score.

use rayon::prelude::*;

use super::exp::exp;

/// Columns come in multiples of this, which fill a cache line and the widest SIMD vector.
pub(super) const LANES: usize = 16;
const ROWS_PER_TASK: usize = 64;

pub(super) struct Activations {
    /// Row after row.
    pub(super) values: Vec<f32>,
    /// The number of columns, a multiple of [`LANES`].
    pub(super) width: usize,
}

impl Activations {
    /// Takes each run of `height` values as a column, and pads with columns of zeros.
    pub(super) fn from_tokens(by_token: &[f32], height: usize) -> Self {
        let width = (by_token.len() / height).next_multiple_of(LANES);
        let mut values = vec![0.0; height * width];
        for (feature, row) in values.chunks_exact_mut(width).enumerate() {
            for (value, token) in row.iter_mut().zip(by_token.chunks_exact(height)) {
                *value = token[feature];
            }
        }
        Self { values, width }
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    pub(super) fn get(&self, row: usize, column: usize) -> Option<f32> {
        self.values.get(row * self.width + column).copied()
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value += other);
    }

    /// Each column over its root mean square, and each row times its weight (Zhang and Sennrich
    /// 2019).
    pub(super) fn rms_norm(&self, weights: &[f32], epsilon: f32) -> Self {
        let mut scales = vec![0.0; self.width];
        for row in self.rows() {
            scales.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
        }
        for scale in &mut scales {
            *scale = (*scale / weights.len() as f32 + epsilon).sqrt().recip();
        }
        let mut values = Vec::with_capacity(self.values.len());
        for (row, weight) in self.rows().zip(weights) {
            values.extend(row.iter().zip(&scales).map(|(value, scale)| value * scale * weight));
        }
        Self { values, width: self.width }
    }

    /// The SiLU of the first half of the rows, times the second half (Shazeer 2020).
    pub(super) fn swiglu(mut self) -> Self {
        let half = self.values.len() / 2;
        let (gates, inputs) = self.values.split_at_mut(half);
        let task = ROWS_PER_TASK * self.width;
        gates.par_chunks_mut(task).zip(inputs.par_chunks(task)).for_each(|(gates, inputs)| {
            for (gate, input) in gates.iter_mut().zip(inputs) {
                *gate = input * (*gate / (1.0 + exp(-*gate)));
            }
        });
        self.values.truncate(half);
        self
    }

    /// The logarithm of the sum of each column's exponentials.
    pub(super) fn ln_sum_exp(&self) -> Vec<f64> {
        let mut peaks = vec![f32::MIN; self.width];
        for row in self.rows() {
            peaks.iter_mut().zip(row).for_each(|(peak, &value)| *peak = peak.max(value));
        }
        let mut sums = vec![0.0; self.width];
        for row in self.rows() {
            for ((sum, peak), value) in sums.iter_mut().zip(&peaks).zip(row) {
                *sum += exp(value - peak);
            }
        }
        peaks
            .into_iter()
            .zip(sums)
            .map(|(peak, sum)| f64::from(peak) + f64::from(sum).ln())
            .collect()
    }
}
