//! What a Redwoods feature's name shows: its rules, and which generators apply it.

use super::Template;
use crate::Result;
use crate::features::symbols_of;

pub(crate) struct RedwoodsName<'a> {
    pub(crate) template: Template,
    /// Everything after the type and its parameters.
    pub(crate) symbols: Vec<&'a str>,
}

impl<'a> RedwoodsName<'a> {
    pub(crate) fn parse(name: &'a str) -> Result<Self> {
        Ok(Self { template: Template::of(name)?, symbols: symbols_of(name).skip(1).collect() })
    }

    pub(crate) fn has_form(&self) -> bool {
        self.symbols.iter().any(|symbol| symbol.starts_with('"'))
    }

    /// The symbols that must be rules: the ancestors, and a mother that is not over a word.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &'a str> {
        let mothers = usize::from(!self.has_form());
        let count = self.template.level().map_or(0, |level| level.saturating_add(mothers));
        self.symbols.iter().copied().take(count).filter(|&symbol| symbol != "^")
    }

    /// Whether the LKB looks this feature up while it unpacks.
    pub(crate) fn is_applied_by_lkb(&self) -> bool {
        self.template == Template::LocalTree { level: 0 }
    }

    /// Whether ACE looks this feature up while it generates: no words, at most two daughters, and
    /// at most three ancestors besides `^`.
    pub(crate) fn is_applied_by_ace(&self) -> bool {
        let Template::LocalTree { level } = self.template else { return false };
        let ancestors_fit = level <= 3 || (level == 4 && self.symbols.first() == Some(&"^"));
        ancestors_fit && !self.has_form() && self.symbols.len() <= level + 3
    }
}

impl Template {
    fn level(self) -> Option<usize> {
        match self {
            Self::LocalTree { level }
            | Self::ActiveEdge { level }
            | Self::Skew { level }
            | Self::LengthBins { level } => Some(level),
            Self::WordNgram { .. } | Self::Ngram { .. } => None,
        }
    }
}
