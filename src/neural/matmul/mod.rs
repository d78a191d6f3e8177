//! The product of a matrix of weights and activations.
//!
//! The weights are read where they lie, row after row, since each is used for only a few dozen
//! tokens and repacking them would cost as much as the product. Each result is one sum in the
//! order of the features, whatever tile or thread it falls to.

mod kernel;
#[cfg(target_arch = "x86_64")]
mod x86;

use rayon::prelude::*;

use super::activations::{Activations, LANES};
use kernel::{Kernel, PanelRow, Panels};

/// A multiple of every kernel's tile, and few enough rows of weights to stay in the cache.
const ROWS_PER_TASK: usize = 48;

/// Activations that are laid out to be multiplied, by one matrix or by several.
pub(super) struct PackedActivations(Panels);

impl PackedActivations {
    pub(super) fn new(input: &Activations) -> Self {
        let mut rows = Vec::with_capacity(input.values.len() / LANES);
        for panel in 0..input.width / LANES {
            rows.extend(input.rows().map(|row| PanelRow(row.as_chunks().0[panel])));
        }
        Self(Panels { rows, height: input.rows().len(), width: input.width })
    }
}

/// `weights` times `input`. A row of `weights` has a value for each row of `input`.
pub(super) fn matmul(weights: &[f32], input: &PackedActivations) -> Activations {
    matmul_with(kernels()[0], weights, &input.0)
}

fn matmul_with(kernel: Kernel, weights: &[f32], input: &Panels) -> Activations {
    let Panels { height, width, .. } = *input;
    let mut values = vec![0.0; weights.len() / height * width];
    values
        .par_chunks_mut(ROWS_PER_TASK * width)
        .zip(weights.par_chunks(ROWS_PER_TASK * height))
        // SAFETY: `kernels` lists only those whose instructions this processor has.
        .for_each(|(output, weights)| unsafe { kernel(weights, input, output) });
    Activations { values, width }
}

/// The kernels that this processor can run, the fastest first.
fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    kernels.extend(x86::kernels());
    kernels.push(kernel::portable);
    kernels
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small integers, whose products and sums are exact.
    fn numbers(count: usize, seed: u64) -> Vec<f32> {
        let hash = |index: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed);
        (0..count).map(|index| (hash(index) % 17) as f32 - 8.0).collect()
    }

    #[test]
    fn every_kernel_gives_the_plain_product_for_whole_and_cut_tiles() {
        for (rows, height) in [(1, 1), (5, 7), (24, 3), (49, 20), (107, 33)] {
            for width in (1..=7).map(|panels| panels * LANES) {
                let weights = numbers(rows * height, 1);
                let input = Activations { values: numbers(height * width, 2), width };
                let mut expected = Vec::new();
                for weights in weights.chunks(height) {
                    for column in 0..width {
                        let terms = weights.iter().zip(input.rows());
                        expected.push(terms.map(|(weight, row)| weight * row[column]).sum::<f32>());
                    }
                }
                for (index, kernel) in kernels().into_iter().enumerate() {
                    let product = matmul_with(kernel, &weights, &PackedActivations::new(&input).0);
                    assert_eq!(product.values, expected, "kernel {index}, {rows}×{height}×{width}");
                }
            }
        }
    }
}
