//! Language models: scoring, conversion from and to ARPA, and estimation from text.
//!
//! ```
//! # #[cfg(feature = "formats")] {
//! use realrank::{files::Lines, lm::LanguageModel};
//!
//! let arpa = "\\data\\\nngram 1=3\n\\1-grams:\n-2 <unk>\n-0.5 </s>\n-1 hello\n\\end\\\n";
//! let lines = Lines::new(Box::new(arpa.as_bytes()), "example".as_ref());
//! let (lm, _warnings) = LanguageModel::from_arpa(lines, false)?;
//! let score = lm.score("Hello world");
//! assert_eq!((score.log10_prob, score.words, score.unknown_words), (-3.5, 2, 1));
//! # }
//! # Ok::<(), realrank::Error>(())
//! ```

#[cfg(feature = "formats")]
mod arpa;
#[cfg(feature = "formats")]
mod compile;
#[cfg(feature = "train")]
mod estimate;
#[cfg(feature = "formats")]
mod export;
#[cfg(feature = "formats")]
mod import;
mod layout;
mod model;
#[cfg(feature = "train")]
mod recognition;
mod respellings;
mod scorer;
mod scoring;
mod table;
mod vocabulary;

#[cfg(feature = "neural-scoring")]
#[doc(inline)]
pub use crate::neural;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use estimate::{ESTIMATE_OPTIONS, EstimateOptions, Estimator, Smoothing};
pub use model::LanguageModel;
pub(crate) use scorer::Conventions;
pub use scoring::SentenceScore;
