//! Marks the words in which two sentences differ.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A stretch of a sentence. The spans of a sentence spell it exactly.
#[derive(Debug, Serialize)]
pub(super) struct Span {
    pub text: String,
    pub differs: bool,
}

/// Case is ignored, so that a word is not marked only because another came to stand first.
pub(super) fn mark_differences(sentences: [&str; 2]) -> [Vec<Span>; 2] {
    let words = sentences.map(words);
    let [old, new] = [0, 1].map(|side| {
        let lower = |&(start, end): &(usize, usize)| sentences[side][start..end].to_lowercase();
        words[side].iter().map(lower).collect::<Vec<_>>()
    });
    let mut changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    changes.retain(|change| change.tag() != DiffTag::Equal);

    [0, 1].map(|side| {
        let (sentence, words) = (sentences[side], &words[side]);
        let ranges =
            changes.iter().map(|it| if side == 0 { it.old_range() } else { it.new_range() });
        let mut spans = Vec::new();
        let mut done = 0;
        for range in ranges.filter(|range| !range.is_empty()) {
            let (start, end) = (words[range.start].0, words[range.end - 1].1);
            spans.push(Span { text: sentence[done..start].to_owned(), differs: false });
            spans.push(Span { text: sentence[start..end].to_owned(), differs: true });
            done = end;
        }
        spans.push(Span { text: sentence[done..].to_owned(), differs: false });
        spans
    })
}

/// The start and end of each word. A punctuation mark is a word of its own.
fn words(sentence: &str) -> Vec<(usize, usize)> {
    let mut words: Vec<(usize, usize)> = Vec::new();
    let mut in_word = false;
    for (start, character) in sentence.char_indices() {
        let end = start + character.len_utf8();
        let joins = !character.is_whitespace() && !character.is_ascii_punctuation();
        match words.last_mut() {
            Some(word) if joins && in_word => word.1 = end,
            _ if character.is_whitespace() => {}
            _ => words.push((start, end)),
        }
        in_word = joins;
    }
    words
}
