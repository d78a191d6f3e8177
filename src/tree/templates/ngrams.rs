//! Redwoods types 10 and 11: n-grams of lexical types or entries, with and without the last word.

use super::redwoods::{END, Head, Redwoods, START};
use crate::base::{Symbol, mix};
use crate::features::{Sink, Suffix};
use crate::tree::graph::{SharedTrees, WordId};

/// Bits by which a tag's hash turns with each step back.
const ROLL: u32 = 5;

pub(super) struct Ngrams {
    of_types: bool,
    /// With and without the word, for each order from 1.
    heads: Vec<(Head, Head)>,
}

impl Ngrams {
    pub(super) fn new(longest: usize, of_types: bool) -> Self {
        let heads = (1..=longest).map(|order| {
            (
                Head::new(Redwoods::WordNgram { order, of_types }),
                Head::new(Redwoods::Ngram { order, of_types }),
            )
        });
        Self { of_types, heads: heads.collect() }
    }

    /// The n-grams that end at one position are a block.
    #[inline]
    pub(super) fn emit(&self, trees: &SharedTrees, words: &[WordId], sink: &mut impl Sink) {
        let Some((first, _)) = self.heads.first() else { return };
        let order = self.heads.len();
        // A rolling hash of the last `order` tags. Near the start it has fewer, which tells it apart.
        let mut window = 0u64;
        for end in 0..=words.len() {
            let last =
                words.get(end).map(|&id| (trees.symbol(trees.word(id).form), self.tag(trees, id)));
            let (form, tag) = last.unwrap_or((END, END));
            let leaving =
                words.get(end.wrapping_sub(order)).map_or(0, |&id| self.tag(trees, id).hash);
            window = window.rotate_left(ROLL) ^ tag.hash ^ leaving.rotate_left(ROLL * order as u32);
            if sink.open(mix(form.hash.wrapping_add(first.hash), window)) {
                self.emit_ending(trees, &words[..end], last, sink);
                sink.close();
            }
        }
    }

    /// `last` is the form and tag after `earlier`, or `None` for the end of the sentence.
    #[inline(never)]
    fn emit_ending(
        &self,
        trees: &SharedTrees,
        earlier: &[WordId],
        last: Option<(Symbol<'_>, Symbol<'_>)>,
        sink: &mut impl Sink,
    ) {
        let (form, tag) = last.unwrap_or((END, END));
        let mut tags = sink.prepend(tag, Suffix::EMPTY);
        // A marker alone is not a unigram.
        if last.is_some() {
            count(&self.heads[0], form, tags, sink);
        }
        let earlier = earlier.iter().rev().map(|&id| self.tag(trees, id)).chain([START]);
        for (heads, tag) in self.heads[1..].iter().zip(earlier) {
            tags = sink.prepend(tag, tags);
            count(heads, form, tags, sink);
        }
    }

    #[inline]
    fn tag<'a>(&self, trees: &'a SharedTrees, id: WordId) -> Symbol<'a> {
        let word = trees.word(id);
        trees.symbol(if self.of_types { word.lexical_type } else { word.entry })
    }
}

#[inline]
fn count(
    (with_word, without): &(Head, Head),
    form: Symbol<'_>,
    tags: Suffix,
    sink: &mut impl Sink,
) {
    without.count(tags, sink);
    with_word.count(sink.prepend(form, tags), sink);
}
