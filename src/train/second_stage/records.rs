//! A neural model's results on disk, so that an interrupted or repeated training run does not
//! compute them again.
//!
//! Each model has one file of records of one size, to which every run only appends. A record
//! carries a checksum, so whatever a killed run or a full disk left unfinished is skipped.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::bytes::Bytes;
use crate::{Error, Result, Warning, WarningKind};

/// A record is the model's identity, a key, a value and a checksum of all three, little-endian.
pub(super) struct Records {
    identity: u64,
    value_bytes: usize,
    /// What earlier runs have written.
    earlier: Option<Bytes>,
    output: Result<(File, PathBuf)>,
}

/// `realrank/neural` under `$XDG_CACHE_HOME`, or else under `~/.cache`.
pub(super) fn default_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("realrank").join("neural"))
}

impl Records {
    /// Makes `folder` if need be. `extension` must change whenever the meaning of a value does.
    pub(super) fn open(
        folder: Option<&Path>,
        identity: u64,
        extension: &str,
        value_bytes: usize,
    ) -> Self {
        let Some(folder) = folder else {
            let output = Err(Error::argument("there is no home folder"));
            return Self { identity, value_bytes, earlier: None, output };
        };
        let path = folder.join(format!("{identity:016x}.{extension}"));
        let earlier = Bytes::map(&path).ok();
        let file = fs::create_dir_all(folder)
            .and_then(|()| File::options().append(true).create(true).open(&path));
        let output =
            file.map_err(|error| Error::from(error).in_file(&path)).map(|file| (file, path));
        Self { identity, value_bytes, earlier, output }
    }

    /// The key of each whole record of earlier runs, and where it is for [`Self::value`].
    pub(super) fn earlier_keys(&self) -> impl Iterator<Item = (u128, usize)> {
        let (bytes, mut place) = (self.earlier.as_deref().unwrap_or_default(), 0);
        let tag = self.identity.to_le_bytes();
        std::iter::from_fn(move || {
            loop {
                place += memchr::memmem::find(&bytes[place..], &tag)?;
                let record = bytes[place..]
                    .get(..size_of::<u64>() * 2 + size_of::<u128>() + self.value_bytes)?;
                let (checked, checksum) = record.split_last_chunk()?;
                if xxh3_64(checked) == u64::from_le_bytes(*checksum) {
                    let (key, value) = checked[tag.len()..].split_first_chunk()?;
                    let start = place + checked.len() - value.len();
                    place += record.len();
                    return Some((u128::from_le_bytes(*key), start));
                }
                place += 1;
            }
        })
    }

    pub(super) fn value(&self, place: usize) -> &[u8] {
        &self.earlier.as_deref().unwrap_or_default()[place..][..self.value_bytes]
    }

    /// In one write, so that runs at the same time keep each other's records whole.
    pub(super) fn append<Value: IntoIterator<Item = u8>>(
        &mut self,
        entries: impl Iterator<Item = (u128, Value)>,
    ) {
        let Ok((file, path)) = &mut self.output else { return };
        let mut bytes = Vec::new();
        for (key, value) in entries {
            let start = bytes.len();
            bytes.extend(self.identity.to_le_bytes());
            bytes.extend(key.to_le_bytes());
            bytes.extend(value);
            bytes.extend(xxh3_64(&bytes[start..]).to_le_bytes());
        }
        if let Err(error) = file.write_all(&bytes) {
            self.output = Err(Error::from(error).in_file(path));
        }
    }

    /// Says so if records could not be saved.
    pub(super) fn warning(&self) -> Option<Warning> {
        let cause = self.output.as_ref().err()?;
        let message = format!(
            "neural scores are not cached, so another run will compute them again: {cause}"
        );
        Some(Warning::new(WarningKind::Job, message))
    }
}
