//! gzip, xz and zstd, chosen by a file's extension.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use crate::Result;

pub(super) const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    pub(super) fn of(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            "gz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Every decoder goes on after the end of a stream, so concatenated files are read whole.
    pub(super) fn decoder(
        self,
        packed: impl BufRead + Send + 'static,
    ) -> io::Result<Box<dyn BufRead + Send>> {
        let plain: Box<dyn io::Read + Send> = match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Self::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(packed)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, plain)))
    }

    pub(super) fn encode(
        self,
        packed: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(packed, Default::default());
                fill(&mut encoder)?;
                encoder.finish()?
            }
            Self::Xz => {
                let mut encoder = liblzma::write::XzEncoder::new(packed, 6);
                fill(&mut encoder)?;
                encoder.finish()?
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(packed, 0)?;
                fill(&mut encoder)?;
                encoder.finish()?
            }
        };
        Ok(())
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// The extension under any compression's, in lower case: `mem` for `erg.MEM.gz`.
pub fn plain_extension(path: &Path) -> Option<String> {
    match Compression::of(path) {
        Some(_) => extension(Path::new(path.file_stem()?)),
        None => extension(path),
    }
}
