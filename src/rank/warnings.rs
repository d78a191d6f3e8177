//! What may be wrong with a ranking without being an error, gathered so that each is said once.

use std::collections::BTreeSet;

use super::choice::Choice;
use super::forest::MAX_RESCORED;
use super::ranker::Ranker;
use super::ranking::{CoverageTotals, Ranking, Words};
use crate::base::error::excerpt;
use crate::features::KnownFeatures;
use crate::{Warning, WarningKind};

/// A model with fewer features, such as one written by hand, may rightly know nothing of an input.
const FEATURES_OF_A_GRAMMAR: usize = 50;
/// A log remembers this many names of each kind, which bounds its memory.
const MAX_NAMES: usize = 100_000;
const NAMES_IN_A_MESSAGE: usize = 10;
/// Even a small language model knows four words in five of its own language.
const USUAL_UNKNOWN_WORDS: f64 = 0.2;
/// A model of a whole grammar knows more than this share of its structures' features.
const FEW_KNOWN_FEATURES: f64 = 0.02;

/// Follows one ranker's rankings. Some mismatches show only over several lists.
#[derive(Clone, Debug, Default)]
pub struct WarningLog {
    is_grammar_sized: bool,
    is_starter: bool,
    unknown_features: BTreeSet<String>,
    unknown_entries: BTreeSet<String>,
    totals: CoverageTotals,
    /// The warnings about `totals` that were given, each with the number of its language model or 0.
    given: Vec<(WarningKind, usize)>,
}

impl WarningLog {
    /// An empty log for the rankings of `ranker`.
    pub fn new(ranker: &Ranker) -> Self {
        let features = ranker.model().map_or(0, |model| model.feature_count());
        let is_grammar_sized = features >= FEATURES_OF_A_GRAMMAR;
        let is_starter = matches!(ranker.shared.choice, Choice::Starter { .. });
        Self { is_grammar_sized, is_starter, ..Self::default() }
    }

    /// Takes account of a ranking, and returns the warnings that are new with it.
    pub fn add(&mut self, ranking: &Ranking) -> Vec<Warning> {
        self.add_totals(&ranking.coverage);
        let features = add_names(&mut self.unknown_features, &ranking.unknown_features);
        let entries = add_names(&mut self.unknown_entries, &ranking.unknown_entries);
        let mut warnings = about_names(&features, &entries);
        for (kind, lm) in self.doubts().collect::<Vec<_>>() {
            if !self.given.contains(&(kind, lm)) {
                self.given.push((kind, lm));
                warnings.push(self.about_totals(kind, lm));
            }
        }
        warnings
    }

    /// The warnings that hold for all the rankings together.
    pub fn summary(&self) -> Vec<Warning> {
        let features: Vec<&String> = self.unknown_features.iter().collect();
        let mut warnings = about_names(&features, &Vec::from_iter(&self.unknown_entries));
        warnings.extend(self.doubts().map(|(kind, lm)| self.about_totals(kind, lm)));
        warnings
    }

    /// Whether a model of a whole grammar has not known one feature of many.
    #[cfg(feature = "train")]
    pub(super) fn knew_nothing(&self) -> bool {
        let KnownFeatures { known, all } = self.totals.features;
        self.is_grammar_sized && known == 0 && all >= FEATURES_OF_A_GRAMMAR
    }

    fn add_totals(&mut self, more: &CoverageTotals) {
        self.totals.features += more.features;
        self.totals.knows_a_rule = self.totals.knows_a_rule.max(more.knows_a_rule);
        self.totals.empty_strings += more.empty_strings;
        self.totals.is_foreign |= more.is_foreign;
        self.totals.is_cut_short |= more.is_cut_short;
        self.totals.words.resize(more.words.len().max(self.totals.words.len()), Words::default());
        for (sum, words) in self.totals.words.iter_mut().zip(&more.words) {
            sum.all += words.all;
            sum.unknown += words.unknown;
        }
    }

