//! One model's part of the Hub's cache.
//!
//! ```text
//! models--OWNER--NAME/blobs/ETAG              a file's contents
//! models--OWNER--NAME/snapshots/COMMIT/FILE   a link to its blob
//! models--OWNER--NAME/refs/REVISION           the commit of a branch, such as main, or of a tag
//! .locks/models--OWNER--NAME/ETAG.lock        locked while the blob or its link is written
//! ```

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process;

use super::contents;
use super::remote_file::RemoteFile;
use crate::base::platform;

pub(super) struct ModelCache {
    folder: PathBuf,
    locks: PathBuf,
}

impl ModelCache {
    pub(super) fn new(cache: &Path, owner: &str, name: &str) -> Self {
        let model = format!("models--{owner}--{name}");
        Self { folder: cache.join(&model), locks: cache.join(".locks").join(&model) }
    }

    pub(super) fn snapshot_at(&self, revision: &str) -> Option<PathBuf> {
        match fs::read_to_string(self.folder.join("refs").join(revision)) {
            Ok(commit) => Some(self.snapshot(commit.trim())),
            Err(_) => Some(self.snapshot(revision)).filter(|snapshot| snapshot.is_dir()),
        }
    }

    pub(super) fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub(super) fn blob(&self, file: &RemoteFile) -> PathBuf {
        self.folder.join("blobs").join(&file.etag)
    }

    pub(super) fn has(&self, commit: &str, name: &str) -> bool {
        contents::suit_name(&self.snapshot(commit).join(name), name)
    }

    /// Waits until no other program is writing `file`, and keeps them out until the result drops.
    pub(super) fn lock(&self, file: &RemoteFile) -> io::Result<File> {
        write_at(&self.locks.join(format!("{}.lock", file.etag)), |path| {
            // Windows cannot lock a file that is open only for appending.
            let lock = File::options().create(true).write(true).truncate(false).open(path)?;
            match lock.lock() {
                // Some cluster file systems have no locks.
                Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
                _ => Ok(lock),
            }
        })
    }

    /// Puts the blob of `file` in its snapshot, in place of whatever has its name there.
    pub(super) fn link(&self, file: &RemoteFile) -> io::Result<()> {
        let depth = 1 + Path::new(&file.name).components().count();
        let target = Path::new(&"../".repeat(depth)).join("blobs").join(&file.etag);
        write_at(&self.snapshot(&file.commit).join(&file.name), |path| {
            if path.symlink_metadata().is_ok() {
                fs::remove_file(path)?;
            }
            // Where there are no links, the Python client too keeps the file itself here.
            platform::link(&target, path).or_else(|_| fs::rename(self.blob(file), path))
        })
    }

    pub(super) fn set_commit(&self, revision: &str, commit: &str) -> io::Result<()> {
        if revision == commit {
            return Ok(());
        }
        // Renamed into place, so that nobody reads half of it.
        let draft = self.folder.join(format!("ref.{}.incomplete", process::id()));
        write_at(&self.folder.join("refs").join(revision), |path| {
            fs::write(&draft, commit)?;
            fs::rename(&draft, path)
        })
    }
}

/// Makes the folders above `path` before `write` runs, and names the path in any error.
pub(super) fn write_at<T>(
    path: &Path,
    write: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(path));
    written.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}
