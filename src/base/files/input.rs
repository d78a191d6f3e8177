//! Streams of bytes and of numbered lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use super::compression::{BUFFER_BYTES, Compression};
use super::encoding::Encoding;
use crate::base::limits::MAX_LINE_BYTES;
use crate::{Error, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Opens a file, or standard input for `-`, and undoes the compression that its extension names.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    crate::base::guard::check_input(path)?;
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

/// Opens a file as [`open`] does, and turns its text into UTF-8, which the reader must still check.
pub fn open_encoded(path: &Path, encoding: Encoding) -> Result<Box<dyn BufRead + Send>> {
    Ok(encoding.decode(open(path)?))
}

/// Reads a whole UTF-8 file, with LF after every line.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_encoded(path, Encoding::default())
}

/// Reads a whole file, with LF after every line.
pub fn read_text_encoded(path: &Path, encoding: Encoding) -> Result<String> {
    let mut lines = Lines::open_encoded(path, encoding)?;
    let mut text = String::new();
    while let Some(line) = lines.next_line()? {
        text.push_str(line);
        text.push('\n');
    }
    Ok(text)
}

/// The lines of a UTF-8 file, without line ends (LF or CRLF) or byte-order marks.
pub struct Lines {
    reader: Box<dyn BufRead + Send>,
    path: Arc<Path>,
    line: Vec<u8>,
    number: u64,
    max_bytes: usize,
    has_line_feed: bool,
}

impl Lines {
    /// Opens `path` as [`open`] does.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(open(path)?, path))
    }

    /// Opens `path` as [`open_encoded`] does.
    pub fn open_encoded(path: &Path, encoding: Encoding) -> Result<Self> {
        Ok(Self::new(open_encoded(path, encoding)?, path))
    }

    /// Reads from `reader`, which messages call `path`.
    pub fn new(reader: Box<dyn BufRead + Send>, path: &Path) -> Self {
        Self {
            reader,
            path: path.into(),
            line: Vec::new(),
            number: 0,
            max_bytes: MAX_LINE_BYTES,
            has_line_feed: true,
        }
    }

    /// Changes the longest line that is accepted, from [`MAX_LINE_BYTES`].
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        if !self.advance()? {
            return Ok(None);
        }
        utf8(&self.line).map(Some).map_err(|error| self.locate(error))
    }

    /// As [`Self::next_line`], for a format whose words may hold any character.
    pub(crate) fn next_line_with_nuls(&mut self) -> Result<Option<&str>> {
        if !self.advance()? {
            return Ok(None);
        }
        let line = simdutf8::basic::from_utf8(&self.line).or_else(|_| utf8(&self.line));
        line.map(Some).map_err(|error| self.locate(error))
    }

    /// Gives the next line away, and leaves `utf8` to the caller.
    pub(crate) fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(self.advance()?.then(|| std::mem::take(&mut self.line)))
    }

    /// Reads the next line into `self.line`, if there is one.
    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        let read = self.read_through_line_feed();
        if read.is_ok() && self.line.is_empty() {
            return Ok(false);
        }
        self.number += 1;
        self.has_line_feed = self.line.pop_if(|byte| *byte == b'\n').is_some();
        while self.line.pop_if(|byte| *byte == b'\r').is_some() {}
        // Before an LF a CR is a stray in a sentence, and breaking there would misalign references.
        if !self.has_line_feed && memchr::memchr(b'\r', &self.line).is_some() {
            let cause = "lines end in a carriage return alone; save the file with LF or CRLF";
            return Err(self.locate(Error::syntax(cause)));
        }
        read.map_err(|error| self.locate(error))?;
        // Files joined with `cat` have a mark on later lines too.
        if self.line.starts_with(BYTE_ORDER_MARK) {
            self.line.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(true)
    }

    /// Unlike `read_until`, this never reserves twice the limit.
    fn read_through_line_feed(&mut self) -> Result<()> {
        while self.line.last() != Some(&b'\n') {
            let buffer = match self.reader.fill_buf() {
                Ok([]) => break,
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            let taken = memchr::memchr(b'\n', buffer).map_or(buffer.len(), |end| end + 1);
            let length = self.line.len() + taken;
            if length > self.max_bytes {
                let limit = self.max_bytes >> 20;
                return Err(Error::limit(format!(
                    "the line is longer than the limit of {limit} MiB"
                )));
            }
            self.line.reserve_exact(length.next_power_of_two() - self.line.len());
            self.line.extend_from_slice(&buffer[..taken]);
            self.reader.consume(taken);
        }
        Ok(())
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the line last read had its line end, which only a file's last line can lack.
    pub(crate) fn has_line_feed(&self) -> bool {
        self.has_line_feed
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

/// A line's bytes as text.
pub(crate) fn utf8(line: &[u8]) -> Result<&str> {
    checked_text(line)
        .map_err(|(fault, offset)| not_text(&format!("{fault} at column {}", offset + 1)))
}

/// As [`utf8`], for many lines. An error has the offset.
#[cfg(feature = "formats")]
pub(crate) fn utf8_lines(lines: &[u8]) -> Result<&str> {
    checked_text(lines).map_err(|(fault, offset)| not_text(fault).at_offset(offset))
}

/// No text has a NUL, but UTF-16 that is taken for UTF-8 is full of them.
fn checked_text(bytes: &[u8]) -> Result<&str, (&'static str, usize)> {
    let text = simdutf8::compat::from_utf8(bytes);
    let text = text.map_err(|error| ("invalid UTF-8", error.valid_up_to()))?;
    memchr::memchr(0, bytes).map_or(Ok(text), |offset| Err(("a NUL byte", offset)))
}

fn not_text(cause: &str) -> Error {
    Error::syntax(cause).with_option_remedy(
        "save the file as UTF-8, or name its true encoding, such as latin1 or utf-16, with {encoding}",
    )
}
