//! A stand-in for part of a string, of bounded length, for the templates of marks.
//!
//! Whatever comes before or after it changes their features as it changes those of the real text.
//! From outside they see a text's first mark, its last mark with the next word, the marks near its
//! end, and, only while the text is short, which other marks it has. So a long text with a mark
//! hides each of its ends from the other.

use super::splitter::WordSplitter;
use super::vocabulary::is_mark;
use super::walker::FAR;
use crate::words::reach::{End, unspaced_pair};

const ANY_WORD: &str = "x";
/// A mark with fewer words after it may be near the end. The distance counts the mark and `$`.
const NEAR_THE_END: usize = FAR - 2;
/// With this many words half the sentence is far. Its length counts `^` and `$`.
const LONG: usize = 2 * FAR - 2;

pub(crate) struct Skeletons {
    splitter: WordSplitter,
    tokenized: bool,
    /// Whether the outermost words of a text must stay as they are, since its neighbours may
    /// change them.
    keeps_outer_words: bool,
}

impl Skeletons {
    pub(crate) fn new(tokenized: bool, keeps_outer_words: bool) -> Self {
        Self { splitter: WordSplitter::default(), tokenized, keeps_outer_words }
    }

    /// Appends the stand-in for what is seen of `text` from one `end`. Returns whether the other
    /// end is hidden from there.
    pub(crate) fn push(&mut self, text: &str, end: End, out: &mut String) -> bool {
        let [first, inside, last] =
            if self.keeps_outer_words { self.outer_words_apart(text) } else { ["", text, ""] };
        if inside.is_empty() {
            out.push_str(text);
            return false;
        }
        // At a sentence's own ends, `<s>` and `</s>` would be dropped.
        let padded = [ANY_WORD, " ", inside, " ", ANY_WORD].concat();
        let split = self.splitter.split(&padded, self.tokenized);
        let mut words: Vec<&str> = split.split_ascii_whitespace().skip(1).collect();
        words.pop();

        let is_cut = forget_what_is_not_seen(&mut words, end);
        let (first, last) = match end {
            End::Head if is_cut => (first, ANY_WORD),
            End::Tail if is_cut => (ANY_WORD, last),
            _ => (first, last),
        };
        out.push_str(first);
        for run in words.chunk_by(|one, next| *one == ANY_WORD && *next == ANY_WORD) {
            out.extend(run.iter().take(LONG).flat_map(|word| [" ", word]));
        }
        out.extend([" ", last]);
        is_cut
    }

    /// The first word, what lies between, and the last word.
    fn outer_words_apart<'a>(&self, text: &'a str) -> [&'a str; 3] {
        let is_gap = |at: usize| text.as_bytes()[at].is_ascii_whitespace();
        let parts_letters = |at| !self.tokenized && unspaced_pair(text, at).is_some();
        let (first, last) =
            (text.len() - text.trim_ascii_start().len(), text.trim_ascii_end().len());
        let start = (first + 1..text.len()).find(|&at| is_gap(at) || parts_letters(at));
        let start = start.unwrap_or(text.len());
        let end = (start + 1..last).rfind(|&at| is_gap(at - 1) || parts_letters(at));
        let end = end.unwrap_or(start);
        [&text[..start], &text[start..end], &text[end..]]
    }
}

/// Returns whether that is all of the other end.
fn forget_what_is_not_seen(words: &mut Vec<&str>, end: End) -> bool {
    let first_mark = words.iter().position(|word| is_mark(word));
    let last_mark = words.iter().rposition(|word| is_mark(word));
    for (place, word) in words.iter_mut().enumerate() {
        let may_follow_the_last_mark = place == 0 || Some(place - 1) == last_mark;
        if !is_mark(word) && !may_follow_the_last_mark {
            *word = ANY_WORD;
        }
    }
    let Some((first_mark, last_mark)) = first_mark.zip(last_mark) else { return false };
    let (head_end, tail_start) =
        (first_mark + 1, last_mark.min(words.len().saturating_sub(NEAR_THE_END)));
    if words.len() < LONG {
        words[head_end..tail_start.max(head_end)].sort_unstable();
        return false;
    }
    match end {
        End::Head => words.splice(head_end.., [ANY_WORD; LONG]),
        End::Tail => words.splice(..tail_start, [ANY_WORD; LONG]),
    };
    true
}
