//! Ranks the sentences that a grammar-based generator produces for one meaning.
//!
//! Open a [`Model`], [`LanguageModel`]s or both, make a [`Ranker`] of them, and give it each input's
//! [`Candidate`]s together. The files come from the `realrank` command, and are mapped, not loaded.
//!
//! ```
//! use realrank::{Candidate, LanguageModel, Model, Ranker};
//!
//! # std::env::set_current_dir("tests/c_abi/v1")?;
//! let ranker = Ranker::builder()
//!     .model(Model::open("v1.model")?)
//!     .lm(LanguageModel::open("v1.lm")?)
//!     .build()?;
//! let candidates = [
//!     Candidate::with_derivation(
//!         "Bark dogs.",
//!         r#"(4 s 0 0 2 (2 bark_v1 0 0 1 ("Bark")) (1 dog_n1 0 1 2 ("dogs.")))"#,
//!     ),
//!     Candidate::with_derivation(
//!         "Dogs bark.",
//!         r#"(3 s 0 0 2 (1 dog_n1 0 0 1 ("Dogs")) (2 bark_v1 0 1 2 ("bark.")))"#,
//!     ),
//! ];
//! let ranking = ranker.rank(&candidates)?;
//! assert_eq!(ranking.order, [1, 0]);
//!
//! let both = ranker.explain(&candidates, &ranking.order)?;
//! for feature in both[0].differences(&both[1]).features {
//!     println!("{:+.3} {}", feature.contribution, feature.name);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Ranker::best`] ranks a packed [`Forest`] without unpacking it, and [`Ranker::search`] offers its
//! trees one at a time. [`Ranker::rank_many`] takes many inputs at once. [`Ranker::with_deadline`]
//! and [`Ranker::with_cancellation`] bound any of these.
//!
//! Ranking needs no Cargo feature. Whatever these pages do not show serves the command alone, and
//! may change.
//!
//! | Feature | Adds |
//! |---|---|
//! | `formats` | models as text and ARPA files, as in [`Model::import`] |
//! | `neural-scoring` | [`lm::neural`], and rescoring with it |
//! | `neural` | that, and downloading by name for the command and the C ABI |
//! | `starter` | the built-in English models of [`RankerBuilder::starter`] |
//! | `train` | `formats`, and training and evaluation for the command and the C ABI |
//! | `cli` (default) | the `realrank` command, with all of these |

mod base;
mod consensus;
#[doc(hidden)]
pub mod data;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod eval;
mod features;
mod ffi;
#[cfg(feature = "formats")]
#[doc(hidden)]
pub mod formats;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod generation;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod job;
mod kinds;
#[doc(hidden)]
pub mod lfg;
pub mod lm;
mod model;
#[cfg(feature = "neural-scoring")]
#[doc(hidden)]
pub mod neural;
#[doc(hidden)]
pub mod rank;
mod scorers;
mod search;
mod strings;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;
#[doc(hidden)]
pub mod tree;
mod words;

#[doc(hidden)]
pub use base::Stop;
pub use base::cancellation::Cancellation;
pub use base::error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use base::options;
pub use base::warning::{Warning, WarningKind};
pub use base::{FileKind, limits};
#[cfg(feature = "formats")]
#[doc(hidden)]
pub use base::{files, message::printable};
pub use data::{Alternative, Forest, ForestTree, ForestWord, Subtree};
pub use data::{Candidate, NamedValue, Structure, StructureKind};
pub use kinds::Templates;
pub use lfg::templates::{LfgClass, LfgGrammar, LfgGroup, LfgTemplates};
pub use lm::LanguageModel;
pub use model::Model;
#[cfg(feature = "formats")]
pub use model::{ImportOptions, Lexicon};
pub use rank::{Contribution, Exactness, Explanation, Input, Ranker, RankerBuilder, Ranking};
pub use rank::{ScoredTree, Search, Wanted, WarningLog};
pub use tree::templates::{DerivationTemplates, ExtraTemplate};
