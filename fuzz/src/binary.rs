//! Model and LM files.

use std::env;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

const HEADER_LENGTH_AT: usize = 12;
const FILE_LENGTH_AT: usize = 16;
const HEADER_CHECKSUM_AT: usize = 24;
const CHECKSUM_AT: usize = 32;
const HEADER_AT: usize = 40;
const ALIGNMENT: usize = 64;
const MAX_FILE_BYTES: usize = 1 << 16;

/// Makes a file's length and checksums agree with its header, so that damage gets past them.
/// A file that is beyond repair stays as it is.
pub fn repaired(file: &[u8]) -> Vec<u8> {
    try_repair(file).unwrap_or_else(|| file.to_vec())
}

fn try_repair(file: &[u8]) -> Option<Vec<u8>> {
    let length = u32::from_le_bytes(*file.get(HEADER_LENGTH_AT..)?.first_chunk()?);
    let header = file.get(HEADER_AT..)?.get(..length as usize)?;
    let mut file = file.to_vec();
    file.resize(promised_length(header).unwrap_or(file.len()), 0);
    for (at, value) in [
        (FILE_LENGTH_AT, file.len() as u64),
        (HEADER_CHECKSUM_AT, xxh3_64(header)),
        (CHECKSUM_AT, xxh3_64(&file[HEADER_AT..])),
    ] {
        file[at..at + 8].copy_from_slice(&value.to_le_bytes());
    }
    Some(file)
}

fn promised_length(header: &[u8]) -> Option<usize> {
    let encoding = bincode::config::standard().with_limit::<MAX_FILE_BYTES>();
    let (sections, _): (Vec<usize>, _) = bincode::decode_from_slice(header, encoding).ok()?;
    sections.into_iter().try_fold(HEADER_AT + header.len(), |end, length| {
        end.next_multiple_of(ALIGNMENT).checked_add(length).filter(|&end| end <= MAX_FILE_BYTES)
    })
}

/// Has `save` write a seed into the corpus, which is libFuzzer's first argument that is a folder.
/// These seeds are made afresh, so that they always have the current format.
pub fn add_seed(name: &str, save: impl FnOnce(&Path) -> realrank::Result<()>) {
    if let Some(corpus) = env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir()) {
        save(&corpus.join(name)).unwrap();
    }
}
