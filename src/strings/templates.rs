//! The groups of features of a string. A feature's name is its group and its symbols.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::features::{Feature, FeatureKind, Key, TemplateId, symbols_of};

pub(crate) type StringTemplates = BTreeSet<StringTemplate>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StringTemplate {
    /// One to three neighbouring words.
    WordNgrams,
    /// The same with each long word cut to its ending, which stands in for its part of speech.
    WordShapes,
    /// Where each punctuation mark stands in the sentence.
    Marks,
    /// One to three words by their classes in the lexicon, or else by their shapes.
    WordClasses,
    /// A short word with the start of the next, on which its form may depend, as in "an 8".
    Onsets,
    /// Spaces and capitals.
    Typography,
    /// Brackets and quotation marks without a partner.
    PairedMarks,
}

impl StringTemplate {
    pub(crate) const ALL: [Self; 7] = [
        Self::WordNgrams,
        Self::WordShapes,
        Self::Marks,
        Self::WordClasses,
        Self::Onsets,
        Self::Typography,
        Self::PairedMarks,
    ];
    /// The others need a lexicon, or candidates that are not well formed.
    #[cfg(feature = "train")]
    pub(crate) const USUAL: [Self; 3] = [Self::WordNgrams, Self::WordShapes, Self::Marks];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::WordNgrams => "word-ngrams",
            Self::WordShapes => "word-shapes",
            Self::Marks => "marks",
            Self::WordClasses => "word-classes",
            Self::Onsets => "onsets",
            Self::Typography => "typography",
            Self::PairedMarks => "paired-marks",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|template| template.name().eq_ignore_ascii_case(name))
    }

    pub(super) const fn id(self) -> TemplateId {
        TemplateId::in_group(self.name())
    }

    /// The feature that a user's text names, with its template, if that is one of these.
    pub(crate) fn parse_feature(name: &str) -> Option<(Self, Feature)> {
        let mut symbols: Vec<&str> = symbols_of(name).collect();
        let template = Self::named(symbols.first()?)?;
        symbols[0] = template.name();
        let name = symbols.join(" ");
        let kind = FeatureKind::Count(template.id());
        Some((template, Feature { key: Key::of_name(&name), kind, name }))
    }
}
