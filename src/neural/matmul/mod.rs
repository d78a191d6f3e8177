//! The product of a matrix of weights and activations, with the best instructions at hand.
//!
//! The weights are read where they lie, row after row, since each is used for only a few dozen
//! tokens and repacking them would cost as much as the product. Each result is one sum in the
//! order of the features, whatever tile or thread it falls to.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod simd;

pub(super) use kernel::Kernel;
use portable::Portable;
pub(super) use simd::{Simd, Vector};

/// The rows of a product that a thread takes at a time: a multiple of every kernel's tile.
pub(super) const ROWS_PER_TASK: usize = 24;

/// A kernel that was chosen at run time.
#[derive(Clone, Copy, Debug)]
pub(super) enum AnyKernel {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable(Portable),
}

impl AnyKernel {
    /// `REALRANK_AVX2` lets a larger processor be timed as a laptop's.
    pub(super) fn fastest(bf16_pairs: bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = std::env::var_os("REALRANK_AVX2").and(avx2::Avx2::detect()) {
            return Self::Avx2(kernel);
        }
        Self::available(bf16_pairs)[0]
    }

    /// Those that this processor can run, the fastest first and the portable one last.
    /// `bf16_pairs` says whether all the weights are such.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(super) fn available(bf16_pairs: bool) -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect_bf16().filter(|_| bf16_pairs).map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable(Portable)),
        ];
        detected.into_iter().flatten().collect()
    }
}

/// Evaluates an expression that is generic in its [`Kernel`] with the one in an [`AnyKernel`].
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $work:expr) => {
        match $any {
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx512($kernel) => $work,
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx2($kernel) => $work,
            #[cfg(target_arch = "aarch64")]
            AnyKernel::Neon($kernel) => $work,
            AnyKernel::Portable($kernel) => $work,
        }
    };
}
pub(super) use with_kernel;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::activations::{Activations, MAX_PANELS};
    use crate::neural::lanes::{LANES, Lanes};
    use crate::neural::matrix::{NumberType, Rows};

    /// Small integers, which BF16 holds and whose products and sums are exact.
    fn numbers(count: usize, seed: u64) -> Vec<f32> {
        let hash = |index: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed);
        (0..count).map(|index| (hash(index) % 17) as f32 - 8.0).collect()
    }

    fn product(kernel: impl Kernel, weights: Rows<'_>, input: &Activations) -> Vec<Lanes> {
        let mut packed = Activations::zeros(input.height() / kernel.packing(), input.panels);
        kernel.pack(&input.values, input.panels, &mut packed.values);
        let mut output = vec![Lanes([f32::NAN; LANES]); weights.height() * input.panels];
        kernel.multiply(weights, &packed, &mut output);
        output
    }

    fn plain_product(weights: &[f32], input: &Activations) -> Vec<Lanes> {
        let mut output = Vec::new();
        for weights in weights.chunks(input.height()) {
            output.extend((0..input.panels).map(|panel| {
                let terms = |lane: usize| {
                    weights
                        .iter()
                        .zip(input.rows())
                        .map(move |(weight, row)| weight * row[panel].0[lane])
                };
                Lanes(std::array::from_fn(|lane| terms(lane).sum()))
            }));
        }
        output
    }

    #[test]
    fn every_kernel_has_an_exponential_close_to_the_standard_one() {
        for any in AnyKernel::available(true) {
            let exp = |x| with_kernel!(any, |kernel| kernel.splat(x).exp().store().0[LANES - 1]);
            for step in -6000..=6000 {
                let x = step as f32 / 100.0;
                assert!(
                    (f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 3e-6,
                    "{any:?}, {x}"
                );
            }
            assert_eq!(exp(f32::NEG_INFINITY), 0.0);
            assert!(exp(f32::INFINITY).is_finite() && exp(f32::NAN).is_nan());
        }
    }

    #[test]
    fn every_kernel_gives_the_plain_product_for_cut_tiles_and_unaligned_weights() {
        for (rows, columns) in [(1, 1), (1, 2), (5, 7), (24, 4), (19, 34)] {
            for (number_type, dropped_bytes) in [(NumberType::Bf16, 2), (NumberType::F32, 0)] {
                let values = numbers(rows * columns, 1);
                let mut file = vec![0];
                values.iter().for_each(|value| file.extend(&value.to_le_bytes()[dropped_bytes..]));
                let weights = Rows { bytes: &file[1..], number_type, columns };
                for panels in 1..=MAX_PANELS {
                    let mut input = Activations::zeros(columns, panels);
                    for column in 0..panels * LANES {
                        input.set_column(column, numbers(columns, 2 + column as u64));
                    }
                    let expected = plain_product(&values, &input);
                    for any in AnyKernel::available(weights.are_bf16_pairs()) {
                        let found = with_kernel!(any, |kernel| product(kernel, weights, &input));
                        assert_eq!(found, expected, "{any:?}, {rows}×{columns}×{panels}");
                    }
                }
            }
        }
    }
}
