//! Named tensors in safetensors files, which are mapped only while the model loads.

use std::collections::BTreeMap;
use std::path::Path;

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::folder::{self, CONFIG_FILE};
use super::hash_of;
use crate::{Error, Result};

pub(super) struct Weights {
    files: Vec<MmapedSafetensors>,
}

impl Weights {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let names = folder::weight_files(folder)?;
        let files = names.iter().map(|name| map(&folder::required(folder, name)?));
        Ok(Self { files: files.collect::<Result<_>>()? })
    }

    /// A hash of every tensor's name and bytes, however they are spread over files.
    pub(super) fn identity(&self) -> u64 {
        let tensors: BTreeMap<_, _> = self.files.iter().flat_map(|file| file.tensors()).collect();
        let hashes = tensors
            .par_iter()
            .map(|(name, tensor)| xxh3_64_with_seed(tensor.data(), xxh3_64(name.as_bytes())));
        hash_of(hashes.collect::<Vec<_>>())
    }

    /// The tensor `name` in single precision.
    pub(super) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let Some(file) = self.files.iter().find(|file| file.get(name).is_ok()) else {
            return Err(Error::bad_file(format!("the weights have no tensor {name}")));
        };
        let unreadable = |error| Error::bad_file(format!("cannot read {name}: {error}"));
        let tensor = file.load(name, &Device::Cpu).map_err(unreadable)?;
        if tensor.dims() != shape {
            return Err(Error::mismatch(format!(
                "{name} has the shape {:?}, but {CONFIG_FILE} implies {shape:?}",
                tensor.dims()
            )));
        }
        match tensor.dtype() {
            DType::BF16 | DType::F16 | DType::F32 => {
                tensor.to_dtype(DType::F32).map_err(unreadable)
            }
            other => Err(Error::bad_file(format!("{name} holds numbers of type {other:?}"))
                .with_remedy("use weights in BF16, F16 or F32")),
        }
    }

    pub(super) fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>> {
        self.tensor(name, &[len])?.to_vec1().map_err(Error::bad_file)
    }
}

fn map(path: &Path) -> Result<MmapedSafetensors> {
    // SAFETY: the mapping is read-only and is gone once the model has loaded. Not overwriting a
    // file in place while it is being read is a documented duty of the user.
    unsafe { MmapedSafetensors::new(path) }.map_err(|error| {
        Error::bad_file(format!("not a whole safetensors file ({})", cause(error)))
            .with_remedy("download it again, with Git LFS if the folder is a clone")
            .in_file(path)
    })
}

/// An error without the path and the backtrace that candle wraps it in.
fn cause(mut error: candle_core::Error) -> candle_core::Error {
    use candle_core::Error::{WithBacktrace, WithPath};
    while let WithPath { inner, .. } | WithBacktrace { inner, .. } = error {
        error = *inner;
    }
    error
}
