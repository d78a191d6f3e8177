//! What the Hub says of a file, and the check of a copy against that.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};

use super::contents;

pub(super) struct RemoteFile {
    pub(super) name: String,
    pub(super) commit: String,
    /// The SHA-256 of a file in Git LFS, or Git's SHA-1 of any other. A mirror may have its own.
    pub(super) etag: String,
    pub(super) length: Option<u64>,
}

impl RemoteFile {
    /// Fails with [`io::ErrorKind::InvalidData`] if the file at `path` is not this one.
    pub(super) fn check(&self, path: &Path) -> io::Result<()> {
        let wrong = |cause: String| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        let copy = File::open(path)?;
        let length = copy.metadata()?.len();
        if let Some(expected) = self.length.filter(|&expected| expected != length) {
            return wrong(format!("what arrived does not have the file's {expected} bytes"));
        }
        match self.hasher(length) {
            Some(hasher) => {
                let hash = hash_in_hex(hasher, copy)?;
                if !hash.eq_ignore_ascii_case(&self.etag) {
                    return wrong(format!("what arrived has the hash {hash}, not {}", self.etag));
                }
            }
            None if contents::suit_name(path, &self.name) => {}
            None => return wrong("what arrived is not such a file".to_owned()),
        }
        Ok(())
    }

    /// `None` if the ETag is neither of the Hub's hashes.
    fn hasher(&self, length: u64) -> Option<Context> {
        let is_hex = self.etag.bytes().all(|digit| digit.is_ascii_hexdigit());
        match self.etag.len() {
            64 if is_hex => Some(Context::new(&SHA256)),
            40 if is_hex => {
                let mut hasher = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
                hasher.update(format!("blob {length}\0").as_bytes());
                Some(hasher)
            }
            _ => None,
        }
    }
}

fn hash_in_hex(mut hasher: Context, file: File) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, file);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
