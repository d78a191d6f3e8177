//! Fetching a neural model for a host that asks for it by name.

use std::path::PathBuf;

use super::monitor::Monitor;
use crate::Result;

#[cfg(feature = "neural")]
pub(crate) fn download(name_or_folder: &str, monitor: &Monitor) -> Result<PathBuf> {
    crate::neural::hub::resolve(name_or_folder, |file| {
        monitor.update("bytes", |progress| {
            (progress.done, progress.total) = (file.bytes, file.total_bytes)
        });
        monitor.stop.check()
    })
}

#[cfg(not(feature = "neural"))]
pub(crate) fn download(_name_or_folder: &str, _monitor: &Monitor) -> Result<PathBuf> {
    Err(crate::Error::argument("this library cannot download")
        .with_remedy("build it with the Cargo feature `neural`"))
}
