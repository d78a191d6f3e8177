//! Collects the entries of an ARPA file, and adds the ones that lookups rely on.

use rustc_hash::FxHashMap;

use crate::base::error::excerpt;
use crate::base::limits::MAX_ORDER;
use crate::base::memory::Room;
use crate::lm::arpa::Entry;
use crate::lm::compile::{LOG10_ZERO, Order};
use crate::lm::table::{NgramKey, NgramWeights};
use crate::lm::vocabulary::{BEGIN, END, MARKERS, UNKNOWN, WordId};
use crate::{Error, Result};

/// What KenLM charges for an unknown word when a model has no `<unk>`.
const MISSING_UNKNOWN: NgramWeights = NgramWeights { log10_prob: -100.0, log10_backoff: 0.0 };
const MISSING_BEGIN: NgramWeights = NgramWeights { log10_prob: LOG10_ZERO, log10_backoff: 0.0 };

/// With what the tables take beyond it while they grow.
const BYTES_PER_NGRAM: usize = 64;
const BYTES_PER_WORD: usize = 384;

/// The n-grams of one order above the first.
#[derive(Default)]
struct Level {
    order: Order,
    /// For each n-gram, the index in the order below of all but its first word.
    suffixes: Vec<u32>,
    indices: FxHashMap<NgramKey, u32>,
}

pub(super) struct Ngrams {
    /// The unigrams as the file lists them, until the first longer n-gram.
    listed: Option<Vec<(Box<str>, NgramWeights)>>,
    words: Vec<Box<str>>,
    ids: FxHashMap<Box<str>, WordId>,
    /// Indexed by length, less one. The unigrams have weights only.
    levels: [Level; MAX_ORDER],
    positive: u64,
    repeated: u64,
    warnings: Vec<String>,
    room: Room,
}

impl Ngrams {
    pub fn new() -> Self {
        Self {
            listed: Some(Vec::new()),
            words: MARKERS.map(Box::from).to_vec(),
            ids: FxHashMap::default(),
            levels: Default::default(),
            positive: 0,
            repeated: 0,
            warnings: Vec::new(),
            room: Room::default(),
        }
    }

    /// Takes the next entry. None is shorter than the one before.
    pub fn add(&mut self, entry: Entry) -> Result<()> {
        self.room.take(if entry.words.len() == 1 { BYTES_PER_WORD } else { BYTES_PER_NGRAM })?;
        let finite = |value: f32| if value.is_finite() { value } else { LOG10_ZERO };
        self.positive += u64::from(entry.log10_prob > 0.0);
        let log10_prob = finite(entry.log10_prob).min(0.0);
        let weights = NgramWeights { log10_prob, log10_backoff: finite(entry.log10_backoff) };
        if let (Some(listed), &[word]) = (&mut self.listed, entry.words) {
            listed.push((word.into(), weights));
            return Ok(());
        }
        self.number_words();
        let mut index = self.id(entry.words[0])?;
        let top = entry.words.len() - 1;
        for level in 1..top {
            index = self.find_or_fill(level, NgramKey::new(index, self.id(entry.words[level])?));
        }
        let key = NgramKey::new(index, self.id(entry.words[top])?);
        if self.levels[top].indices.contains_key(&key) {
            self.repeated += 1;
        } else {
            let suffix = self.suffix(top, key);
            self.push(top, key, suffix, weights);
        }
        Ok(())
    }

    /// The words, the n-grams of each order up to `order`, and the warnings.
    pub fn finish(mut self, order: usize) -> (Vec<Box<str>>, Vec<Order>, Vec<String>) {
        self.number_words();
        if self.positive > 0 {
            self.warnings.push(format!("log probabilities above 0, taken as 0: {}", self.positive));
        }
        if self.repeated > 0 {
            let count = self.repeated;
            self.warnings.push(format!("n-grams listed again, of which the first counts: {count}"));
        }
        let orders = self.levels.into_iter().take(order).map(|level| level.order).collect();
        (self.words, orders, self.warnings)
    }

    /// Gives the markers their fixed ids, however they are spelt, and the words the next ones.
    fn number_words(&mut self) {
        let Some(listed) = self.listed.take() else { return };
        let markers = MARKERS.map(|marker| {
            let exact = listed.iter().find(|(word, _)| **word == *marker);
            exact.or_else(|| listed.iter().find(|(word, _)| word.eq_ignore_ascii_case(marker)))
        });
        let weights_of = |id: WordId| markers[id as usize].map(|(_, weights)| *weights);
        let unknown = weights_of(UNKNOWN).unwrap_or_else(|| {
            self.warnings.push("the model has no <unk>, so an unknown word scores -100".to_owned());
            MISSING_UNKNOWN
        });
        let end = weights_of(END).unwrap_or_else(|| {
            self.warnings.push("the model has no </s>, so it scores as an unknown word".to_owned());
            unknown
        });
        let mut unigrams = vec![unknown, weights_of(BEGIN).unwrap_or(MISSING_BEGIN), end];
        let spellings = markers.map(|found| found.map(|(word, _)| word.clone()));
        for (word, weights) in listed {
            if self.ids.contains_key(&word) {
                self.repeated += 1;
            } else if let Some(id) = spellings.iter().position(|one| one.as_ref() == Some(&word)) {
                self.ids.insert(word, id as WordId);
            } else {
                self.ids.insert(word.clone(), self.words.len() as WordId);
                self.words.push(word);
                unigrams.push(weights);
            }
        }
        self.levels[0].order.weights = unigrams;
    }

    fn id(&self, word: &str) -> Result<WordId> {
        let marker = || (0..).zip(MARKERS).find_map(|(id, marker)| (marker == word).then_some(id));
        self.ids.get(word).copied().or_else(marker).ok_or_else(|| {
            Error::syntax(format!("the word `{}` is not among the 1-grams", excerpt(word)))
        })
    }

    /// The index of an n-gram. One that pruning removed comes back with its backed-off
    /// probability, which changes no score. This recurses once for each order at most.
    fn find_or_fill(&mut self, level: usize, key: NgramKey) -> u32 {
        if let Some(&index) = self.levels[level].indices.get(&key) {
            return index;
        }
        let suffix = self.suffix(level, key);
        let below = &self.levels[level - 1].order.weights;
        let log10_prob =
            below[suffix as usize].log10_prob + below[key.context() as usize].log10_backoff;
        self.push(level, key, suffix, NgramWeights { log10_prob, log10_backoff: 0.0 })
    }

    fn suffix(&mut self, level: usize, key: NgramKey) -> u32 {
        if level == 1 {
            return key.word();
        }
        let shorter_context = self.levels[level - 1].suffixes[key.context() as usize];
        self.find_or_fill(level - 1, NgramKey::new(shorter_context, key.word()))
    }

    fn push(&mut self, level: usize, key: NgramKey, suffix: u32, weights: NgramWeights) -> u32 {
        let level = &mut self.levels[level];
        let index = level.suffixes.len() as u32;
        level.indices.insert(key, index);
        level.suffixes.push(suffix);
        level.order.keys.push(key);
        level.order.weights.push(weights);
        index
    }
}
