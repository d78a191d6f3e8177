//! Finds the exports that make up each item.

use std::path::{Path, PathBuf};

use crate::base::files::plain_extension;
use crate::{Error, Result};

/// A file, or a subfolder of files, that is one item.
pub(super) struct ExportPath {
    pub(super) id: String,
    pub(super) path: PathBuf,
    pub(super) is_folder: bool,
}

impl ExportPath {
    fn new(path: PathBuf) -> Self {
        let is_folder = path.is_dir();
        let mut id = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if !is_folder && is_export(&path) {
            id.truncate(id.to_ascii_lowercase().rfind(".pl").unwrap_or(id.len()));
        }
        Self { id, path, is_folder }
    }

    /// The items at `path`: itself if it is a file, else its exports and subfolders.
    pub(super) fn find(path: &Path) -> Result<Vec<Self>> {
        if !path.is_dir() {
            return Ok(vec![Self::new(path.to_owned())]);
        }
        let sources = list(path)?;
        if sources.is_empty() {
            return Err(Error::argument("the folder has no .pl files").in_file(path));
        }
        Ok(sources)
    }

    /// The files of this item. A generator that failed may have left none.
    pub(super) fn files(&self) -> Result<Vec<Self>> {
        let files = if self.is_folder { list(&self.path)? } else { Self::find(&self.path)? };
        match files.iter().find(|file| file.is_folder) {
            Some(folder) => Err(Error::argument("an item's folder must hold files, not folders")
                .with_remedy("name the folder whose subfolders are the items")
                .in_file(&folder.path)),
            None => Ok(files),
        }
    }
}

fn is_export(path: &Path) -> bool {
    plain_extension(path).is_some_and(|extension| extension.eq_ignore_ascii_case("pl"))
}

fn list(folder: &Path) -> Result<Vec<ExportPath>> {
    let locate = |error: std::io::Error| Error::from(error).in_file(folder);
    let mut sources = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(locate)? {
        let source = ExportPath::new(entry.map_err(locate)?.path());
        if !source.id.starts_with('.') && (source.is_folder || is_export(&source.path)) {
            sources.push(source);
        }
    }
    sources.sort_by_cached_key(|source| (natural_key(&source.id), source.path.clone()));
    Ok(sources)
}

/// Pads numbers, so that S2 comes before S10, as it does in a file of references.
fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run.iter().map(u8::to_ascii_lowercase));
    }
    key
}
