//! Named tensors in safetensors files, which are mapped only while the model loads.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::folder::{self, CONFIG_FILE};
use super::identity::hash_of;
use crate::{Error, Result};

pub(super) struct Tensors {
    files: Vec<TensorFile>,
}

impl Tensors {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for name in folder::weight_files(folder)? {
            let path = folder::required(folder, &name)?;
            files.push(TensorFile::open(&path).map_err(|error| error.in_file(&path))?);
        }
        Ok(Self { files })
    }

    /// A hash of every tensor's name and bytes, however they are spread over files.
    pub(super) fn identity(&self) -> u64 {
        let mut tensors = BTreeMap::new();
        for file in &self.files {
            let listed = file.header.tensors().into_iter();
            tensors.extend(listed.map(|(name, tensor)| (name, file.bytes(tensor))));
        }
        let hashes = tensors
            .par_iter()
            .map(|(name, bytes)| xxh3_64_with_seed(bytes, xxh3_64(name.as_bytes())));
        hash_of(hashes.collect::<Vec<_>>())
    }

    /// The tensor `name` in single precision, row after row.
    pub(super) fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        self.append(name, shape, &mut values)?;
        Ok(values)
    }

    /// As [`Self::read`], onto the end of `values`.
    pub(super) fn append(&self, name: &str, shape: &[usize], values: &mut Vec<f32>) -> Result<()> {
        let found = self.files.iter().find_map(|file| Some((file, file.header.info(name)?)));
        let Some((file, tensor)) = found else {
            return Err(Error::bad_file(format!("the weights have no tensor {name}")));
        };
        if tensor.shape != shape {
            return Err(Error::mismatch(format!(
                "{name} has the shape {:?}, but {CONFIG_FILE} implies {shape:?}",
                tensor.shape
            )));
        }
        let bytes = file.bytes(tensor);
        values.reserve_exact(shape.iter().product());
        match tensor.dtype {
            Dtype::BF16 => values.extend(bytes.as_chunks().0.iter().copied().map(from_bf16)),
            Dtype::F16 => values.extend(bytes.as_chunks().0.iter().copied().map(from_f16)),
            Dtype::F32 => {
                values.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes))
            }
            other => {
                return Err(Error::bad_file(format!("{name} holds numbers of type {other:?}"))
                    .with_remedy("use weights in BF16, F16 or F32"));
            }
        }
        Ok(())
    }
}

pub(super) struct TensorFile {
    map: Mmap,
    header: Metadata,
    data_start: usize,
}

impl TensorFile {
    /// Fails unless the tensors that the header lists fill the rest of the file exactly.
    pub(super) fn open(path: &Path) -> Result<Self> {
        // SAFETY: the mapping is read-only and is gone once the model has loaded. Not overwriting a
        // file in place while it is being read is a documented duty of the user.
        let map = unsafe { Mmap::map(&File::open(path)?)? };
        let (header_bytes, header) = SafeTensors::read_metadata(&map).map_err(|error| {
            Error::bad_file(format!("not a whole safetensors file ({error})"))
                .with_remedy("download it again, with Git LFS if the folder is a clone")
        })?;
        Ok(Self { map, header, data_start: size_of::<u64>() + header_bytes })
    }

    fn bytes(&self, tensor: &TensorInfo) -> &[u8] {
        let (start, end) = tensor.data_offsets;
        &self.map[self.data_start..][start..end]
    }
}

fn from_bf16(bytes: [u8; 2]) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
}

/// IEEE 754 half precision: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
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
