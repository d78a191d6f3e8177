//! Outside formats. Each turns text into plain data and back, and knows nothing of scoring.

#[cfg(feature = "formats")]
pub mod ace;
#[cfg(feature = "formats")]
pub mod arpa;
#[cfg(feature = "formats")]
pub mod items;
#[cfg(feature = "formats")]
pub mod jsonl;
#[cfg(feature = "formats")]
pub mod lexicon;
#[cfg(feature = "formats")]
pub(crate) mod mem;
#[cfg(feature = "formats")]
pub mod moses;
pub mod packed_string;
#[cfg(feature = "formats")]
pub mod profile;
#[cfg(feature = "formats")]
pub mod tdl;
pub mod udf;
#[cfg(feature = "formats")]
pub(crate) mod weight_list;
pub mod xle;
