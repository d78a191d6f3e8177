//! Finds the sentences of a list that came before: generators give one string several times, with
//! different trees.

use super::memo::Memo;
use crate::base::{hash_text, prefetch};

const MEMO_SLOTS_PER_SENTENCE: usize = 8;
/// How many sentences ahead the caller's text is asked from memory.
const LOOKAHEAD: usize = 6;
/// The cache lines that hold a sentence of usual length.
const LINE_OFFSETS: [usize; 3] = [0, 64, 128];

#[derive(Default)]
pub(super) struct Repeats {
    seen: Memo,
    /// For each sentence so far, the index of one that it may equal.
    guesses: Vec<u16>,
}

impl Repeats {
    pub fn reset(&mut self, sentences: &[&str]) {
        self.seen.reset(sentences.len() * MEMO_SLOTS_PER_SENTENCE);
        self.guesses.clear();
        sentences.iter().take(LOOKAHEAD).for_each(|sentence| prefetch_text(sentence));
    }

    /// An earlier sentence that equals the one at `index`. Indices are asked in order.
    #[inline]
    pub fn earlier(&mut self, sentences: &[&str], index: usize) -> Option<usize> {
        if index == self.guesses.len() {
            self.guess_more(sentences);
        }
        let earlier = usize::from(self.guesses[index]);
        (earlier < index && sentences[earlier] == sentences[index]).then_some(earlier)
    }

    /// Hashing several sentences in a row lets the processor overlap them.
    fn guess_more(&mut self, sentences: &[&str]) {
        const AT_ONCE: usize = 64;
        let first = self.guesses.len();
        let guesses = (first..sentences.len().min(first + AT_ONCE)).map(|index| {
            if let Some(later) = sentences.get(index + LOOKAHEAD) {
                prefetch_text(later);
            }
            let slot = self.seen.guess(hash_text(sentences[index].as_bytes()));
            std::mem::replace(slot, index as u16)
        });
        self.guesses.extend(guesses);
    }
}

#[inline]
fn prefetch_text(text: &str) {
    for offset in LINE_OFFSETS {
        prefetch(text.as_bytes(), offset);
    }
}
