//! The exponential function, for loops over activations.

use std::f32::consts::LOG2_E;

/// `eˣ` within a few units in the last place, for `x` clamped to ±60 so that what is computed from
/// it stays clear of slow subnormal numbers. Unlike [`f32::exp`], it vectorizes.
#[inline]
pub(super) fn exp(x: f32) -> f32 {
    // Adding this rounds to an integer, and leaves it in the lowest bits with the exponent's bias.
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
