//! Named tensors in safetensors files, which are mapped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::folder::{self, CONFIG_FILE};
use super::identity::hash_of;
use super::matrix::{Matrix, NumberType};
use super::workers::Workers;
use crate::base::bytes::Bytes;
use crate::base::platform;
use crate::{Error, Result};

pub(super) struct Tensors {
    files: Vec<TensorFile>,
    /// A name may follow one of these in the files.
    prefixes: &'static [&'static str],
}

impl Tensors {
    pub(super) fn open(folder: &Path, prefixes: &'static [&'static str]) -> Result<Self> {
        let mut files = Vec::new();
        for name in folder::weight_files(folder)? {
            let path = folder::required(folder, &name)?;
            files.push(TensorFile::open(&path).map_err(|error| error.in_file(&path))?);
        }
        Ok(Self { files, prefixes })
    }

    /// A hash of every tensor's name and bytes, however they are spread over files.
    pub(super) fn identity(&self, workers: &Workers) -> u64 {
        let mut tensors = BTreeMap::new();
        for file in &self.files {
            let listed = file.header.tensors().into_iter();
            tensors.extend(listed.map(|(name, tensor)| (name, &file.map[file.place(tensor)])));
        }
        let hash =
            |(name, bytes): &(String, &[u8])| xxh3_64_with_seed(bytes, xxh3_64(name.as_bytes()));
        hash_of(workers.map(&Vec::from_iter(tensors), hash))
    }

    pub(super) fn check_unchanged(&self) -> Result<()> {
        self.files.iter().filter_map(|it| it.map.file()).try_for_each(|file| file.check_untouched())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.locate(name).is_some()
    }

    pub(super) fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>> {
        Ok(self.find(name, &[len])?.all().to_vec())
    }

    pub(super) fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix> {
        self.find(name, &[rows, columns])
    }

    fn locate(&self, name: &str) -> Option<(&TensorFile, &TensorInfo)> {
        let mut names = self.prefixes.iter().chain(&[""]).map(|prefix| format!("{prefix}{name}"));
        names.find_map(|name| {
            self.files.iter().find_map(|file| Some((file, file.header.info(&name)?)))
        })
    }

    fn find(&self, name: &str, shape: &[usize]) -> Result<Matrix> {
        let Some((file, tensor)) = self.locate(name) else {
            return Err(Error::bad_file(format!("the weights have no tensor {name}")));
        };
        if tensor.shape != shape {
            return Err(Error::mismatch(format!(
                "{name} has the shape {:?}, but {CONFIG_FILE} implies {shape:?}",
                tensor.shape
            )));
        }
        let number_type = match tensor.dtype {
            Dtype::BF16 => NumberType::Bf16,
            Dtype::F16 => NumberType::F16,
            Dtype::F32 => NumberType::F32,
            other => {
                return Err(Error::bad_file(format!("{name} holds numbers of type {other:?}"))
                    .with_remedy("use weights in BF16, F16 or F32"));
            }
        };
        let columns = shape[shape.len() - 1];
        Ok(Matrix { file: file.map.clone(), place: file.place(tensor), number_type, columns })
    }
}

pub(super) struct TensorFile {
    map: Arc<Bytes>,
    header: Metadata,
    data_start: usize,
}

impl TensorFile {
    /// Fails unless the tensors that the header lists fill the rest of the file exactly.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let map = Arc::new(Bytes::map(path)?);
        // What is read from disk then comes in large pieces, which cost next to nothing to map.
        if let Some(mapping) = map.mapping() {
            platform::prefer_large_pages(mapping);
        }
        let (header_bytes, header) = SafeTensors::read_metadata(&map).map_err(|error| {
            Error::bad_file(format!("not a whole safetensors file ({error})"))
                .with_remedy("download it again, with Git LFS if the folder is a clone")
        })?;
        Ok(Self { map, header, data_start: size_of::<u64>() + header_bytes })
    }

    fn place(&self, tensor: &TensorInfo) -> Range<usize> {
        let (start, end) = tensor.data_offsets;
        self.data_start + start..self.data_start + end
    }
}
