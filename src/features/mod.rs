//! Feature keys, the templates that find features in a structure, and the measures of a string.

mod extraction;
mod key;
mod measures;
mod naming;
mod sink;
mod string_scorer;
mod tally;

pub use extraction::Templates;
pub(crate) use extraction::{Extraction, Extractor};
pub(crate) use key::{Key, Symbol, quote, symbols_of};
pub(crate) use measures::{Measure, MeasureScratch, Measurer};
pub(crate) use naming::{Named, Naming, Unnamed};
pub(crate) use sink::Sink;
pub(crate) use string_scorer::{StringScore, StringScorer};
pub(crate) use tally::{Sums, Tally};
