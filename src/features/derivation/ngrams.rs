//! Redwoods types 10 and 11: n-grams of lexical types or entries, with and without the last word.

use super::{END, Head, START, Template, symbol};
use crate::features::{Sink, Symbol};
use crate::store::mix;
use crate::structure::derivation::{Forest, WordId};

pub(super) struct Ngrams {
    of_types: bool,
    /// With and without the word, for each order from 1.
    heads: Vec<(Head, Head)>,
}

impl Ngrams {
    pub(super) fn new(longest: usize, of_types: bool) -> Self {
        let heads = (1..=longest).map(|order| {
            (
                Head::new(Template::WordNgram { order, of_types }),
                Head::new(Template::Ngram { order, of_types }),
            )
        });
        Self { of_types, heads: heads.collect() }
    }

    /// The n-grams that end at one position are a group.
    #[inline]
    pub(super) fn emit<S: Sink>(&self, forest: &Forest, words: &[WordId], sink: &mut S) {
        let Some((unigram, longer)) = self.heads.split_first() else { return };
        let tag_of = |&id: &WordId| {
            let word = forest.word(id);
            symbol(forest, if self.of_types { word.lexical_type } else { word.entry })
        };
        for end in 0..=words.len() {
            let last = words.get(end);
            let (form, tag) =
                last.map_or((END, END), |id| (symbol(forest, forest.word(*id).form), tag_of(id)));
            let earlier = words[end.saturating_sub(longer.len())..end].iter().rev().map(tag_of);
            let last_word = mix(mix(unigram.0.hash, form.hash), tag.hash);
            if !sink.open(earlier.clone().fold(last_word, |identity, tag| mix(identity, tag.hash)))
            {
                continue;
            }
            let mut tags = sink.prepend(tag, S::EMPTY);
            // A marker alone is not a unigram.
            if last.is_some() {
                count(unigram, form, tags, sink);
            }
            for (heads, tag) in longer.iter().zip(earlier.chain([START])) {
                tags = sink.prepend(tag, tags);
                count(heads, form, tags, sink);
            }
            sink.close();
        }
    }
}

#[inline]
fn count<S: Sink>(
    (with_word, without): &(Head, Head),
    form: Symbol<'_>,
    tags: S::Feature,
    sink: &mut S,
) {
    without.count(tags, sink);
    with_word.count(sink.prepend(form, tags), sink);
}
