//! The model file with its settings, its import and export, and the loop that finds its features.

#[cfg(feature = "formats")]
mod assemble;
#[cfg(feature = "formats")]
mod export;
mod extraction;
mod file;
#[cfg(feature = "formats")]
mod import;
#[cfg(feature = "formats")]
mod mem;
mod open;
mod settings;
#[cfg(feature = "formats")]
mod stored_lexicon;
mod version1;
#[cfg(feature = "formats")]
mod weight_list;

pub(crate) use extraction::{
    Chunk, EMPTY_STRING_PENALTY, Extractor, RULED_OUT_PENALTY, WordCount, Workspace,
};
pub use file::Model;
#[cfg(feature = "formats")]
pub use import::ImportOptions;
#[cfg(feature = "train")]
pub(crate) use settings::NeuralIdentity;
pub(crate) use settings::{BaseScore, CascadeSettings, Settings, TrainedLm};
#[cfg(feature = "formats")]
pub use stored_lexicon::Lexicon;
#[cfg(feature = "train")]
pub(crate) use stored_lexicon::StoredLexicon;
