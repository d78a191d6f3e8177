//! Ranks the sentences that a grammar-based generator produces for one meaning.

mod error;
#[cfg(feature = "train")]
pub mod eval;
mod features;
mod ffi;
#[cfg(feature = "formats")]
pub mod files;
pub mod formats;
#[cfg(feature = "formats")]
pub mod item;
pub mod limits;
pub mod lm;
mod rank;
mod store;
pub mod structure;
#[cfg(feature = "train")]
pub mod train;

pub use error::{Error, ErrorKind, Result};
pub use features::Templates;
pub use features::derivation::{DerivationTemplates, ExtraTemplate};
pub use features::lfg::{LfgClass, LfgGrammar, LfgGroup, LfgTemplates};
pub use lm::LanguageModel;
pub use rank::{Contribution, Explanation, Model, Ranker, RankerBuilder, Ranking};
#[cfg(feature = "formats")]
pub use rank::{ImportOptions, Lexicon};
pub use store::FileKind;
pub use structure::{Candidate, NamedValue, Structure};
