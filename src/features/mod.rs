//! Features: their identity, the sink that receives them, and the interfaces that give them.

mod encoder;
mod identity;
mod key;
mod names;
mod numeric;
mod rescorer;
mod sink;
mod string_scorer;
mod structure;
mod tally;

#[cfg(any(feature = "neural-scoring", feature = "train"))]
pub(crate) use encoder::{Encoder, States};
pub(crate) use encoder::{Neural, Probe};
pub(crate) use identity::{Feature, FeatureKind, TemplateId};
pub(crate) use key::{Key, quote, symbols_of, unescaped};
pub(crate) use numeric::{NumericFeature, NumericNames};
#[cfg(feature = "neural-scoring")]
pub(crate) use rescorer::Hypothesis;
pub(crate) use rescorer::{PrefixScorer, RescoreRequest, Rescored, Rescorer};
pub(crate) use sink::{END, START, Sink, Suffix};
pub(crate) use string_scorer::{StringScore, StringScorer};
pub(crate) use structure::{AnyWalker, LexicalTypes, TemplateSet, Walker};
pub(crate) use tally::{AnyTally, KnownFeatures, Sums, Tally};
