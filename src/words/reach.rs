//! How far into a text a scorer of n-grams can see from outside it, whatever its tokenizer.
//!
//! Tokenizers work on each stretch between spaces alone, with three exceptions: a clitic may join
//! the stretch before it, a full stop is split off more readily at the sentence's end, and `<s>`
//! and `</s>` are dropped at its ends. So text is cut only between *groups*, which are stretches
//! with their clitics, and only groups that are sure to give the same word or words are counted.
//! In a script without spaces, a group also ends between two letters that no word has side by side.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::characters::{is_separator, is_unspaced, is_word_char};

/// One end of a text.
#[derive(Clone, Copy)]
pub(crate) enum End {
    Head,
    Tail,
}

/// The text at one `end`, with `count` sure groups if it has that many. `may_join` says whether
/// two letters of a script without spaces may be in one word.
pub(crate) fn seen_from(
    end: End,
    text: &str,
    count: usize,
    may_join: impl Fn([char; 2]) -> bool,
) -> &str {
    let is_boundary = |&at: &usize| match is_separator(text.as_bytes()[at]) {
        true => starts_group(&text[at + 1..]),
        false => unspaced_pair(text, at).is_some_and(|pair| !may_join(pair)),
    };
    let mut boundaries = (0..text.len()).filter(is_boundary);
    let (mut seen, mut missing) = (0, count);
    while missing > 0 {
        let group = match end {
            End::Head => boundaries.next().map(|at| &text[seen..at]),
            End::Tail => boundaries.next_back().map(|at| &text[at..text.len() - seen]),
        };
        let Some(group) = group else { return text };
        seen += group.len();
        missing -= usize::from(is_sure(group));
    }
    match end {
        End::Head => &text[..seen],
        End::Tail => {
            let tail = &text[text.len() - seen..];
            &tail[usize::from(!starts_stretch(tail))..]
        }
    }
}

/// The characters before and after `at`, if a letter starts there in a run without spaces.
#[inline]
pub(crate) fn unspaced_pair(text: &str, at: usize) -> Option<[char; 2]> {
    let (before, after) = text.split_at_checked(at)?;
    let right = after.chars().next().filter(|&right| is_unspaced(right) && is_word_char(right))?;
    let left = before.chars().next_back().filter(|&left| is_unspaced(left))?;
    (!left.is_whitespace()).then_some([left, right])
}

/// The characters of scripts without spaces that stand side by side in some words.
pub(crate) struct JoinedPairs(FxHashSet<[char; 2]>);

impl JoinedPairs {
    pub(crate) fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut pairs = FxHashSet::default();
        for word in words.filter(|word| word.contains(is_unspaced)) {
            pairs.extend(word.nfd().zip(word.nfd().skip(1)).map(<[char; 2]>::from));
        }
        Self(pairs)
    }

    pub(crate) fn contains(&self, [left, right]: [char; 2]) -> bool {
        let pair = left.nfd().last().zip(right.nfd().next());
        pair.is_some_and(|pair| self.0.contains(&<[char; 2]>::from(pair)))
    }
}

/// Whether `text` may become part of the word before it, even after a space.
pub(crate) fn may_be_clitic(text: &str) -> bool {
    let word = text.trim_ascii_start();
    let rest = word.strip_prefix(['n', 'N']).unwrap_or(word);
    !word.is_empty() && (!starts_stretch(rest) || rest.starts_with(['\'', '’', '&']))
}

fn starts_stretch(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| !is_separator(first))
}

fn starts_group(text: &str) -> bool {
    starts_stretch(text) && !may_be_clitic(text)
}

fn is_sure(group: &str) -> bool {
    let may_depend_on_an_end = group.bytes().any(|byte| matches!(byte, b'.' | b'<'));
    group.contains(is_word_char) && !may_depend_on_an_end && !may_be_clitic(group)
}
