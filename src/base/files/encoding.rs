//! Text that is not UTF-8.

use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::compression::BUFFER_BYTES;
use crate::{Error, Result};

/// How a text file spells its characters. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let label = name.to_ascii_lowercase().replace("latin-", "latin");
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || {
                Error::argument(format!("unknown encoding `{name}`"))
                    .with_remedy("give a name such as iso-8859-1, iso-8859-7 or utf-16")
            },
        )
    }
}

impl Encoding {
    /// A name that parses as this encoding.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Turns `text` into UTF-8. A byte-order mark overrules the encoding.
    pub(super) fn decode(self, text: Box<dyn BufRead + Send>) -> Box<dyn BufRead + Send> {
        if self.0 == UTF_8 {
            return text;
        }
        let decoded = Decoded { text, decoder: Some(self.0.new_decoder()) };
        Box::new(BufReader::with_capacity(BUFFER_BYTES, decoded))
    }
}

/// Takes the place of what cannot be decoded. UTF-8 never has this byte, so whoever checks the
/// text refuses it, and knows the line.
const MALFORMED: u8 = 0xff;

struct Decoded {
    text: Box<dyn BufRead + Send>,
    /// `None` after the end of the text.
    decoder: Option<Decoder>,
}

impl Read for Decoded {
    /// The `BufReader` around it makes `out` long enough for any character.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let room = out.len() - 1;
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.text.fill_buf()?;
            let is_end = bytes.is_empty();
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut out[..room], is_end);
            self.text.consume(read);
            match result {
                DecoderResult::Malformed(..) => {
                    out[written] = MALFORMED;
                    written += 1;
                }
                DecoderResult::InputEmpty if is_end => self.decoder = None,
                DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