    /// What the lists so far give cause to warn of, each with the number of its language model or 0.
    fn doubts(&self) -> impl Iterator<Item = (WarningKind, usize)> {
        let KnownFeatures { known, all } = self.totals.features;
        let knows_few = (known as f64) < FEW_KNOWN_FEATURES * all as f64;
        let is_foreign = match self.is_grammar_sized {
            true => knows_few || self.totals.knows_a_rule == Some(false),
            false => known == 0 && all > 0,
        };
        let structures = is_foreign.then_some((WarningKind::UnknownStructures, 0));
        let strings = (self.totals.empty_strings > 0).then_some((WarningKind::EmptyStrings, 0));
        let is_doubtful = |&lm: &usize| {
            (lm == 0 && self.totals.is_foreign)
                || self.totals.words.get(lm).is_some_and(has_many_unknown)
        };
        let lms = (0..self.totals.words.len().max(1)).filter(is_doubtful);
        let forests = self.totals.is_cut_short.then_some((WarningKind::PartOfForest, 0));
        [structures, strings, forests]
            .into_iter()
            .flatten()
            .chain(lms.map(|lm| (WarningKind::UnknownWords, lm)))
    }

    fn about_totals(&self, kind: WarningKind, lm: usize) -> Warning {
        let CoverageTotals { features, words, empty_strings, knows_a_rule, .. } = &self.totals;
        let message = match kind {
            WarningKind::UnknownWords if self.is_starter && lm == 0 => {
                "the starter knows only English, and leaves a list in another language in its order; \
                 build a language model for yours with `realrank lm build`, or train a model with \
                 `realrank train`"
                    .to_owned()
            }
            WarningKind::UnknownStructures if self.is_starter => {
                "the starter does not know the grammar of these derivations, and ranked them by \
                 their strings; `realrank train` makes a model for it"
                    .to_owned()
            }
            WarningKind::UnknownWords => {
                let percent = words[lm].unknown_percent();
                let which = match words.len() {
                    1 => "the language model".to_owned(),
                    _ => format!("language model {}", lm + 1),
                };
                format!(
                    "{percent:.0}% of the words are unknown to {which}; is it for another language?"
                )
            }
            WarningKind::PartOfForest => format!(
                "a forest has more than {MAX_RESCORED} strings for the encoder, which saw \
                 only those that the first stage ranks best"
            ),
            WarningKind::EmptyStrings => {
                format!("candidates with an empty string, which were ranked last: {empty_strings}")
            }
            _ => {
                let percent = 100.0 * features.known as f64 / features.all.max(1) as f64;
                let rules =
                    if *knows_a_rule == Some(false) { " and none of their rules" } else { "" };
                format!(
                    "the model knows {percent:.0}% of the structures' features{rules}; is it for \
                     another grammar?"
                )
            }
        };
        Warning::new(kind, message)
    }
}

/// Whether the share of unknown words is two standard errors above the usual one.
fn has_many_unknown(words: &Words) -> bool {
    let expected = USUAL_UNKNOWN_WORDS * words.all;
    words.unknown > expected + 2.0 * (expected * (1.0 - USUAL_UNKNOWN_WORDS)).sqrt()
}

/// Adds `names` to `known`, and returns those that are new.
fn add_names<'a>(known: &mut BTreeSet<String>, names: &'a [String]) -> Vec<&'a String> {
    let is_new = |name: &&String| {
        known.len() < MAX_NAMES && !known.contains(*name) && known.insert((*name).clone())
    };
    names.iter().filter(is_new).collect()
}

fn about_names(features: &[&String], entries: &[&String]) -> Vec<Warning> {
    let kinds = [
        (
            WarningKind::UnknownFeatures,
            "features that the model does not know, and that counted for nothing",
            features,
        ),
        (
            WarningKind::UnknownEntries,
            "lexical entries that the lexicon lacks, and that stood for themselves",
            entries,
        ),
    ];
    let mut warnings = Vec::new();
    for (kind, what, names) in kinds.into_iter().filter(|(_, _, names)| !names.is_empty()) {
        let shown: Vec<_> =
            names.iter().take(NAMES_IN_A_MESSAGE).map(|name| excerpt(name)).collect();
        let more = if names.len() > shown.len() { ", …" } else { "" };
        let message = format!("{what}: {} ({}{more})", names.len(), shown.join(", "));
        warnings.push(Warning::new(kind, message));
    }
    warnings
}
