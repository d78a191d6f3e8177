//! Writing a file whole or not at all, and writing through whatever is not a file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::compression::{BUFFER_BYTES, Compression};
use crate::base::{guard, platform};
use crate::{Error, ErrorKind, Result};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where an output's path leads.
enum Target {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that the process has open. Replacing it would destroy it.
    Stream(PathBuf),
    /// A regular file, or the place for a new one.
    File(PathBuf),
}

impl Target {
    fn of(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        let is_a_folder =
            || Error::new(ErrorKind::Io, "is a folder; give the name of a file to write");
        let descriptors = platform::descriptor_folder();
        let mut path = std::path::absolute(path)?;
        if platform::is_device(&path) {
            return Ok(Self::Stream(path));
        }
        for _ in 0..MAX_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or_else(is_a_folder)?;
            let folder = fs::canonicalize(folder)?;
            let place = folder.join(name);
            // The entries of this folder look like links, but stand for streams that are open.
            if Some(&folder) == descriptors.as_ref() {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream(place),
                });
            }
            match fs::metadata(&place) {
                Ok(found) if found.is_dir() => return Err(is_a_folder()),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(place)),
                _ if place.is_symlink() => path = folder.join(fs::read_link(&place)?),
                _ => return Ok(Self::File(place)),
            }
        }
        Err(Error::new(ErrorKind::Io, "the link leads in a circle"))
    }
}

/// Writes what `fill` produces to `path`, or to standard output for `-`, compressed as the
/// extension says. An earlier file stays whole until the new one is complete and on disk.
/// Links, devices and pipes are written through.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let compression = Compression::of(path);
    let written = Target::of(path).and_then(|target| match target {
        Target::StandardOutput => write_stream(io::stdout().lock(), compression, fill),
        Target::StandardError => write_stream(io::stderr(), compression, fill),
        Target::Stream(stream) => {
            write_stream(File::options().append(true).open(stream)?, compression, fill)
        }
        Target::File(file) => replace(&file, compression, fill),
    });
    // Other kinds of error are about the input that `fill` reads.
    written.map_err(|error| match error.kind() {
        ErrorKind::Io if path != Path::new("-") => error.in_file(path),
        _ => error,
    })
}

/// Declares everything that a command will write. It fails if an output cannot be written or two
/// are the same file, and from now on opening one of them as an input is an error.
pub fn declare_outputs(paths: &[PathBuf]) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        let Some(file) = writable_file(path)? else { continue };
        if files.contains(&file) {
            return Err(Error::argument("two outputs need different files").in_file(path));
        }
        files.push(file);
    }
    guard::watch(paths);
    Ok(())
}

/// The file that writing to `path` would replace or make, unless it leads to a stream.
/// It fails now, rather than after long work, if [`write_file`] could not write there.
pub(crate) fn writable_file(path: &Path) -> Result<Option<PathBuf>> {
    let file = Target::of(path).and_then(|target| match target {
        Target::File(file) => temporary_beside(&file).map(|_| Some(file)),
        _ => Ok(None),
    });
    file.map_err(|error| error.in_file(path))
}

fn replace(
    file: &Path,
    compression: Option<Compression>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let temporary = temporary_beside(file)?;
    write_stream(temporary.as_file(), compression, fill)?;
    temporary.as_file().sync_all()?;
    let mut temporary = temporary.into_temp_path();
    platform::replace(&temporary, file)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// A new file with the permissions that `file` should have.
fn temporary_beside(file: &Path) -> Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    let temporary = tempfile::Builder::new()
        .prefix(".realrank-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Ok(earlier) = fs::metadata(file) {
        // Renaming asks only the folder's permission, and would replace a protected file.
        if earlier.permissions().readonly() {
            return Err(Error::new(ErrorKind::Io, "the file is read-only"));
        }
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(temporary)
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
