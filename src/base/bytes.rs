//! A file's bytes, mapped or owned, aligned so that tables can be used in place.

use std::fs::File;
use std::ops::Deref;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;

use super::mapped_file::MappedFile;
use crate::{Error, Result};

pub(super) const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u8; ALIGNMENT]);

pub(crate) enum Bytes {
    Mapped(Mmap, Box<MappedFile>),
    Owned { lines: Vec<CacheLine>, len: usize },
}

impl Bytes {
    pub(crate) fn map(path: &Path) -> Result<Self> {
        super::guard::check_input(path)?;
        // Checked before opening, which would wait for the writer of a named pipe.
        if !path.metadata()?.is_file() {
            return Err(Error::bad_file("not a regular file, so it cannot be mapped"));
        }
        let file = File::open(path)?;
        // SAFETY: the mapping is read-only and every bit pattern is valid for its tables. realrank
        // replaces files by rename, which leaves mapped pages alone. Each call first checks that
        // nobody has written in place; not doing so during a call is a documented duty of the user.
        let map = unsafe { Mmap::map(&file)? };
        Ok(Self::Mapped(map, Box::new(MappedFile::new(path, file.metadata()?)?)))
    }

    #[inline]
    pub(crate) fn file(&self) -> Option<&MappedFile> {
        match self {
            Self::Mapped(_, file) => Some(file),
            Self::Owned { .. } => None,
        }
    }

    #[cfg(feature = "neural-scoring")]
    pub(crate) fn mapping(&self) -> Option<&Mmap> {
        match self {
            Self::Mapped(map, _) => Some(map),
            Self::Owned { .. } => None,
        }
    }

    /// `len` bytes, zero wherever `fill` leaves them.
    pub(crate) fn filled(len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Self> {
        let mut lines = super::memory::filled(CacheLine::zeroed(), len.div_ceil(ALIGNMENT))?;
        fill(&mut bytemuck::cast_slice_mut(&mut lines)[..len]);
        Ok(Self::Owned { lines, len })
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map, _) => map,
            Self::Owned { lines, len } => &bytemuck::cast_slice(lines)[..*len],
        }
    }
}
