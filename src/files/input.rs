//! Streams of bytes and of numbered lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::compression::{BUFFER_BYTES, Compression};
use crate::limits::MAX_STRUCTURE_BYTES;
use crate::{Error, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Opens a file, or standard input for `-`, and undoes the compression that its extension names.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let opened = || -> io::Result<Box<dyn BufRead + Send>> {
        if path == Path::new("-") {
            return Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, io::stdin())));
        }
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        match Compression::of(path) {
            Some(compression) if !file.fill_buf()?.is_empty() => compression.decoder(file),
            _ => Ok(Box::new(file)),
        }
    };
    opened().map_err(|error| Error::from(error).in_file(path))
}

/// Reads a whole UTF-8 file, with LF after every line.
pub fn read_text(path: &Path) -> Result<String> {
    let mut lines = Lines::open(path)?;
    let mut text = String::new();
    while let Some(line) = lines.next_line()? {
        text.push_str(line);
        text.push('\n');
    }
    Ok(text)
}

/// The lines of a UTF-8 file, without line ends (LF or CRLF) or a leading byte-order mark.
pub struct Lines {
    reader: Box<dyn BufRead + Send>,
    path: Arc<Path>,
    line: Vec<u8>,
    number: u64,
    max_bytes: usize,
}

impl Lines {
    /// Opens `path` as [`open`] does.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(open(path)?, path))
    }

    /// Reads from `reader`, which messages call `path`.
    pub fn new(reader: Box<dyn BufRead + Send>, path: &Path) -> Self {
        let max_bytes = 4 * MAX_STRUCTURE_BYTES;
        Self { reader, path: path.into(), line: Vec::new(), number: 0, max_bytes }
    }

    /// Changes the longest line that is accepted. The default holds one structure, escaped.
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        self.line.clear();
        let mut bounded = (&mut self.reader).take(self.max_bytes as u64 + 1);
        let read = bounded.read_until(b'\n', &mut self.line);
        if matches!(read, Ok(0)) {
            return Ok(None);
        }
        self.number += 1;
        read.map_err(|error| self.locate(error.into()))?;
        if self.line.len() > self.max_bytes {
            let cause = format!("the line is longer than the limit of {} bytes", self.max_bytes);
            return Err(self.locate(Error::limit(cause)));
        }
        let mut line = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
        line = line.strip_suffix(b"\r").unwrap_or(line);
        if self.number == 1 {
            line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        }
        simdutf8::compat::from_utf8(line).map(Some).map_err(|error| {
            let invalid = Error::syntax("invalid UTF-8; save the file as UTF-8 text");
            self.locate(invalid.at_offset(error.valid_up_to()))
        })
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The file being read.
    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    /// Adds the file and the line last read to an error.
    pub fn locate(&self, error: Error) -> Error {
        let error = error.in_file(&self.path);
        if self.number == 0 { error } else { error.at_line(self.number) }
    }
}
