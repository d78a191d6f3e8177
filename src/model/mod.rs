//! The model file: its settings, its weights, and its import and export as text.

#[cfg(feature = "formats")]
mod assemble;
#[cfg(feature = "formats")]
mod export;
mod file;
#[cfg(feature = "formats")]
mod import;
#[cfg(feature = "formats")]
mod mem;
mod settings;
#[cfg(feature = "formats")]
mod weight_list;

pub use file::Model;
#[cfg(feature = "formats")]
pub use import::{ImportOptions, Lexicon};
pub(crate) use settings::*;
