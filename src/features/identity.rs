//! What a feature is, apart from its name.

use super::key::Key;

/// A feature as training and the writer of a model file know it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feature {
    pub(crate) key: Key,
    pub(crate) kind: FeatureKind,
    /// For people, and for models written as text.
    pub(crate) name: String,
}

/// Where a feature comes from. Language models are numbered from 0, in the model's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FeatureKind {
    /// A count of something in the structure. All the others are numeric features.
    Count(TemplateId),
    LnProb(usize),
    UnknownWords(usize),
    WordCount,
    NeuralLnProb,
    Consensus,
    /// In training, what is added to the weight that the base score starts with.
    Base,
    /// A number that the caller gave with the candidate.
    Caller,
}

#[cfg(feature = "formats")]
impl FeatureKind {
    pub(crate) fn is_count(self) -> bool {
        matches!(self, Self::Count(_))
    }
}

/// A template, as far as it takes to tell whether a narrower set of templates still has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TemplateId {
    /// What `--with` and `--without` switch it by.
    pub(crate) group: &'static str,
    /// How many ancestors its features name.
    pub(crate) ancestors: u16,
    /// Its place among the sizes that its group comes in, such as the n of an n-gram.
    pub(crate) size: u8,
}

impl TemplateId {
    /// Any template of a group that comes in one size.
    pub(crate) const fn in_group(group: &'static str) -> Self {
        Self { group, ancestors: 0, size: 0 }
    }
}
