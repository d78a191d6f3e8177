//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::compression::{BUFFER_BYTES, Compression};
use crate::{Error, ErrorKind, Result};

/// Writes what `fill` produces to `path`, or to standard output for `-`, compressed as the
/// extension says. An earlier file stays whole until the new one is complete and on disk.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let compression = Compression::of(path);
    let written = if path == Path::new("-") {
        write_stream(io::stdout().lock(), None, fill)
    } else if is_device(path) {
        let device = File::create(path).map_err(Error::from);
        device.and_then(|device| write_stream(device, compression, fill))
    } else {
        replace(path, compression, fill)
    };
    // Other kinds of error are about the input that `fill` reads.
    written.map_err(|error| match error.kind() {
        ErrorKind::Io if path != Path::new("-") => error.in_file(path),
        _ => error,
    })
}

/// Fails now, rather than after long work, if [`write_file`] could not create `path`.
pub fn check_writable(path: &Path) -> Result<()> {
    if path == Path::new("-") || is_device(path) {
        return Ok(());
    }
    temporary_beside(path).map(drop).map_err(|error| error.in_file(path))
}

/// Renaming over `/dev/null` or a named pipe would destroy it.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn replace(
    path: &Path,
    compression: Option<Compression>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let (temporary, target) = temporary_beside(path)?;
    write_stream(temporary.as_file(), compression, fill)?;
    temporary.as_file().sync_all()?;
    temporary.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

/// A new file with the permissions that the output should have, and the path that it will take.
fn temporary_beside(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io, "is a folder; give the name of a file to write"));
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let temporary = tempfile::Builder::new()
        .prefix(".realrank-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Ok(earlier) = fs::metadata(&target) {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    Ok((temporary, target))
}

fn write_stream(
    mut stream: impl Write,
    compression: Option<Compression>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let buffered = |plain: &mut dyn Write| {
        let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, plain);
        fill(&mut buffer)?;
        Ok(buffer.flush()?)
    };
    match compression {
        Some(compression) => compression.encode(stream, buffered),
        None => buffered(&mut stream),
    }
}
