//! Training text as word ids, and the choice of vocabulary.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::memory::{self, Room};
use crate::data::sentence_key;
use crate::lm::vocabulary::{BEGIN, END, MARKERS, UNKNOWN, WordId};
use crate::words::characters::words;
use crate::words::known::NoWords;
use crate::words::markers;
use crate::words::tokenizer::{Tokenizer, TokenizerScratch, TokenizerSettings};
use crate::words::unicode::composed;
use crate::{Error, Result};

/// Places in the text and counts are 32-bit numbers.
const MAX_TOKENS: usize = 3_000_000_000;
/// What a distinct word takes beside its letters, while the text is read and while they are sorted.
const BYTES_PER_WORD: usize = 128;

pub(super) struct TrainingText {
    tokenizer: Tokenizer,
    ids: FxHashMap<Box<str>, WordId>,
    /// The words with lower ids stay whatever their counts.
    protected: usize,
    /// Every sentence, between its markers.
    text: Vec<WordId>,
    /// The keys of the sentences to leave out, as they are once tokenized.
    unwanted: FxHashSet<u64>,
    /// How many sentences have been left out.
    pub left_out: usize,
    line: String,
    scratch: TokenizerScratch,
    room: Room,
}

impl TrainingText {
    pub fn new(tokenizer: Tokenizer) -> Self {
        let ids = MARKERS.into_iter().map(Box::from).zip(0..).collect();
        let (text, unwanted, left_out, line, scratch, room) = Default::default();
        Self {
            tokenizer,
            ids,
            protected: MARKERS.len(),
            text,
            unwanted,
            left_out,
            line,
            scratch,
            room,
        }
    }

    /// Protects the words of `line`. This comes before any sentence.
    pub fn keep_words(&mut self, line: &str) -> Result<()> {
        self.add(line)?;
        self.text.clear();
        self.protected = self.ids.len();
        Ok(())
    }

    /// From now on, skips every sentence with the same words.
    pub fn leave_out(&mut self, sentence: &str) -> Result<()> {
        memory::check_for_text(sentence.len())?;
        let sentence = composed(sentence);
        self.tokenizer.tokenize(&sentence, false, &NoWords, &mut self.scratch, &mut self.line);
        self.room.take(2 * size_of::<u64>())?;
        self.unwanted.extend(sentence_key(&self.line));
        Ok(())
    }

    /// Adds the sentences of a line: each sentence marker in it ends one.
    pub fn add(&mut self, line: &str) -> Result<()> {
        memory::check_for_text(line.len())?;
        let line = composed(line);
        let mut start = 0;
        for at in memchr::memchr_iter(b'<', line.as_bytes()) {
            if let Some(marker @ (markers::BEGIN | markers::END)) =
                markers::leading(&line.as_bytes()[at..])
            {
                self.add_sentence(&line[start..at])?;
                start = at + marker.len();
            }
        }
        self.add_sentence(&line[start..])
    }

    fn add_sentence(&mut self, sentence: &str) -> Result<()> {
        self.tokenizer.tokenize(sentence, false, &NoWords, &mut self.scratch, &mut self.line);
        if words(&self.line).next().is_none() {
            return Ok(());
        }
        let is_unwanted = |key| self.unwanted.contains(&key);
        if !self.unwanted.is_empty() && sentence_key(&self.line).is_some_and(is_unwanted) {
            self.left_out += 1;
            return Ok(());
        }
        memory::reserve(&mut self.text, self.line.len() + 2)?;
        self.text.push(BEGIN);
        for word in words(&self.line) {
            self.text.push(match self.ids.get(word) {
                // A spelling map can still produce these.
                Some(&(BEGIN | END)) => UNKNOWN,
                Some(&id) => id,
                None if word.eq_ignore_ascii_case(markers::UNKNOWN) => UNKNOWN,
                None => {
                    self.room.take(word.len() + BYTES_PER_WORD)?;
                    let id = self.ids.len() as WordId;
                    self.ids.insert(word.into(), id);
                    id
                }
            });
        }
        self.text.push(END);
        if self.text.len() > MAX_TOKENS {
            return Err(Error::limit("the text has more than three billion words"));
        }
        Ok(())
    }

    /// The vocabulary, and the text in its ids. Beside the protected words it has those of the
    /// `limit` most frequent that occur more than `prune` times.
    pub fn finish(
        mut self,
        limit: Option<usize>,
        prune: u32,
    ) -> Result<(Vec<Box<str>>, Vec<WordId>, TokenizerSettings)> {
        if self.text.is_empty() && self.left_out > 0 {
            return Err(Error::argument("every sentence of the text is to be left out")
                .with_remedy("a language model needs other text than the items' own"));
        }
        if self.text.is_empty() {
            return Err(Error::argument("the text has no words to build a language model from"));
        }
        memory::check_available(self.ids.len() * BYTES_PER_WORD)?;
        let mut counts = vec![0u32; self.ids.len()];
        self.text.iter().for_each(|&id| counts[id as usize] += 1);
        let mut ranked: Vec<(Reverse<u32>, Box<str>, usize)> = (self.ids.into_iter())
            .filter(|&(_, id)| id as usize >= MARKERS.len())
            .map(|(word, id)| (Reverse(counts[id as usize]), word, id as usize))
            .collect();
        ranked.sort_unstable();

        let mut vocabulary = MARKERS.map(Box::from).to_vec();
        let mut new_ids = vec![UNKNOWN; counts.len()];
        (new_ids[BEGIN as usize], new_ids[END as usize]) = (BEGIN, END);
        for (rank, (Reverse(count), word, id)) in ranked.into_iter().enumerate() {
            if id < self.protected || (count > prune && limit.is_none_or(|limit| rank < limit)) {
                new_ids[id] = vocabulary.len() as WordId;
                vocabulary.push(word);
            }
        }
        self.text.iter_mut().for_each(|id| *id = new_ids[*id as usize]);
        Ok((vocabulary, self.text, self.tokenizer.settings))
    }
}
