//! Activations, with a row for each feature and a column for each token.
//!
//! In this layout the matrix product reads the weights once, in place and in order, and sums over
//! features vectorize across tokens. Every column sees the same operations in the same order,
//! which is why neither the other sentences nor the number of threads can change a score.

use std::f32::consts::LOG2_E;

use candle_core::{Device, Storage, Tensor};
use rayon::prelude::*;

use crate::{Error, ErrorKind, Result};

/// Columns come in whole SIMD vectors, which also keeps the product off its one-column path.
const LANES: usize = 8;
const ROWS_PER_TASK: usize = 64;

pub(super) struct Columns {
    values: Vec<f32>,
    width: usize,
}

impl Columns {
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

    pub(super) fn add(&mut self, other: Rows<'_>) {
        self.values.iter_mut().zip(other.values).for_each(|(value, other)| *value += other);
    }

    /// Each column over its root mean square, times `gains` (Zhang and Sennrich 2019).
    pub(super) fn normalized(&self, gains: &[f32], epsilon: f32) -> Self {
        let rows = Rows { values: &self.values, width: self.width };
        let mut scales = vec![0.0; self.width];
        for row in rows.iter() {
            scales.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
        }
        for scale in &mut scales {
            *scale = (*scale / gains.len() as f32 + epsilon).sqrt().recip();
        }
        let mut values = Vec::with_capacity(self.values.len());
        for (row, gain) in rows.iter().zip(gains) {
            values.extend(row.iter().zip(&scales).map(|(value, scale)| value * scale * gain));
        }
        Self { values, width: self.width }
    }

    pub(super) fn into_factor(self) -> Result<Factor> {
        let shape = (self.values.len() / self.width, self.width);
        Tensor::from_vec(self.values, shape, &Device::Cpu).map(Factor).map_err(internal)
    }
}

/// Columns that are ready to be multiplied.
pub(super) struct Factor(Tensor);

impl Factor {
    /// Lends `read` the product of `weights` and these columns.
    pub(super) fn through<T>(
        &self,
        weights: &Tensor,
        read: impl FnOnce(Rows<'_>) -> T,
    ) -> Result<T> {
        let product = weights.matmul(&self.0).map_err(internal)?;
        let (storage, layout) = product.storage_and_layout();
        let Storage::Cpu(storage) = &*storage else {
            return Err(internal("a tensor is not on the CPU"));
        };
        Ok(read(Rows { values: storage.as_slice().map_err(internal)?, width: layout.dims()[1] }))
    }
}

/// Borrowed activations.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    values: &'a [f32],
    width: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn iter(self) -> impl ExactSizeIterator<Item = &'a [f32]> {
        self.values.chunks_exact(self.width)
    }

    pub(super) fn get(self, row: usize, column: usize) -> Option<f32> {
        self.values.get(row * self.width + column).copied()
    }

    /// The lower half of the rows, gated by the SiLU of the upper half (Shazeer 2020).
    pub(super) fn gated(self) -> Columns {
        let (gates, inputs) = self.values.split_at(self.values.len() / 2);
        let mut values = inputs.to_vec();
        let task = ROWS_PER_TASK * self.width;
        values.par_chunks_mut(task).zip(gates.par_chunks(task)).for_each(|(values, gates)| {
            for (value, &gate) in values.iter_mut().zip(gates) {
                *value *= gate / (1.0 + exp(-gate));
            }
        });
        Columns { values, width: self.width }
    }

    /// The logarithm of the sum of each column's exponentials.
    pub(super) fn ln_sum_exp(self) -> Vec<f64> {
        let mut peaks = vec![f32::MIN; self.width];
        for row in self.iter() {
            peaks.iter_mut().zip(row).for_each(|(peak, &value)| *peak = peak.max(value));
        }
        let mut sums = vec![0.0; self.width];
        for row in self.iter() {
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

/// `eˣ` within a few units in the last place, for `x` clamped to ±60 so that what is computed from
/// it stays clear of slow subnormal numbers. Unlike [`f32::exp`], it vectorizes.
#[inline]
pub(super) fn exp(x: f32) -> f32 {
    // Adding this rounds to an integer, and leaves that in the lowest bits with the exponent's bias.
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    // ln 2 in two parts, the first short enough for its multiples to be exact (Cody and Waite 1980).
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    const TAYLOR: [f32; 6] = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

    let x = x.clamp(-60.0, 60.0);
    let rounded = x * LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    let rest = x - twos * LN_2[0] - twos * LN_2[1];
    let series = TAYLOR.iter().fold(1.0 / 720.0, |sum, term| sum * rest + term);
    series * f32::from_bits(rounded.to_bits() << 23)
}

/// Shapes are checked at loading, so a failed tensor operation is a fault of this crate.
pub(super) fn internal(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Internal, error)
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn exp_is_close_to_the_standard_one() {
        for step in -60_000..=60_000 {
            let x = step as f32 / 1000.0;
            assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 4e-7, "{x}");
        }
        assert!(exp(f32::NAN).is_nan());
    }
}
