//! Arithmetic on [`Lanes`], written once for every set of SIMD instructions.
//!
//! Left to itself, the compiler vectorizes such loops across rows, with slow gathers.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Sub};

use crate::neural::lanes::Lanes;

/// `Max` and `Min` give NaN if their right operand is NaN.
#[derive(Clone, Copy)]
pub(in crate::neural) enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
}

/// A set of SIMD instructions. Holding one proves that the processor has them.
pub(in crate::neural) trait Simd: Copy + Send + Sync {
    type Registers: Copy;
    /// How many vectors take half of the registers: a power of two, up to 16.
    const SUMS: usize;

    /// Runs `work`, compiled for these instructions as far as it is inlined.
    fn vectorized<T>(self, work: impl FnOnce() -> T) -> T;

    fn to_registers(self, lanes: Lanes) -> Self::Registers;
    fn to_lanes(self, registers: Self::Registers) -> Lanes;
    fn broadcast(self, value: f32) -> Self::Registers;
    fn apply(self, operation: Operation, operands: [Self::Registers; 2]) -> Self::Registers;
    /// The product of the first two operands, plus the third.
    fn mul_add(self, operands: [Self::Registers; 3]) -> Self::Registers;
    /// Shifts the lowest bits of each number to where its exponent is.
    fn shift_to_exponent(self, registers: Self::Registers) -> Self::Registers;

    /// Asks for memory that will be read soon. The address need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Vector<Self> {
        Vector(self, self.to_registers(*lanes))
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Vector<Self> {
        Vector(self, self.broadcast(value))
    }
}

#[derive(Clone, Copy)]
pub(in crate::neural) struct Vector<S: Simd>(pub(super) S, pub(super) S::Registers);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub(in crate::neural) fn store(self) -> Lanes {
        self.0.to_lanes(self.1)
    }

    /// `self × factor + term`
    #[inline(always)]
    pub(in crate::neural) fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, self.0.mul_add([self.1, factor.1, term.1]))
    }

    #[inline(always)]
    pub(in crate::neural) fn max(self, other: Self) -> Self {
        self.apply(Operation::Max, other)
    }

    #[inline(always)]
    pub(in crate::neural) fn min(self, other: Self) -> Self {
        self.apply(Operation::Min, other)
    }

    /// `eˣ` to five digits or more, but exactly 0 from -88 down, and no greater than at 60.
    #[inline(always)]
    pub(in crate::neural) fn exp(self) -> Self {
        // Adding this rounds to an integer, which the lowest bits hold with the exponent's bias.
        const ROUNDER: f32 = (3 << 22) as f32 + 127.0;

        let simd = self.0;
        let x = simd.splat(60.0).min(simd.splat(-88.0).max(self));
        let rounded = x.mul_add(simd.splat(LOG2_E), simd.splat(ROUNDER));
        let rest = (rounded - simd.splat(ROUNDER)).mul_add(simd.splat(-LN_2), x);
        let mut series = simd.splat(1.0 / 720.0);
        for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(rest, simd.splat(term));
        }
        series * Self(simd, simd.shift_to_exponent(rounded.1))
    }

    #[inline(always)]
    fn apply(self, operation: Operation, other: Self) -> Self {
        Self(self.0, self.0.apply(operation, [self.1, other.1]))
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Simd> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.apply(Operation::$operator, other)
            }
        }
    )*};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div);
