//! Features of the string alone, which any model may have beside those of a structure.

mod pairs;
mod skeleton;
mod splitter;
mod templates;
mod typography;
mod vocabulary;
mod walker;

pub(crate) use pairs::Unpaired;
pub(crate) use skeleton::Skeletons;
pub(crate) use splitter::WordSplitter;
pub(crate) use templates::{StringTemplate, StringTemplates};
#[cfg(feature = "formats")]
pub(crate) use vocabulary::word_hash;
pub(crate) use walker::{LONGEST_NGRAM, StringWalker};
