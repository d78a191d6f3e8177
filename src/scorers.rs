//! The scorers of strings, each opened from its path. What a build can open is decided here.

use std::num::NonZero;
use std::path::Path;

use crate::features::Neural;
use crate::lm::LanguageModel;
use crate::{Result, Warning};

/// Opens an n-gram model, and says what in an ARPA file was mended.
#[cfg(feature = "formats")]
pub(crate) fn open_ngram(path: &Path, tokenized: bool) -> Result<(LanguageModel, Vec<Warning>)> {
    let (lm, notes) = LanguageModel::open_any(path, tokenized)?;
    let warning =
        |note| Warning::new(crate::WarningKind::MendedFile, format!("{}: {note}", path.display()));
    Ok((lm, notes.iter().map(warning).collect()))
}

#[cfg(not(feature = "formats"))]
pub(crate) fn open_ngram(path: &Path, _tokenized: bool) -> Result<(LanguageModel, Vec<Warning>)> {
    Ok((LanguageModel::open(path)?, Vec::new()))
}

/// Opens a model that rescores the best strings.
#[cfg(feature = "neural-scoring")]
pub(crate) fn open_neural(folder: &Path, threads: Option<NonZero<usize>>) -> Result<Neural> {
    Ok(crate::neural::NeuralModel::start(folder, threads)?.0)
}

#[cfg(not(feature = "neural-scoring"))]
pub(crate) fn open_neural(_folder: &Path, _threads: Option<NonZero<usize>>) -> Result<Neural> {
    Err(crate::Error::argument("this library has no neural model")
        .with_remedy("build it with the Cargo feature `neural-scoring`"))
}
