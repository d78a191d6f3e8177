//! Weights where they lie in a mapped file, in its number type and at any alignment, or in a copy.

use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::base::bytes::Bytes;
use crate::base::platform;

/// So many rows are transposed at a time, which stay in the cache meanwhile.
const TRANSPOSED_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NumberType {
    Bf16,
    F16,
    F32,
}

/// Row after row, with a row for each of its outputs.
#[derive(Clone)]
pub(super) struct Matrix {
    pub(super) file: Arc<Bytes>,
    pub(super) place: Range<usize>,
    pub(super) number_type: NumberType,
    pub(super) columns: usize,
}

/// Some of a matrix's rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) number_type: NumberType,
    pub(super) columns: usize,
}

impl Matrix {
    pub(super) fn all(&self) -> Rows<'_> {
        let Self { number_type, columns, .. } = *self;
        Rows { bytes: &self.file[self.place.clone()], number_type, columns }
    }

    pub(super) fn height(&self) -> usize {
        self.all().height()
    }

    /// Maps its pages now, which is quicker than a fault for each.
    pub(super) fn read_in(&self) {
        if let Some(mapping) = self.file.mapping() {
            platform::read_in(mapping, self.place.clone());
        }
    }

    /// The run of `height` rows that has this index. The last run may be shorter.
    pub(super) fn block(&self, index: usize, height: usize) -> Rows<'_> {
        let all = self.all();
        let bytes = &all.bytes[index * height * all.row_bytes()..];
        Rows { bytes: &bytes[..bytes.len().min(height * all.row_bytes())], ..all }
    }

    /// A copy whose rows are this one's columns.
    pub(super) fn transposed(&self) -> Result<Self> {
        let all = self.all();
        Self::owned(all.bytes.len(), self.number_type, all.height(), |copy| {
            match self.number_type {
                NumberType::F32 => transpose::<4>(all, copy),
                NumberType::Bf16 | NumberType::F16 => transpose::<2>(all, copy),
            }
        })
    }

    /// With each number rounded to the nearest in BF16.
    pub(super) fn to_bf16(&self) -> Result<Self> {
        if self.number_type == NumberType::Bf16 {
            return Ok(self.clone());
        }
        let mut values = vec![0.0; self.columns];
        Self::owned(2 * self.height() * self.columns, NumberType::Bf16, self.columns, |copy| {
            for (row, copy) in self.all().blocks(1).zip(copy.chunks_exact_mut(2 * self.columns)) {
                row.widen(&mut values);
                for (bytes, &value) in copy.as_chunks_mut().0.iter_mut().zip(&values) {
                    *bytes = to_bf16(value);
                }
            }
        })
    }

    fn owned(
        len: usize,
        number_type: NumberType,
        columns: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<Self> {
        Ok(Self { file: Arc::new(Bytes::filled(len, fill)?), place: 0..len, number_type, columns })
    }
}

impl Rows<'_> {
    #[inline(always)]
    pub(super) fn row_bytes(self) -> usize {
        self.columns * if self.number_type == NumberType::F32 { 4 } else { 2 }
    }

    pub(super) fn height(self) -> usize {
        self.bytes.len() / self.row_bytes()
    }

    /// Whether each row is a whole number of pairs of BF16.
    pub(super) fn are_bf16_pairs(self) -> bool {
        self.number_type == NumberType::Bf16 && self.columns.is_multiple_of(2)
    }

    /// Runs of `height` rows. The last may be shorter.
    #[inline(always)]
    pub(super) fn blocks(self, height: usize) -> impl Iterator<Item = Self> {
        self.bytes.chunks(height * self.row_bytes()).map(move |bytes| Self { bytes, ..self })
    }

    pub(super) fn to_vec(self) -> Vec<f32> {
        let mut values = vec![0.0; self.height() * self.columns];
        self.widen(&mut values);
        values
    }

    /// Writes the numbers in single precision to the start of `values`.
    #[inline(always)]
    pub(super) fn widen(self, values: &mut [f32]) {
        match self.number_type {
            NumberType::Bf16 => convert(self.bytes, from_bf16, values),
            NumberType::F16 => convert(self.bytes, from_f16, values),
            NumberType::F32 => convert(self.bytes, f32::from_le_bytes, values),
        }
    }
}

fn transpose<const SIZE: usize>(matrix: Rows<'_>, copy: &mut [u8]) {
    let copy = copy.as_chunks_mut::<SIZE>().0;
    for (index, rows) in matrix.blocks(TRANSPOSED_ROWS).enumerate() {
        let numbers = rows.bytes.as_chunks::<SIZE>().0;
        for (column, copy) in copy.chunks_exact_mut(matrix.height()).enumerate() {
            let column = numbers[column..].iter().step_by(matrix.columns);
            copy[index * TRANSPOSED_ROWS..]
                .iter_mut()
                .zip(column)
                .for_each(|(to, from)| *to = *from);
        }
    }
}

/// A tie goes to the even number, as it does in the processor.
#[inline(always)]
fn to_bf16(value: f32) -> [u8; 2] {
    let bits = if value.is_nan() { f32::NAN } else { value }.to_bits();
    (((bits + 0x7fff + ((bits >> 16) & 1)) >> 16) as u16).to_le_bytes()
}

#[inline(always)]
fn convert<const SIZE: usize>(bytes: &[u8], read: impl Fn([u8; SIZE]) -> f32, values: &mut [f32]) {
    for (value, &bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
        *value = read(bytes);
    }
}

#[inline(always)]
fn from_bf16(bytes: [u8; 2]) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
}

/// IEEE 754 half precision: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
#[inline(always)]
fn from_f16(bytes: [u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(bytes));
    let (sign, exponent, fraction) = (bits >> 15, (bits >> 10) & 31, bits & 1023);
    let magnitude = match exponent {
        0 => fraction as f32 / (1 << 24) as f32,
        31 => f32::from_bits((255 << 23) | (fraction << 13)),
        _ => f32::from_bits(((exponent + 127 - 15) << 23) | (fraction << 13)),
    };
    f32::from_bits((sign << 31) | magnitude.to_bits())
}

#[cfg(test)]
mod tests {
    use super::from_f16;

    #[test]
    fn half_precision_has_subnormal_and_infinite_numbers() {
        let widened = |bits: u16| from_f16(bits.to_le_bytes());
        assert_eq!(widened(0x0001), 1.0 / 16_777_216.0);
        assert_eq!(widened(0x83ff), -1023.0 / 16_777_216.0);
        assert_eq!(widened(0x0400), 1.0 / 16_384.0);
        assert_eq!(widened(0xc100), -2.5);
        assert_eq!(widened(0x7bff), 65_504.0);
        assert_eq!(widened(0xfc00), f32::NEG_INFINITY);
        assert!(widened(0x7e00).is_nan());
    }
}
