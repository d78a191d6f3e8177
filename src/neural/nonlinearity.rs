//! The activation functions. Each is x times the logistic function of an odd polynomial of x.

use super::matmul::{Simd, Vector};

/// Beyond this square the logistic function is all but 0 or 1, and the fitted polynomial turns.
const MAX_SQUARE: f32 = 25.0;

/// The numbers are part of a model's identity.
#[derive(Clone, Copy)]
pub(super) enum Nonlinearity {
    Silu = 0,
    /// x times the normal distribution function (Hendrycks and Gimpel 2016), to within 4·10⁻⁶.
    Gelu = 1,
    /// The approximation by a hyperbolic tangent in that paper.
    TanhGelu = 2,
}

impl Nonlinearity {
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, simd: S, x: Vector<S>) -> Vector<S> {
        let logit = match self {
            Self::Silu => x,
            Self::Gelu => odd_polynomial(
                simd,
                x,
                [2.23844e-6, -6.116658e-5, -2.497015e-4, 0.07293755, 1.5956563],
            ),
            Self::TanhGelu => odd_polynomial(simd, x, [0.07135481, 1.5957692]),
        };
        x / (simd.splat(1.0) + (simd.splat(0.0) - logit).exp())
    }
}

/// The coefficient of x comes last.
#[inline(always)]
fn odd_polynomial<S: Simd, const TERMS: usize>(
    simd: S,
    x: Vector<S>,
    coefficients: [f32; TERMS],
) -> Vector<S> {
    let square = simd.splat(MAX_SQUARE).min(x * x);
    let mut sum = simd.splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(square, simd.splat(coefficient));
    }
    sum * x
}
