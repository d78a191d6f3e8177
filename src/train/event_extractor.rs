//! Turns one item into an event. Items are independent, so threads may share the extractor.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Columns;
use super::event::Event;
use super::feature_set::{FeatureSet, ItemKind};
use super::options::{Objective, TrainingOptions};
use crate::base::error::excerpt;
use crate::base::limits::MAX_TRAINED_SYMBOL_BYTES;
use crate::base::{Pool, hash_text, mix};
use crate::consensus::expected_chrf;
use crate::data::{Item, ItemCandidate, rules_out, sentence_key};
use crate::eval::{Counts, GivenLm, Measure, bleu_counts, chrf_counts};
use crate::features::{AnyWalker, Feature, FeatureKind, Key, NumericFeature};
use crate::model::{
    Chunk, EMPTY_STRING_PENALTY, Extractor, Lexicon, StoredLexicon, TrainedLm, WordCount, Workspace,
};
use crate::tree::lexicon;
use crate::{Candidate, Error, LanguageModel, Result, Warning};

/// Training squares its numbers, and sums the squares.
const MAX_MAGNITUDE: f64 = 1e100;

/// Everything that decides what is seen of an item.
pub(super) struct EventExtractor {
    /// The widest set of features that will be fitted.
    pub(super) features: FeatureSet,
    pub(super) lexicon: Lexicon,
    pub(super) lms: Vec<TrainedLm>,
    /// Those same language models, for a ranker.
    pub(super) open_lms: Vec<LanguageModel>,
    pub(super) options: TrainingOptions,
    by_kind: Vec<KindExtractor>,
}

struct KindExtractor {
    kind: ItemKind,
    extractor: Extractor,
    lexicon: StoredLexicon,
    workspaces: Pool<Workspace<true>>,
}

/// An item's event, with features still numbered within the item.
pub(super) struct ItemEvent {
    /// The item without its structures.
    pub(super) item: Item,
    pub(super) event: Event,
    pub(super) kind: ItemKind,
    pub(super) features: ItemFeatures,
    pub(super) grammar: Grammar,
}

/// What the structures show of the grammar.
#[derive(Default)]
pub(super) struct Grammar {
    /// The hashes of the rules' names.
    pub(super) rules: FxHashSet<u64>,
    pub(super) has_lexical_types: bool,
    pub(super) untyped_entries: BTreeSet<String>,
}

/// The features of one item, numbered from 0. Their names share one string.
#[derive(Default)]
pub(super) struct ItemFeatures {
    list: Vec<(Key, FeatureKind, Range<usize>)>,
    names: String,
    number_of: FxHashMap<Key, u32>,
}

impl ItemFeatures {
    pub(super) fn key(&self, number: u32) -> Key {
        let (key, ..) = self.list[number as usize];
        key
    }

    pub(super) fn feature(&self, number: u32) -> Feature {
        let (key, kind, name) = self.list[number as usize].clone();
        Feature { key, kind, name: self.names[name].to_owned() }
    }

    /// The feature's number. If it is new, `describe` appends its name and returns its kind.
    #[inline]
    fn number(
        &mut self,
        key: Key,
        columns: &mut Columns,
        describe: impl FnOnce(&mut String) -> FeatureKind,
    ) -> u32 {
        *self.number_of.entry(key).or_insert_with(|| {
            let start = self.names.len();
            let kind = describe(&mut self.names);
            self.list.push((key, kind, start..self.names.len()));
            columns.new_feature()
        })
    }
}

