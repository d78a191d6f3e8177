//! Kernels for AVX-512 and AVX2. Both fuse each multiplication and addition, so they agree exactly.

use std::arch::x86_64::*;

use super::kernel::{Kernel, PanelRow, Panels, Simd, multiply_panels};
use crate::neural::activations::LANES;

/// Those that this processor can run, the fastest first.
pub(super) fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    if is_x86_feature_detected!("avx512f") {
        kernels.push(avx512);
    }
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        kernels.push(avx2);
    }
    kernels
}

/// The sums take up to 24 of the 32 registers.
#[target_feature(enable = "avx512f")]
fn avx512(weights: &[f32], input: &Panels, output: &mut [f32]) {
    let panels = input.width / LANES;
    for first in (0..panels).step_by(3) {
        match panels - first {
            1 => multiply_panels::<_, 8, 1>(Avx512, weights, input, first, output),
            2 => multiply_panels::<_, 8, 2>(Avx512, weights, input, first, output),
            _ => multiply_panels::<_, 8, 3>(Avx512, weights, input, first, output),
        }
    }
}

/// The sums take 12 of the 16 registers.
#[target_feature(enable = "avx2,fma")]
fn avx2(weights: &[f32], input: &Panels, output: &mut [f32]) {
    for panel in 0..input.width / LANES {
        multiply_panels::<_, 6, 1>(Avx2, weights, input, panel, output);
    }
}

#[derive(Clone, Copy)]
struct Avx512;

impl Simd for Avx512 {
    type Vector = __m512;

    #[inline(always)]
    fn load(self, row: &PanelRow) -> __m512 {
        // SAFETY: only `avx512` makes an `Avx512`, and a row holds one aligned vector.
        unsafe { _mm512_load_ps(row.0.as_ptr()) }
    }

    #[inline(always)]
    fn mul_add(self, weight: f32, input: __m512, sum: __m512) -> __m512 {
        // SAFETY: only `avx512` makes an `Avx512`.
        unsafe { _mm512_fmadd_ps(_mm512_set1_ps(weight), input, sum) }
    }

    #[inline(always)]
    fn store(self, vector: __m512, output: &mut [f32; LANES]) {
        // SAFETY: only `avx512` makes an `Avx512`, and `output` holds one vector.
        unsafe { _mm512_storeu_ps(output.as_mut_ptr(), vector) }
    }
}

#[derive(Clone, Copy)]
struct Avx2;

impl Simd for Avx2 {
    type Vector = [__m256; 2];

    #[inline(always)]
    fn load(self, row: &PanelRow) -> [__m256; 2] {
        let start = row.0.as_ptr();
        // SAFETY: only `avx2` makes an `Avx2`, and a row holds two aligned vectors.
        unsafe { [_mm256_load_ps(start), _mm256_load_ps(start.add(LANES / 2))] }
    }

    #[inline(always)]
    fn mul_add(self, weight: f32, input: [__m256; 2], sum: [__m256; 2]) -> [__m256; 2] {
        // SAFETY: only `avx2` makes an `Avx2`.
        unsafe {
            let weight = _mm256_set1_ps(weight);
            [_mm256_fmadd_ps(weight, input[0], sum[0]), _mm256_fmadd_ps(weight, input[1], sum[1])]
        }
    }

    #[inline(always)]
    fn store(self, vector: [__m256; 2], output: &mut [f32; LANES]) {
        let start = output.as_mut_ptr();
        // SAFETY: only `avx2` makes an `Avx2`, and `output` holds two vectors.
        unsafe {
            _mm256_storeu_ps(start, vector[0]);
            _mm256_storeu_ps(start.add(LANES / 2), vector[1]);
        }
    }
}
