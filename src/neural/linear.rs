//! A matrix of a layer with its bias.

use rayon::prelude::*;

use super::activations::Activations;
use super::lanes::{Lanes, with_scratch};
use super::matmul::{Kernel, ROWS_PER_TASK};
use super::matrix::Matrix;

pub(super) struct Linear {
    pub(super) weights: Matrix,
    /// Empty, or a value for each row.
    pub(super) bias: Vec<f32>,
}

impl Linear {
    /// Writes the result's run of [`ROWS_PER_TASK`] rows that has this index to `output`.
    pub(super) fn block(
        &self,
        kernel: impl Kernel,
        index: usize,
        input: &Activations,
        output: &mut [Lanes],
    ) {
        kernel.multiply(self.weights.block(index, ROWS_PER_TASK), input, output);
        let bias = self.bias.iter().skip(index * ROWS_PER_TASK);
        kernel.vectorized(
            #[inline(always)]
            || {
                for (row, &bias) in output.chunks_exact_mut(input.panels).zip(bias) {
                    for lanes in row {
                        *lanes = (kernel.load(lanes) + kernel.splat(bias)).store();
                    }
                }
            },
        );
    }

    /// Adds the whole result to `sums`.
    pub(super) fn add_to(&self, kernel: impl Kernel, input: &Activations, sums: &mut Activations) {
        sums.blocks(ROWS_PER_TASK).enumerate().for_each(|(index, sums)| {
            with_scratch(sums.len(), |product| {
                self.block(kernel, index, input, product);
                kernel.vectorized(
                    #[inline(always)]
                    || {
                        for (sum, term) in sums.iter_mut().zip(&*product) {
                            *sum = (kernel.load(sum) + kernel.load(term)).store();
                        }
                    },
                );
            });
        });
    }
}
