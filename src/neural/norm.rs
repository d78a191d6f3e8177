//! Brings each column to a spread of 1, and then gives each row a weight and perhaps a bias.

use super::activations::{Activations, MAX_PANELS};
use super::config::{Config, NormKind};
use super::lanes::{Lanes, with_scratch};
use super::matmul::{Kernel, Simd};
use super::tensors::Tensors;
use crate::Result;

pub(super) struct Norm {
    kind: NormKind,
    /// The weight and the bias of each row.
    rows: Vec<(f32, f32)>,
    epsilon: f32,
}

/// What a panel's columns have taken away, and are then multiplied by.
#[derive(Clone, Copy)]
struct Moments {
    mean: Lanes,
    scale: Lanes,
}

impl Norm {
    pub(super) fn open(tensors: &Tensors, config: &Config, name: &str, len: usize) -> Result<Self> {
        // BERT's first checkpoints have the paper's letters.
        let part = |usual: &str, letter: &str| {
            let [usual, letter] = [usual, letter].map(|part| format!("{name}.{part}"));
            tensors.vector(if tensors.has(&letter) { &letter } else { &usual }, len)
        };
        let weights = part("weight", "gamma")?;
        let biases = match config.norm {
            NormKind::RootMeanSquare => vec![0.0; len],
            NormKind::Standard => part("bias", "beta")?,
        };
        let rows = weights.into_iter().zip(biases).collect();
        Ok(Self { kind: config.norm, rows, epsilon: config.norm_epsilon })
    }

    /// Normalizes one panel.
    #[inline(always)]
    pub(super) fn apply(&self, simd: impl Simd, features: &mut [Lanes]) {
        let moments = self.moments(simd, features.iter());
        for (feature, &row) in features.iter_mut().zip(&self.rows) {
            *feature = moments.normalize(simd, feature, row);
        }
    }

    /// Writes the normalized `states` to `packed`, as the input of a product.
    pub(super) fn pack(&self, kernel: impl Kernel, states: &Activations, packed: &mut Activations) {
        let (panels, moments) = (states.panels, self.moments_of_panels(kernel, states));
        let mut rows = states.rows().zip(&self.rows);
        with_scratch(kernel.packing() * panels, |normalized| {
            for packed in packed.values.chunks_exact_mut(panels) {
                for (output, (states, &row)) in normalized.chunks_exact_mut(panels).zip(&mut rows) {
                    output.copy_from_slice(states);
                    normalize_row(kernel, output, &moments, row);
                }
                kernel.pack(normalized, panels, packed);
            }
        });
    }

    /// As [`Self::pack`], and the normalized states take the place of `states`.
    pub(super) fn replace(
        &self,
        kernel: impl Kernel,
        states: &mut Activations,
        packed: &mut Activations,
    ) {
        let (panels, moments) = (states.panels, self.moments_of_panels(kernel, states));
        for (states, &row) in states.values.chunks_exact_mut(panels).zip(&self.rows) {
            normalize_row(kernel, states, &moments, row);
        }
        kernel.pack(&states.values, panels, &mut packed.values);
    }

    fn moments_of_panels(&self, simd: impl Simd, states: &Activations) -> [Moments; MAX_PANELS] {
        let mut all = [Moments { mean: Lanes::ZERO, scale: Lanes::ZERO }; MAX_PANELS];
        for (panel, moments) in all[..states.panels].iter_mut().enumerate() {
            *moments = simd.vectorized(
                #[inline(always)]
                || self.moments(simd, states.rows().map(|row| &row[panel])),
            );
        }
        all
    }

    #[inline(always)]
    fn moments<'a>(
        &self,
        simd: impl Simd,
        features: impl Iterator<Item = &'a Lanes> + Clone,
    ) -> Moments {
        let count = self.rows.len() as f32;
        let mut mean = simd.splat(0.0);
        if self.kind == NormKind::Standard {
            for feature in features.clone() {
                mean = mean + simd.load(feature);
            }
            mean = mean / simd.splat(count);
        }
        let mut squares = simd.splat(0.0);
        for feature in features {
            let deviation = simd.load(feature) - mean;
            squares = deviation.mul_add(deviation, squares);
        }
        let scale = squares.store().0.map(|sum| (sum / count + self.epsilon).sqrt().recip());
        Moments { mean: mean.store(), scale: Lanes(scale) }
    }
}

impl Moments {
    #[inline(always)]
    fn normalize(&self, simd: impl Simd, feature: &Lanes, (weight, bias): (f32, f32)) -> Lanes {
        let standard = (simd.load(feature) - simd.load(&self.mean)) * simd.load(&self.scale);
        standard.mul_add(simd.splat(weight), simd.splat(bias)).store()
    }
}

fn normalize_row(simd: impl Simd, states: &mut [Lanes], moments: &[Moments], row: (f32, f32)) {
    simd.vectorized(
        #[inline(always)]
        || {
            for (state, moments) in states.iter_mut().zip(moments) {
                *state = moments.normalize(simd, state, row);
            }
        },
    );
}
