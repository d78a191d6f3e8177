//! realrank's own templates for each pair of neighbouring words, the sentence's ends included.

use super::extras::{ExtraTemplate, Extras, count};
use super::redwoods::{END, START};
use crate::base::{Symbol, mix};
use crate::features::Sink;
use crate::tree::graph::{SharedTrees, WordId, WordParts};

/// Keeps these blocks apart from the n-grams' own.
const BLOCK: u64 = Symbol::constant("word-pairs").hash;

#[inline]
pub(super) fn emit(extras: Extras, trees: &SharedTrees, words: &[WordId], sink: &mut impl Sink) {
    let (has_pairs, has_punctuation) =
        (extras.has(ExtraTemplate::WordPairs), extras.has(ExtraTemplate::Punctuation));
    if !has_pairs && !has_punctuation {
        return;
    }
    // `None` stands for an end of the sentence.
    let identity = |word: Option<&WordParts>| word.map_or(0, |word| word.identity);
    let mut earlier = None;
    for position in 0..=words.len() {
        let later = words.get(position).map(|&id| &trees.word(id).parts);
        if sink.open(mix(mix(BLOCK, identity(earlier)), identity(later))) {
            let left = earlier.map_or(Side::marker(START), |word| Side::of(trees, word));
            let right = later.map_or(Side::marker(END), |word| Side::of(trees, word));
            if has_pairs {
                count!(sink, WordPairs, "words", [left.word, right.word]);
                count!(sink, WordPairs, "word-tag", [left.word, right.tag]);
                count!(sink, WordPairs, "word-class", [left.word, right.class]);
                count!(sink, WordPairs, "class-word", [left.class, right.word]);
            }
            if has_punctuation {
                count!(sink, Punctuation, "mark", [left.punctuation]);
                count!(sink, Punctuation, "before", [left.punctuation, right.word]);
                count!(sink, Punctuation, "before-tag", [left.punctuation, right.tag]);
                count!(sink, Punctuation, "after-tag", [left.tag, left.punctuation]);
                count!(sink, Punctuation, "between", [left.class, left.punctuation, right.class]);
            }
            sink.close();
        }
        earlier = later;
    }
}

struct Side<'a> {
    tag: Symbol<'a>,
    class: Symbol<'a>,
    word: Symbol<'a>,
    punctuation: Symbol<'a>,
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn of(trees: &'a SharedTrees, parts: &WordParts) -> Self {
        let of = |name| trees.symbol(name);
        Self {
            tag: of(parts.tag),
            class: of(parts.class),
            word: of(parts.bare),
            punctuation: of(parts.punctuation),
        }
    }

    fn marker(marker: Symbol<'a>) -> Self {
        Self { tag: marker, class: marker, word: marker, punctuation: marker }
    }
}
