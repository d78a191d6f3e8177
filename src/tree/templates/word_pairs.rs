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
    let side = |&id: &WordId| Side::of(trees, &trees.word(id).parts);
    let mut left = Side::marker(START);
    for right in words.iter().map(side).chain([Side::marker(END)]) {
        let seen = [left.tag, left.word, left.punctuation, right.tag, right.word];
        if sink.open(seen.iter().fold(BLOCK, |identity, part| mix(identity, part.hash))) {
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
        left = right;
    }
}

struct Side<'a> {
    tag: Symbol<'a>,
    class: Symbol<'a>,
    word: Symbol<'a>,
    punctuation: Symbol<'a>,
}

impl<'a> Side<'a> {
    #[inline]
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
