//! The layout of model and LM files: a preamble, a header and aligned sections.
//!
//! Opening checks the preamble, the header and every section's bounds, and reads no table.
//! The header is bincode: the sections' lengths, and then the file's settings as a string of JSON,
//! in which a later release can add one. In version 1 the settings are bincode too.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;

use super::bytes::{ALIGNMENT, Bytes};
use super::hash_text;
use crate::{Error, Result};

const MAX_HEADER_BYTES: usize = 8 << 20;
const PREAMBLE_BYTES: usize = size_of::<Preamble>();

/// Which of realrank's two binary formats a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A log-linear model.
    Model,
    /// An n-gram language model.
    LanguageModel,
}

impl FileKind {
    /// The kind that a file's first bytes announce, or `None` for any other or unreadable file.
    pub fn of(path: &Path) -> Option<Self> {
        let mut magic = [0; 8];
        // Reading from a pipe would take bytes from its real reader.
        let mut file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
        file.read_exact(&mut magic).ok()?;
        Self::of_bytes(&magic)
    }

    fn of_bytes(bytes: &[u8]) -> Option<Self> {
        [Self::Model, Self::LanguageModel].into_iter().find(|kind| bytes.starts_with(kind.magic()))
    }

    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Model => b"\x89RRMODEL",
            Self::LanguageModel => b"\x89RRNGRAM",
        }
    }

    /// The version that is written. Every earlier one is read.
    fn format_version(self) -> u32 {
        match self {
            Self::Model => 2,
            Self::LanguageModel => 2,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::LanguageModel => "language model",
        }
    }

    fn import_advice(self) -> &'static str {
        match self {
            Self::Model => "`realrank model import` converts a .mem file",
            Self::LanguageModel => "`realrank lm import` converts an ARPA file",
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Preamble {
    magic: [u8; 8],
    version: u32,
    header_bytes: u32,
    file_bytes: u64,
    header_checksum: u64,
    /// Of everything after the preamble.
    checksum: u64,
}

/// The bytes of one file, with its sections found.
pub(crate) struct Container {
    bytes: Bytes,
    /// A copy from when it was opened.
    preamble: Preamble,
    settings: Range<usize>,
    sections: Vec<Range<usize>>,
}

impl Container {
    /// Maps a file. The caller names it in any error.
    pub(crate) fn open(path: &Path, kind: FileKind) -> Result<Self> {
        Self::checked(Bytes::map(path)?, kind)
    }

    /// Copies a file's bytes.
    pub(crate) fn from_bytes(bytes: &[u8], kind: FileKind) -> Result<Self> {
        Self::checked(Bytes::filled(bytes.len(), |copy| copy.copy_from_slice(bytes))?, kind)
    }

    /// Unpacks one zstd frame that states its length, straight into place.
    #[cfg(feature = "starter")]
    pub(crate) fn unpack(frame: &[u8], kind: FileKind) -> Result<Self> {
        let stated = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
        let len = stated.ok_or_else(|| Error::bad_file("the frame does not state its length"))?;
        let mut outcome = Ok(0);
        let fill = |bytes: &mut [u8]| outcome = zstd::bulk::decompress_to_buffer(frame, bytes);
        let bytes = Bytes::filled(len as usize, fill)?;
        outcome?;
        Self::checked(bytes, kind)
    }

    /// Lays out a new file in memory.
    #[cfg(feature = "formats")]
    pub(crate) fn build(
        kind: FileKind,
        settings: &impl serde::Serialize,
        sections: &[&[u8]],
    ) -> Result<Self> {
        let lengths: Vec<u64> = sections.iter().map(|section| section.len() as u64).collect();
        let json = serde_json::to_string(settings).map_err(std::io::Error::from)?;
        let header = bincode::serde::encode_to_vec((&lengths, json), header_encoding())
            .ok()
            .filter(|header| header.len() <= MAX_HEADER_BYTES)
            .ok_or_else(|| Error::limit("the settings take more than 8 MiB"))?;
        let header_end = PREAMBLE_BYTES + header.len();
        let (places, file_bytes) = lay_out(header_end, &lengths).ok_or_else(damaged_header)?;
        let bytes = Bytes::filled(file_bytes, |file| {
            file[PREAMBLE_BYTES..header_end].copy_from_slice(&header);
            for (place, section) in places.into_iter().zip(sections) {
                file[place].copy_from_slice(section);
            }
            let preamble = Preamble {
                magic: *kind.magic(),
                version: kind.format_version(),
                header_bytes: header.len() as u32,
                file_bytes: file_bytes as u64,
                header_checksum: hash_text(&header),
                checksum: hash_text(&file[PREAMBLE_BYTES..]),
            };
            file[..PREAMBLE_BYTES].copy_from_slice(bytemuck::bytes_of(&preamble));
        })?;
        Self::checked(bytes, kind)
    }

    fn checked(bytes: Bytes, kind: FileKind) -> Result<Self> {
        let preamble = checked_preamble(&bytes, kind)?;
        let header_end = PREAMBLE_BYTES.saturating_add(preamble.header_bytes as usize);
        let header = bytes
            .get(PREAMBLE_BYTES..header_end)
            .filter(|header| header.len() <= MAX_HEADER_BYTES)
            .filter(|header| hash_text(header) == preamble.header_checksum)
            .ok_or_else(damaged_header)?;
        let (lengths, used): (Vec<u64>, usize) = decode(header)?;
        let (sections, _) = lay_out(header_end, &lengths)
            .filter(|&(_, end)| end == bytes.len())
            .ok_or_else(damaged_header)?;
        let settings = PREAMBLE_BYTES + used..header_end;
        Ok(Self { bytes, preamble, settings, sections })
    }

    /// The file's settings. `Version1` is their layout in that version, and `Settings` must deny
    /// unknown fields, since ignoring a later release's setting would give wrong scores.
    pub(crate) fn settings<Settings, Version1>(&self) -> Result<Settings>
    where
        Settings: DeserializeOwned,
        Version1: DeserializeOwned + Into<Settings>,
    {
        let encoded = &self.bytes[self.settings.clone()];
        if self.preamble.version == 1 {
            return Ok(decode::<Version1>(encoded)?.0.into());
        }
        let (json, _): (String, usize) = decode(encoded)?;
        serde_json::from_str(&json).map_err(|error| {
            Error::bad_file(format!("it has a setting that this realrank does not know ({error})"))
                .with_remedy("upgrade realrank")
        })
    }

    /// Section `index` as a table, or an error if it is absent or holds no whole number of rows.
    #[inline]
    pub(crate) fn try_section<Row: Pod>(&self, index: usize) -> Result<&[Row]> {
        let place = self.sections.get(index).ok_or_else(damaged_header)?;
        bytemuck::try_cast_slice(&self.bytes[place.clone()]).map_err(|_| damaged_header())
    }

    /// A section that [`Self::try_section`] accepted when the file was opened.
    #[inline]
    pub(crate) fn section<Row: Pod>(&self, index: usize) -> &[Row] {
        self.try_section(index).unwrap_or_default()
    }

    /// Fails if the file has been cut or overwritten. This comes before any use of its tables.
    #[inline]
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Some(file) = self.bytes.file() else { return Ok(()) };
        file.check_length()?;
        // The preamble has the checksum of all the rest.
        let is_same = self.bytes.starts_with(bytemuck::bytes_of(&self.preamble));
        if is_same { Ok(()) } else { Err(file.changed()) }
    }

    /// Reads the whole file and compares its checksum.
    pub(crate) fn verify(&self) -> Result<()> {
        self.check_unchanged()?;
        if self.preamble.checksum != hash_text(&self.bytes[PREAMBLE_BYTES..]) {
            return Err(Error::bad_file("the checksum does not match: the file is damaged"));
        }
        Ok(())
    }

    /// The rows that `inspect` shows for any file.
    pub(crate) fn describe(&self) -> Vec<(&'static str, String)> {
        vec![
            ("format version", self.preamble.version.to_string()),
            ("bytes", self.bytes.len().to_string()),
        ]
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

fn checked_preamble(bytes: &[u8], kind: FileKind) -> Result<Preamble> {
    let wanted = kind.noun();
    let fail = |cause: String| Err(Error::bad_file(cause));
    match FileKind::of_bytes(bytes) {
        Some(found) if found == kind => {}
        Some(found) => return fail(format!("this is a {}, not a {wanted}", found.noun())),
        None if bytes.is_empty() => return fail("the file is empty".to_owned()),
        None => {
            let advice = kind.import_advice();
            return fail(format!("not an uncompressed realrank {wanted} file; {advice}"));
        }
    }
    let size = bytes.len() as u64;
    let Some(preamble) = bytes.get(..PREAMBLE_BYTES) else {
        return fail(format!("the file is cut short after {size} bytes"));
    };
    let preamble: Preamble = bytemuck::pod_read_unaligned(preamble);
    let Preamble { version, file_bytes, .. } = preamble;
    let newest = kind.format_version();
    if !(1..=newest).contains(&version) {
        fail(format!(
            "the file has format version {version}, and this realrank reads up to {newest}; \
             upgrade realrank"
        ))
    } else if size < file_bytes {
        fail(format!("the file is cut short: it has {size} of its {file_bytes} bytes"))
    } else if size > file_bytes {
        fail(format!("the file is damaged: it has {size} bytes in place of {file_bytes}"))
    } else {
        Ok(preamble)
    }
}

/// Where sections of these lengths lie after `start`, and where the last one ends.
fn lay_out(start: usize, lengths: &[u64]) -> Option<(Vec<Range<usize>>, usize)> {
    let mut end = start;
    let places = lengths.iter().map(|&length| {
        let start = end.checked_next_multiple_of(ALIGNMENT)?;
        end = start.checked_add(usize::try_from(length).ok()?)?;
        Some(start..end)
    });
    Some((places.collect::<Option<_>>()?, end))
}

fn header_encoding() -> impl bincode::config::Config {
    // The limit counts decoded bytes, and an integer of one encoded byte decodes to eight.
    bincode::config::standard().with_limit::<{ 8 * MAX_HEADER_BYTES }>()
}

fn decode<Value: DeserializeOwned>(bytes: &[u8]) -> Result<(Value, usize)> {
    bincode::serde::decode_from_slice(bytes, header_encoding()).map_err(|_| damaged_header())
}

fn damaged_header() -> Error {
    Error::bad_file("the file's header is damaged")
}
