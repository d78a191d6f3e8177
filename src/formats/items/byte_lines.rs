//! Lines that may hold a whole item, cut without looking at their bytes.

use std::io::{self, BufRead};
use std::path::Path;
use std::sync::Arc;

use crate::item::check_item_bytes;
use crate::{Error, Result};

/// Unlike [`Lines`](crate::files::Lines), it gives each line away and leaves UTF-8 for later.
pub(crate) struct ByteLines {
    reader: Box<dyn BufRead + Send>,
    pub(crate) path: Arc<Path>,
    pub(crate) number: u64,
}

impl ByteLines {
    pub(crate) fn new(reader: Box<dyn BufRead + Send>, path: &Path) -> Self {
        Self { reader, path: path.into(), number: 0 }
    }

    /// The next line, without its end or a byte-order mark.
    pub(crate) fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let read = self.read_through_newline(&mut line);
        if read.is_ok() && line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        read.map_err(|error| self.locate(error))?;
        line.pop_if(|byte| *byte == b'\n');
        line.pop_if(|byte| *byte == b'\r');
        // Files joined with `cat` have a mark on later lines too.
        if line.starts_with("\u{feff}".as_bytes()) {
            line.drain(..'\u{feff}'.len_utf8());
        }
        Ok(Some(line))
    }

    fn read_through_newline(&mut self, line: &mut Vec<u8>) -> Result<()> {
        while line.last() != Some(&b'\n') {
            let buffer = match self.reader.fill_buf() {
                Ok([]) => break,
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            let length = memchr::memchr(b'\n', buffer).map_or(buffer.len(), |end| end + 1);
            check_item_bytes(line.len() + length)?;
            // Plain doubling could reserve nearly twice the limit.
            line.reserve_exact((line.len() + length).next_power_of_two() - line.len());
            line.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
        }
        Ok(())
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.in_file(&self.path).at_line(self.number)
    }
}

pub(crate) fn utf8(line: &[u8]) -> Result<&str> {
    simdutf8::compat::from_utf8(line).map_err(|error| {
        let column = error.valid_up_to() + 1;
        Error::syntax(format!("invalid UTF-8 at column {column}; save the file as UTF-8 text"))
    })
}
