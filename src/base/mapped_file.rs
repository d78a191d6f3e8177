//! Notices that a mapped file has been cut or overwritten in place, before its pages are read.

use std::fs::{self, Metadata};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::error::{Error, Result};
use super::platform::is_same_file;

/// Asking the system takes half as long as scoring a candidate, so calls that follow each other
/// more closely than this share one answer.
const MICROSECONDS_PER_LOOK: u64 = 100;

/// A file as it was when it was mapped.
pub(crate) struct MappedFile {
    path: PathBuf,
    at_first: Metadata,
    opened: Instant,
    /// In microseconds since `opened`.
    next_look: AtomicU64,
}

impl MappedFile {
    pub(super) fn new(path: &Path, at_first: Metadata) -> Result<Self> {
        let (path, opened) = (path::absolute(path)?, Instant::now());
        Ok(Self { path, at_first, opened, next_look: AtomicU64::new(0) })
    }

    /// Fails if the file has another length now. Reading past its end would kill the process.
    #[inline]
    pub(super) fn check_length(&self) -> Result<()> {
        let now = self.opened.elapsed().as_micros() as u64;
        if now < self.next_look.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.check(|found| found.len() == self.at_first.len())?;
        self.next_look.store(now + MICROSECONDS_PER_LOOK, Ordering::Relaxed);
        Ok(())
    }

    /// Fails if the file has been written to. This is for a format that has no checksum.
    #[cfg(feature = "neural-scoring")]
    pub(crate) fn check_untouched(&self) -> Result<()> {
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        self.check(|found| stamp(found) == stamp(&self.at_first))
    }

    /// A file that was deleted, or replaced by a rename, stays whole for those that have it mapped.
    fn check(&self, is_as_it_was: impl Fn(&Metadata) -> bool) -> Result<()> {
        match fs::metadata(&self.path) {
            Ok(found) if is_same_file(&found, &self.at_first) && !is_as_it_was(&found) => {
                Err(self.changed())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    pub(super) fn changed(&self) -> Error {
        Error::bad_file("the file has changed since it was opened")
            .with_remedy("open it again, and replace a file in use by renaming a new one over it")
            .in_file(&self.path)
    }
}
