//! Writes a language model as ARPA, from its lookup tables alone.

use std::io::Write;

use super::layout::Sections;
use super::model::LanguageModel;
use super::table::{Slot, Table};
use super::vocabulary::{MARKERS, WordId};
use crate::base::limits::MAX_ORDER;
use crate::lm::arpa::{Entry, Writer};
use crate::words::inference::{settings_for, splitting_for};
use crate::{Error, Result};

const UNRANKED: u32 = u32::MAX;

impl LanguageModel {
    /// Writes the model as an ARPA file with sorted sections, and says what that cannot hold.
    pub fn write_arpa(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let sections = self.sections();
        let words = words(sections)?;
        let mut counts = self.ngram_counts().to_vec();
        // KenLM refuses a model that has no section for bigrams.
        counts.resize(counts.len().max(2), 0);
        let mut writer = Writer::new(out, &counts)?;

        let mut slots: Vec<Slot> = (0..words.len() as WordId).collect();
        slots.sort_unstable_by_key(|&id| words[id as usize]);
        let word_ranks = ranks(&slots, words.len());
        let mut context_ranks = word_ranks.clone();
        for (length, &count) in (1..).zip(&counts) {
            if length > sections.order {
                slots.clear();
            } else if length > 1 {
                let table = sections.table(length);
                slots = sorted_slots(table, &context_ranks, &word_ranks)?;
                context_ranks = ranks(&slots, table.slots());
            }
            if slots.len() as u64 != count {
                return Err(damaged());
            }
            writer.section(length)?;
            for &slot in &slots {
                write_ngram(sections, &words, length, slot, &mut writer)?;
            }
        }
        writer.finish()?;
        Ok(self.lost_settings(&words).into_iter().collect())
    }

    fn lost_settings(&self, words: &[&str]) -> Option<String> {
        let settings = &self.tokenizer().settings;
        let is_split_as_imported =
            || self.splitting().is_none_or(|own| *own == splitting_for(&words[MARKERS.len()..]));
        let warning = if settings.normalize_numbers || !settings.spelling.is_empty() {
            "ARPA cannot hold number normalisation or a spelling map; apply them to your text"
        } else if settings.tokenized {
            "ARPA cannot say that text is split at white space only; import it with --tokenized"
        } else if *settings != settings_for(words) || !is_split_as_imported() {
            "ARPA cannot hold the tokenizer's settings, and an import will choose others"
        } else {
            return None;
        };
        Some(warning.to_owned())
    }
}

fn words(sections: Sections<'_>) -> Result<Vec<&str>> {
    let vocabulary = sections.vocabulary();
    let word = |id| str::from_utf8(vocabulary.word(id)?).ok();
    let words: Option<_> = (0..sections.unigrams().len() as WordId).map(word).collect();
    words.ok_or_else(damaged)
}

/// For each of `count` slots, its place in `sorted`.
fn ranks(sorted: &[Slot], count: usize) -> Vec<u32> {
    let mut ranks = vec![UNRANKED; count];
    sorted.iter().zip(0..).for_each(|(&slot, rank)| ranks[slot as usize] = rank);
    ranks
}

/// The slots in use, in the order of their n-grams' words.
fn sorted_slots(table: Table, context_ranks: &[u32], word_ranks: &[u32]) -> Result<Vec<Slot>> {
    let rank = |ranks: &[u32], index: u32| {
        ranks.get(index as usize).copied().filter(|&rank| rank != UNRANKED).ok_or_else(damaged)
    };
    let mut rows = Vec::new();
    for slot in 0..Slot::try_from(table.slots()).map_err(|_| damaged())? {
        if let Some((key, _)) = table.entry(slot) {
            rows.push((rank(context_ranks, key.context())?, rank(word_ranks, key.word())?, slot));
        }
    }
    rows.sort_unstable();
    Ok(rows.into_iter().map(|(_, _, slot)| slot).collect())
}

/// Follows an n-gram's contexts down to its first word.
fn write_ngram(
    sections: Sections,
    words: &[&str],
    length: usize,
    mut slot: Slot,
    writer: &mut Writer,
) -> Result<()> {
    let word = |id: WordId| words.get(id as usize).copied().ok_or_else(damaged);
    let mut ngram = [""; MAX_ORDER];
    let mut own_weights = None;
    for place in (1..length).rev() {
        let (key, weights) = sections.table(place + 1).entry(slot).ok_or_else(damaged)?;
        own_weights.get_or_insert(weights);
        ngram[place] = word(key.word())?;
        slot = key.context();
    }
    ngram[0] = word(slot)?;
    let weights = own_weights.unwrap_or_else(|| sections.unigrams()[slot as usize]);
    let (log10_prob, log10_backoff) = (weights.log10_prob, weights.log10_backoff);
    writer.entry(Entry { log10_prob, words: &ngram[..length], log10_backoff })
}

fn damaged() -> Error {
    Error::bad_file("the language model's tables are damaged")
}