impl EventExtractor {
    /// Reads the lexicons and opens the language models. Also returns what was mended in those.
    pub(super) fn new(options: TrainingOptions) -> Result<(Self, Vec<Warning>)> {
        let features = FeatureSet::new(&options.features)?;
        let lexicon = lexicon::read(&options.lexicons, options.encoding)?;
        let (mut lms, mut scorers, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let mut open_lms = Vec::new();
        for given in &options.lms {
            let (lm, name) = given.open(options.tokenized, &mut warnings)?;
            if features.lm {
                lm.check_unchanged()?;
                let trained = TrainedLm::new(&name, &lm);
                scorers.push(lm.scorer(&trained.conventions));
                lms.push(trained);
                open_lms.push(lm);
            }
        }
        let mut by_kind = Vec::new();
        for kind in ItemKind::all() {
            let templates = features.templates(kind.structure);
            if let Some(set) = templates.set() {
                set.walker()?;
            }
            let lexicon =
                StoredLexicon::new(&lexicon, templates.set(), &features.string_templates(kind))?;
            let word_count =
                WordCount::new(features.counts_words(kind.structure, !lms.is_empty()), lms.len());
            let uses_base = !options.ignores_base;
            let (string_templates, lms) = (features.string_templates(kind), scorers.clone());
            let extractor = Extractor { templates, string_templates, lms, word_count, uses_base };
            by_kind.push(KindExtractor { kind, extractor, lexicon, workspaces: Pool::new() });
        }
        Ok((Self { features, lexicon, lms, open_lms, options, by_kind }, warnings))
    }

    pub(super) fn given_lms(&self) -> Vec<GivenLm> {
        let given = |(trained, lm): (&TrainedLm, &LanguageModel)| GivenLm {
            name: format!("the language model {}", trained.name),
            scorer: lm.scorer(&trained.conventions),
            tokenized: self.options.tokenized,
        };
        self.lms.iter().zip(&self.open_lms).map(given).collect()
    }

    pub(super) fn extract(&self, mut item: Item) -> Result<ItemEvent> {
        self.options.fit.stop.check()?;
        // They come last whatever the weights are, and would only distort the features' scales.
        let is_possible = |candidate: &ItemCandidate| !candidate.borrowed().is_ruled_out();
        if item.candidates.iter().any(is_possible) {
            item.candidates.retain(is_possible);
        }
        let mut found = self.extract_features(&item).map_err(|error| item.locate(error))?;
        for candidate in &mut item.candidates {
            (candidate.structure, candidate.mrs) = (None, None);
        }
        found.item = item;
        Ok(found)
    }

    fn extract_features(&self, item: &Item) -> Result<ItemEvent> {
        let (list, stop) = (item.borrowed(), &self.options.fit.stop);
        list.iter().enumerate().try_for_each(|(index, candidate)| {
            check_magnitudes(candidate).map_err(|error| error.in_candidate(index))
        })?;
        let kind = ItemKind::of(item);
        let of_kind = self.by_kind.iter().find(|one| one.kind == kind).expect("each kind has one");
        let mut found = ItemEvent {
            item: Item::default(),
            event: self.labels(item)?,
            kind,
            features: ItemFeatures::default(),
            grammar: Grammar::default(),
        };
        let mut columns = Columns::default();
        let KindExtractor { extractor, lexicon, workspaces, .. } = of_kind;
        extractor.check_unchanged()?;
        let tokenized = self.options.tokenized || item.tokenized;
        let consensus = self.features.has_consensus(kind).then(|| expected_chrf(&list, 0.0, stop));
        let consensus = consensus.transpose()?;
        let add_chunk = |chunk: &Chunk<'_, '_, true>| {
            let consensus = consensus.as_deref();
            found.add_chunk(chunk, &list, consensus, extractor, &self.options, &mut columns)
        };
        workspaces.with(
            |workspace| {
                extractor.extract(&list, lexicon.types(), tokenized, stop, workspace, add_chunk)
            },
            |workspace| workspace.is_worth_keeping(),
        )?;
        found.event.patterns = columns.finish();
        Ok(found)
    }

    /// An event with the item's right answers, and nothing else yet.
    fn labels(&self, item: &Item) -> Result<Event> {
        let usual = if item.is_nbest { Objective::Bleu } else { Objective::Likelihood };
        let objective = self.options.objective.unwrap_or(usual);
        if objective != Objective::Likelihood && item.references.is_empty() {
            let measure = if objective == Objective::Bleu { Measure::Bleu } else { Measure::Chrf };
            return Err(Error::argument(format!("training for {measure} needs references"))
                .with_option_remedy(
                    "put them in the items, or name their file with {references}",
                ));
        }
        let needs_bleu = objective == Objective::Bleu || self.options.reports_bleu;
        let bleu = if needs_bleu { bleu_counts(item) } else { Vec::new() };
        let chrf = match objective {
            Objective::Chrf => chrf_counts(item, &self.options.fit.stop)?,
            _ => Vec::new(),
        };
        let gains = match objective {
            Objective::Likelihood => None,
            Objective::Bleu => Some(bleu.iter().map(Counts::sentence_score).collect()),
            Objective::Chrf => Some(chrf.iter().map(Counts::sentence_score).collect()),
        };
        let mut sentences = BTreeSet::new();
        for sentence in item.right_sentences() {
            self.options.fit.stop.check()?;
            sentences.extend(sentence_key(sentence));
        }
        Ok(Event {
            group: item.group.as_ref().map(|group| hash_text(group.as_bytes())),
            sentences: sentences.into_iter().collect(),
            gold: item.candidates.iter().map(|candidate| candidate.gold).collect(),
            is_incomplete: item.is_incomplete,
            gains,
            bleu,
            chrf,
            ..Event::default()
        })
    }
}

impl ItemEvent {
    fn add_chunk(
        &mut self,
        chunk: &Chunk<'_, '_, true>,
        list: &[Candidate<'_>],
        consensus: Option<&[f64]>,
        extractor: &Extractor,
        options: &TrainingOptions,
        columns: &mut Columns,
    ) -> Result<()> {
        let tally = chunk.tally;
        check_symbol(tally.longest_symbol())?;
        if let Some(walker) = chunk.walker {
            self.grammar.add(walker);
        }
        let number_count = |(place, &(key, _))| {
            self.features.number(key, columns, |names| {
                tally.spell(place, names);
                FeatureKind::Count(tally.template(place))
            })
        };
        let numbers: Vec<u32> = tally.counts().iter().enumerate().map(number_count).collect();
        for index in chunk.candidates.clone() {
            let mut content = hash_text(list[index].string.unwrap_or_default().as_bytes());
            for range in tally.ranges(index - chunk.candidates.start) {
                for (&number, &(key, value)) in
                    numbers[range.clone()].iter().zip(&tally.counts()[range])
                {
                    columns.add(number, value.into());
                    content = content.wrapping_add(key.0.wrapping_mul(value as u64));
                }
            }
            let mut add_numeric = |numeric: NumericFeature<'_>, value: f64| {
                let number = self.features.number(numeric.key(), columns, |names| {
                    let feature = numeric.to_feature(extractor.templates.numeric_names());
                    names.push_str(&feature.name);
                    feature.kind
                });
                columns.add(number, value);
                content = content.wrapping_add(mix(numeric.key().0, value.to_bits()));
            };
            chunk.for_each_numeric(index, &mut add_numeric);
            if let Some(values) = consensus {
                add_numeric(NumericFeature::Consensus, values[index]);
            }
            if let Some(base) = chunk.base(index).filter(|_| options.fits_base_weight()) {
                add_numeric(NumericFeature::Base, base);
            }
            columns.end_candidate();

            let base = options.base_weight.unwrap_or(1.0) * chunk.base(index).unwrap_or(0.0);
            let reads_strings = extractor.reads_strings() || consensus.is_some();
            // No weight could make up for the penalty, so a gold candidate must not pay it.
            let is_penalised = reads_strings && list[index].is_blank() && !self.event.gold[index];
            self.event.base.push(if is_penalised { base + EMPTY_STRING_PENALTY } else { base });
            self.event.content = self.event.content.wrapping_add(mix(content, base.to_bits()));
        }
        Ok(())
    }
}

impl Grammar {
    fn add(&mut self, walker: &dyn AnyWalker) {
        walker.for_each_rule(&mut |rule| {
            self.rules.insert(rule.hash);
            ControlFlow::Continue(())
        });
        self.has_lexical_types |= walker
            .for_each_untyped_entry(&mut |entry| _ = self.untyped_entries.insert(entry.to_owned()));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.has_lexical_types |= other.has_lexical_types;
        self.untyped_entries.extend(other.untyped_entries);
    }
}

fn check_magnitudes(candidate: &Candidate<'_>) -> Result<()> {
    let features = candidate.features.iter().map(|feature| (&*feature.name, feature.value));
    let mut numbers = features.chain(candidate.base.map(|base| ("base", base)));
    let is_weighted = |value: f64| value.is_finite() && !rules_out(value);
    match numbers.find(|&(_, value)| is_weighted(value) && value.abs() > MAX_MAGNITUDE) {
        Some((name, value)) => Err(Error::limit(format!(
            "{:?} is {value:e}, which is beyond the limit of ±{MAX_MAGNITUDE:e} in training",
            excerpt(name)
        ))),
        None => Ok(()),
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
