//! Turns one item into an event. Items are independent, so threads may share an observer.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::FeatureSet;
use super::columns::Columns;
use super::event::Event;
use super::feature_set::Family;
use crate::base::error::excerpt;
use crate::base::hash_text;
use crate::base::limits::MAX_TRAINED_SYMBOL_BYTES;
use crate::data::Item;
use crate::eval::bleu_counts;
use crate::features::{Extraction, Extractor, Key, Measure, MeasureScratch, Measurer, Named};
use crate::model::Settings;
use crate::{Candidate, Error, LanguageModel, Lexicon, Model, Result, Structure};

/// What training makes as large as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Objective {
    /// The summed probability of each item's gold candidates
    Likelihood,
    /// The expected sentence BLEU against each item's references
    Bleu,
}

/// Everything that decides what is seen of an item.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The widest set of features that will be fitted.
    pub features: FeatureSet,
    /// Types for derivations that have no `entry@type`.
    pub lexicon: Lexicon,
    /// Language models, with the names that the model will remember them by.
    pub lms: Vec<(String, LanguageModel)>,
    /// Whether every string is already split into tokens by white space.
    pub tokenized: bool,
    /// Whether the candidates' base scores count.
    pub uses_base: bool,
    /// By default, BLEU for translation lists and likelihood for all else.
    pub objective: Option<Objective>,
    /// Whether validation is to report BLEU whatever the objective.
    pub reports_bleu: bool,
}

/// A [`Setup`], ready to run.
pub struct Observer {
    pub(super) setup: Setup,
    lms: Vec<LanguageModel>,
    /// A model without weights, so that types are looked up just as they will be in ranking.
    lexicon: Model,
    derivations: Extractor,
    lfg: Extractor,
}

/// An item's event, with features still numbered within the item.
pub struct Observed {
    /// The item without its structures.
    pub(super) item: Item,
    pub(super) event: Event,
    pub(super) family: Family,
    pub(super) features: LocalFeatures,
    pub(super) has_lexical_types: bool,
    pub(super) unknown_entries: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct LocalFeatures {
    /// Each feature's key, and its name in `names`.
    pub(super) list: Vec<(u64, Range<usize>)>,
    pub(super) names: String,
    number_of: FxHashMap<u64, u32>,
}

impl LocalFeatures {
    #[inline]
    fn number(&mut self, key: u64, columns: &mut Columns, spell: impl FnOnce(&mut String)) -> u32 {
        *self.number_of.entry(key).or_insert_with(|| {
            let start = self.names.len();
            spell(&mut self.names);
            self.list.push((key, start..self.names.len()));
            columns.new_feature()
        })
    }
}

impl Observer {
    /// Fails if the templates are beyond the limits.
    pub fn new(mut setup: Setup) -> Result<Self> {
        if !setup.features.uses_lms() {
            setup.lms.clear();
        }
        Ok(Self {
            lms: setup.lms.iter().map(|(_, lm)| lm.clone()).collect(),
            lexicon: Model::assemble(Settings::default(), &[], &setup.lexicon)?,
            derivations: Extractor::new(&setup.features.templates(Family::Derivation))?,
            lfg: Extractor::new(&setup.features.templates(Family::Lfg))?,
            setup,
        })
    }

    /// Extracts an item's features.
    pub fn observe(&self, mut item: Item) -> Result<Observed> {
        let mut observed = self.observe_candidates(&item).map_err(|error| item.locate(error))?;
        for candidate in &mut item.candidates {
            candidate.structure = None;
        }
        observed.item = item;
        Ok(observed)
    }

