//! Downloads a file beside its place, and moves it there only when it has passed its check.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::cache::write_at;
use super::client::{Client, Failure};
use super::remote_file::RemoteFile;
use super::retries::Retries;

/// How far the download of one file has come. It goes back if the file has to start again.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The file's name in the model's folder.
    pub file: &'a str,
    /// How much of it has arrived.
    pub bytes: u64,
    /// Its length, if the Hub gave one.
    pub total_bytes: Option<u64>,
}

/// The caller holds the file's lock.
pub(super) fn download(
    client: &Client,
    file: &RemoteFile,
    blob: &Path,
    on_progress: &mut dyn FnMut(Progress<'_>) -> crate::Result<()>,
) -> Result<(), Failure> {
    // Not the name that Python's client uses, since that would continue it without a hash check.
    let partial = blob.with_added_extension("realrank.incomplete");
    // A run that failed or was killed leaves it behind, and this one goes on from there.
    let open = |path: &Path| File::options().create(true).write(true).truncate(false).open(path);
    let output = write_at(&partial, open)?;
    let mut download = Download { client, file, partial: &partial, output, on_progress };
    if let Err(failure) = download.finish() {
        if download.length().is_ok_and(|length| length == 0) {
            // The download's failure is the one to report.
            let _ = fs::remove_file(&partial);
        }
        return Err(failure);
    }
    Ok(write_at(blob, |blob| fs::rename(&partial, blob))?)
}

struct Download<'a> {
    client: &'a Client,
    file: &'a RemoteFile,
    partial: &'a Path,
    output: File,
    on_progress: &'a mut dyn FnMut(Progress<'_>) -> crate::Result<()>,
}

impl Download<'_> {
    /// Goes on for as long as tries get further than any before.
    fn finish(&mut self) -> Result<(), Failure> {
        let (mut retries, mut furthest) = (Retries::default(), self.length()?);
        while let Err(failure) = self.attempt() {
            let held = self.length()?;
            if held > furthest {
                (retries, furthest) = (Retries::default(), held);
            }
            retries.wait_after(failure, || self.report(held))?;
        }
        Ok(())
    }

    fn attempt(&mut self) -> Result<(), Failure> {
        self.receive()?;
        match self.file.check(self.partial) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                self.output.set_len(0)?;
                Err(Failure::Transient(error.to_string()))
            }
            checked => Ok(checked.and_then(|()| self.output.sync_all())?),
        }
    }

    fn receive(&mut self) -> Result<(), Failure> {
        let held = self.length()?;
        // Without a length there is no telling whether any more can be asked for.
        let wanted_from = if self.file.length.is_some_and(|all| held < all) { held } else { 0 };
        self.report(wanted_from)?;
        let (mut bytes, body) = self.client.get(self.file, wanted_from)?;
        self.output.set_len(bytes)?;
        self.output.seek(SeekFrom::Start(bytes))?;

        // One byte too many fails the check, and an endless answer cannot fill the disk.
        let mut body =
            body.take(self.file.length.map_or(u64::MAX, |all| (all - bytes).saturating_add(1)));
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = body.read(&mut buffer).map_err(ureq::Error::from)?;
            if count == 0 {
                return Ok(());
            }
            self.output.write_all(&buffer[..count])?;
            bytes += count as u64;
            self.report(bytes)?;
        }
    }

    fn length(&self) -> io::Result<u64> {
        Ok(self.output.metadata()?.len())
    }

    fn report(&mut self, bytes: u64) -> crate::Result<()> {
        let progress = Progress { file: &self.file.name, bytes, total_bytes: self.file.length };
        (self.on_progress)(progress)
    }
}
