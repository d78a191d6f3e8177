//! Keeps a command from writing over what it reads.
//!
//! The command declares its outputs before it starts, and every input is checked as it is opened.
//! That also covers the files that no argument names, such as those that a grammar includes.
//! An output takes its place only after all input has been read, so a refusal loses nothing.
//! In a host nothing is declared, and nothing is checked.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use super::error::{Error, Result};
use super::platform::path_of;

/// The real paths of the files that exist already and that this process will write.
static OUTPUTS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Declares that this process writes to `outputs`, and to standard output.
#[cfg(feature = "formats")]
pub(super) fn watch(outputs: &[PathBuf]) {
    let outputs = outputs.iter().map(PathBuf::as_path).chain([Path::new("-")]);
    let files = outputs.filter_map(|path| real_file(path, || path_of(io::stdout())));
    OUTPUTS.get_or_init(|| files.collect());
}

/// Fails if the file at `path`, which is `-` for standard input, is one of the outputs.
pub(crate) fn check_input(path: &Path) -> Result<()> {
    let Some(outputs) = OUTPUTS.get().filter(|outputs| !outputs.is_empty()) else { return Ok(()) };
    match real_file(path, || path_of(io::stdin())) {
        Some(file) if outputs.contains(&file) => {
            Err(Error::argument("this is also an input; write to another file").in_file(path))
        }
        _ => Ok(()),
    }
}

/// The regular file that `path` leads to, with `-` for `stream`. Anything else, such as a
/// terminal, may well be read and written at once.
fn real_file(path: &Path, stream: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let real = if path == Path::new("-") { stream() } else { fs::canonicalize(path).ok() };
    real.filter(|file| file.is_file())
}
