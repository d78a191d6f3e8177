//! Refuses a language model that has seen the right sentences of the items.
//!
//! It would find them by memory. Figures would be too high, and training would trust it too much.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::excerpt;
use crate::data::{Item, sentence_key};
use crate::features::StringScorer;
use crate::{Error, Result, Stop};

/// Any two texts may share a few sentences.
const MIN_SEEN_ITEMS: usize = 10;
const MIN_SEEN_PERCENT: usize = 10;
/// These bound the time and memory that the check takes.
const SAMPLED_ITEMS: usize = 1000;
const SENTENCES_PER_ITEM: usize = 8;
const MAX_SENTENCE_BYTES: usize = 4096;

/// A language model that a user gave.
pub(crate) struct GivenLm {
    /// What a message calls it.
    pub(crate) name: String,
    pub(crate) scorer: Arc<dyn StringScorer>,
    /// Whether it takes every string as split into tokens.
    pub(crate) tokenized: bool,
}

/// Takes items, and then tries language models on a sample of them.
pub(crate) struct LeakCheck {
    lms: Vec<GivenLm>,
    /// By the key of the first right sentence, so that a repeated one counts once. The lowest keys
    /// are a random sample, whatever the items' order.
    sample: BTreeMap<u64, Item>,
}

impl LeakCheck {
    pub(crate) fn new(lms: Vec<GivenLm>) -> Self {
        Self { lms, sample: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, item: &Item) {
        // A language model has no say among the parses of one sentence.
        let has_one_string = item.candidates.windows(2).all(|two| two[0].string == two[1].string);
        if self.lms.is_empty() || has_one_string {
            return;
        }
        let Some(key) = item.right_sentences().find_map(sentence_key) else { return };
        self.sample.entry(key).or_insert_with(|| without_candidates(item));
        if self.sample.len() > SAMPLED_ITEMS {
            self.sample.pop_last();
        }
    }

    pub(crate) fn finish(self, stop: &Stop) -> Result<()> {
        self.lms.iter().try_for_each(|lm| self.check(lm, stop))
    }

    fn check(&self, lm: &GivenLm, stop: &Stop) -> Result<()> {
        let mut seen = Vec::new();
        for item in self.sample.values() {
            stop.check()?;
            let tokenized = lm.tokenized || item.tokenized;
            let sentence = item.references.iter().find(|it| lm.scorer.has_seen(it, tokenized));
            seen.extend(sentence.map(|sentence| (item, sentence)));
        }
        lm.scorer.check_unchanged()?;
        let (name, count, all) = (&lm.name, seen.len(), self.sample.len());
        if count < MIN_SEEN_ITEMS || 100 * count < MIN_SEEN_PERCENT * all {
            return Ok(());
        }
        let (item, sentence) = seen[0];
        let cause = format!(
            "{name} has seen {:?} and other right sentences ({count} of {all} tried), so it would \
             look better than it is on new items",
            excerpt(sentence)
        );
        let remedy =
            "build it from other text, or build it again and give these items as {leave-out}";
        Err(item.locate(Error::mismatch(cause).with_option_remedy(remedy)))
    }
}

/// What locates the item, with its right sentences as references.
fn without_candidates(item: &Item) -> Item {
    let sentences = item.right_sentences().filter(|it| it.len() <= MAX_SENTENCE_BYTES);
    let mut references = Vec::from_iter(sentences.take(SENTENCES_PER_ITEM).map(str::to_owned));
    references.dedup();
    let (id, file) = (item.id.clone(), item.file.clone());
    let Item { line, index, tokenized, .. } = *item;
    Item { id, file, line, index, tokenized, references, ..Item::default() }
}
