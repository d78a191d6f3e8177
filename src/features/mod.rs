//! Feature keys, the templates that find features in a structure, and the measures of a string.

pub(crate) mod derivation;
mod extraction;
mod key;
pub(crate) mod lfg;
mod measures;
mod naming;
mod sink;
mod tally;

pub use extraction::Templates;
pub(crate) use extraction::{Extraction, Extractor};
pub(crate) use key::{Key, Symbol, quote, symbols_of};
pub(crate) use measures::{Measure, MeasureScratch, Measurer};
pub(crate) use naming::{Named, Naming, Unnamed};
pub(crate) use sink::Sink;
pub(crate) use tally::{Sums, Tally};
