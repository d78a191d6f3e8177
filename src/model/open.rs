//! Opens a model from any file that this build can read.

use std::path::{Path, PathBuf};

use super::file::Model;
use crate::{Error, FileKind, Result};

impl Model {
    /// Opens a model file, or imports a model's text with the lexical types in `lexicons`.
    /// `encoding` is that of those texts.
    #[doc(hidden)]
    pub fn open_any(path: &Path, lexicons: &[PathBuf], encoding: Option<&str>) -> Result<Self> {
        if FileKind::of(path).is_none() {
            return Self::open_text(path, lexicons, encoding);
        }
        if !lexicons.is_empty() {
            return Err(Error::argument("a model file carries its own lexicon")
                .with_option_remedy("{lexicon} is for a .mem file or a list of weights")
                .in_file(path));
        }
        Self::open(path)
    }

    #[cfg(feature = "formats")]
    fn open_text(path: &Path, lexicons: &[PathBuf], encoding: Option<&str>) -> Result<Self> {
        let encoding = encoding.map(str::parse).transpose()?.unwrap_or_default();
        let lexicon = crate::tree::lexicon::read(lexicons, encoding)?;
        let options = super::import::ImportOptions { lexicon, encoding, ..Default::default() };
        let (model, _nothing_left_out) = Self::import(path, &options)?;
        Ok(model)
    }

    /// Fails, and says how to convert the file.
    #[cfg(not(feature = "formats"))]
    fn open_text(path: &Path, _lexicons: &[PathBuf], _encoding: Option<&str>) -> Result<Self> {
        Self::open(path)
    }
}
