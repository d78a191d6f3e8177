//! The outcomes so far, in a file beside the output, so that an interrupted run can go on.
//!
//! After its first line, each record has a key, a length, a checksum and a compressed outcome.
//! Records of other sentences, grammars or limits have other keys, and are never looked up.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::outcome::Outcome;
use crate::base::files::writable_file;
use crate::base::{guard, hash_text};
use crate::{Error, Result};

const FIRST_LINE: &[u8] = b"realrank treebank generate: unfinished work, format 1\n";
type Header = [u64; 3];

pub(crate) struct Journal {
    /// `None` if the output is a stream, and the file has no name.
    path: Option<PathBuf>,
    records: Mutex<Records>,
}

struct Records {
    file: File,
    /// By key, where each compressed outcome starts, and its length.
    places: HashMap<u64, (u64, usize)>,
    end: u64,
}

impl Journal {
    /// That of `output`, with whatever an earlier run left in it.
    pub(crate) fn open(output: &Path) -> Result<Self> {
        let path = writable_file(output)?.map(|file| file.with_added_extension("unfinished"));
        let open = || match &path {
            Some(path) => {
                guard::check_input(path)?;
                Records::read(
                    File::options()
                        .read(true)
                        .write(true)
                        .create(true)
                        .truncate(false)
                        .open(path)?,
                )
            }
            None => Records::read(tempfile::tempfile()?),
        };
        let records = open().map_err(|error| path.iter().fold(error, Error::in_file))?;
        Ok(Self { path, records: Mutex::new(records) })
    }

    pub(crate) fn has(&self, key: u64) -> bool {
        self.records.lock().places.contains_key(&key)
    }

    pub(crate) fn add(&self, key: u64, outcome: &Outcome) -> Result<()> {
        let add = || {
            let packed = zstd::bulk::compress(&serde_json::to_vec(outcome)?, 1)?;
            self.records.lock().append(key, &packed)
        };
        add().map_err(|error| self.locate(error))
    }

    /// The outcome that was added under `key`.
    pub(crate) fn get(&self, key: u64) -> Result<Outcome> {
        let get = || {
            let packed = self.records.lock().packed(key)?;
            Ok(serde_json::from_slice(&zstd::decode_all(&packed[..])?)?)
        };
        get().map_err(|error| self.locate(error))
    }

    pub(crate) fn remove(self) -> Result<()> {
        self.path.iter().try_for_each(fs::remove_file).map_err(|error| self.locate(error))
    }

    fn locate(&self, error: io::Error) -> Error {
        self.path.iter().fold(error.into(), Error::in_file)
    }
}

impl Records {
    fn read(mut file: File) -> Result<Self> {
        // Some network file systems have no locks, which is no reason to refuse the work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::argument("another run is generating into the same output"));
        }
        if file.metadata()?.len() == 0 {
            file.write_all(FIRST_LINE)?;
            file.rewind()?;
        }
        let (mut reader, mut bytes) = (BufReader::new(&file), Vec::new());
        reader.by_ref().take(FIRST_LINE.len() as u64).read_to_end(&mut bytes)?;
        if bytes != FIRST_LINE {
            let cause =
                "unfinished work is kept under this name, but the file holds something else";
            return Err(Error::argument(cause).with_remedy("move it away"));
        }
        let (mut places, mut end) = (HashMap::new(), FIRST_LINE.len() as u64);
        let mut header = Header::default();
        while reader.read_exact(bytemuck::bytes_of_mut(&mut header)).is_ok() {
            let [key, length, checksum] = header;
            bytes.clear();
            reader.by_ref().take(length).read_to_end(&mut bytes)?;
            if hash_text(&bytes) != checksum {
                break;
            }
            places.insert(key, (end + size_of::<Header>() as u64, bytes.len()));
            end += (size_of::<Header>() + bytes.len()) as u64;
        }
        // An interruption may have cut the last record.
        file.set_len(end)?;
        Ok(Self { file, places, end })
    }

    fn append(&mut self, key: u64, packed: &[u8]) -> io::Result<()> {
        let header: Header = [key, packed.len() as u64, hash_text(packed)];
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&[bytemuck::bytes_of(&header), packed].concat())?;
        self.places.insert(key, (self.end + size_of::<Header>() as u64, packed.len()));
        self.end += (size_of::<Header>() + packed.len()) as u64;
        Ok(())
    }

    fn packed(&mut self, key: u64) -> io::Result<Vec<u8>> {
        let (start, length) = self.places[&key];
        let mut packed = vec![0; length];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_exact(&mut packed)?;
        Ok(packed)
    }
}