    fn observe_candidates(&self, item: &Item) -> Result<Observed> {
        let candidates = item.borrowed();
        Candidate::check_list(&candidates)?;
        let (family, extractor) = match candidates.iter().find_map(|candidate| candidate.structure)
        {
            Some(Structure::Xle(_)) => (Family::Lfg, &self.lfg),
            Some(_) => (Family::Derivation, &self.derivations),
            None => (Family::NoStructure, &Extractor::NoStructure),
        };
        let mut observed = Observed {
            item: Item::default(),
            event: self.labels(item)?,
            family,
            features: LocalFeatures::default(),
            has_lexical_types: false,
            unknown_entries: BTreeSet::new(),
        };
        let mut columns = Columns::default();
        let measures = self.measures(item, &candidates, &mut observed, &mut columns)?;
        let mut measures = measures.into_iter().peekable();
        let type_of = |entry| self.lexicon.type_of(entry);
        extractor.extract(
            &candidates,
            &type_of,
            &mut Extraction::<Named>::default(),
            |run, found| {
                observed.note_entries(found);
                let tally = &found.tally;
                check_symbol(tally.names.longest_symbol())?;
                let mut number = |feature: (Key, usize)| {
                    observed
                        .features
                        .number(feature.0.0, &mut columns, |out| tally.names.spell(feature, out))
                };
                let counts: Vec<(u32, i32)> = tally
                    .counts()
                    .iter()
                    .map(|&(feature, value)| (number(feature), value))
                    .collect();
                for (place, index) in run.enumerate() {
                    for stretch in tally.stretches(place) {
                        counts[stretch]
                            .iter()
                            .for_each(|&(feature, value)| columns.add(feature, value.into()));
                    }
                    while let Some((_, feature, value)) =
                        measures.next_if(|&(owner, ..)| owner == index)
                    {
                        columns.add(feature, value);
                    }
                    columns.end_candidate();
                }
                Ok(())
            },
        )?;
        observed.event.patterns = columns.finish();
        Ok(observed)
    }

    /// Each candidate's index with a measure's number and value, in the candidates' order.
    fn measures(
        &self,
        item: &Item,
        candidates: &[Candidate<'_>],
        observed: &mut Observed,
        columns: &mut Columns,
    ) -> Result<Vec<(usize, u32, f64)>> {
        let counts_words = self.setup.features.counts_words(observed.family, !self.lms.is_empty());
        let measurer = Measurer::new(
            &self.lms,
            self.lms.len(),
            counts_words,
            self.setup.tokenized || item.tokenized,
        );
        let mut measures = Vec::new();
        measurer.measure(
            candidates,
            &mut MeasureScratch::default(),
            |index, measure: Measure<'_>, value| {
                let spell =
                    |out: &mut String| out.push_str(&measure.name(observed.family == Family::Lfg));
                measures.push((
                    index,
                    observed.features.number(measure.key(), columns, spell),
                    value,
                ));
            },
        )?;
        measures.sort_by_key(|&(index, ..)| index);
        Ok(measures)
    }

    /// An event with everything but its features.
    fn labels(&self, item: &Item) -> Result<Event> {
        let by_bleu =
            self.setup.objective.map_or(item.is_nbest, |objective| objective == Objective::Bleu);
        if by_bleu && item.references.is_empty() {
            return Err(Error::argument(
                "training for BLEU needs references; give them with --references",
            ));
        }
        let bleu = if by_bleu || self.setup.reports_bleu { bleu_counts(item) } else { Vec::new() };
        let base_of = |base: Option<f64>| base.filter(|_| self.setup.uses_base).unwrap_or(0.0);
        Ok(Event {
            group: item.group.as_ref().map(|group| hash_text(group.as_bytes())),
            patterns: Default::default(),
            base: item.candidates.iter().map(|candidate| base_of(candidate.base)).collect(),
            gold: item.candidates.iter().map(|candidate| candidate.gold).collect(),
            gains: by_bleu.then(|| bleu.iter().map(|counts| counts.sentence_bleu()).collect()),
            bleu,
        })
    }
}

/// A model spells out every feature's name, so a long symbol would be copied without end.
fn check_symbol(symbol: &str) -> Result<()> {
    if symbol.len() <= MAX_TRAINED_SYMBOL_BYTES {
        return Ok(());
    }
    Err(Error::limit(format!(
        "{} is longer than the limit of {MAX_TRAINED_SYMBOL_BYTES} bytes for a name or word in training",
        excerpt(symbol)
    )))
}

impl Observed {
    fn note_entries(&mut self, found: &Extraction<Named>) {
        for word in found.forest().words() {
            self.has_lexical_types |= word.is_typed;
            if !word.is_typed {
                self.unknown_entries.insert(found.forest().text(word.entry).to_owned());
            }
        }
    }
}
