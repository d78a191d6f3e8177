//! Marks the words in which two sentences differ.

use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::words::unicode::composed;

/// Whether a word differs from the same word in another case.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    Counts,
    Ignored,
}

/// A part of a sentence. The segments of a sentence spell it exactly.
#[derive(Debug, Serialize)]
pub(super) struct Segment {
    text: String,
    differs: bool,
}

/// Cuts each sentence into the runs of words that differ, and what lies between them.
pub(super) fn mark_sentences(sentences: [&str; 2], case: Case) -> [Vec<Segment>; 2] {
    let tokens = compare(sentences, case);
    [0, 1].map(|side| {
        let sentence = sentences[side];
        let segment =
            |bytes: Range<usize>, differs| Segment { text: sentence[bytes].into(), differs };
        let mut segments = Vec::new();
        let mut done = 0;
        for run in tokens[side].chunk_by(|a, b| a.differs == b.differs).filter(|run| run[0].differs)
        {
            let (start, end) = (run[0].bytes.start, run[run.len() - 1].bytes.end);
            segments.extend([segment(done..start, false), segment(start..end, true)]);
            done = end;
        }
        segments.push(segment(done..sentence.len(), false));
        segments.retain(|segment| !segment.text.is_empty());
        segments
    })
}

/// Whether each word of two trees differs. Case is ignored: the LKB prints inflected words in
/// capitals.
pub(super) fn mark_leaves(leaves: [&[&str]; 2]) -> [Vec<bool>; 2] {
    let tokens = compare([&leaves[0].join(" "), &leaves[1].join(" ")], Case::Ignored);
    [0, 1].map(|side| {
        let mut tokens = tokens[side].iter();
        let differs = |word: &&str| {
            let own = tokens.by_ref().take(tokenize(word).len());
            own.filter(|token| token.differs).count() > 0
        };
        leaves[side].iter().map(differs).collect()
    })
}

struct Token {
    bytes: Range<usize>,
    differs: bool,
}

fn compare(sentences: [&str; 2], case: Case) -> [Vec<Token>; 2] {
    let bytes = sentences.map(tokenize);
    let text = |side: usize, index: usize| composed(&sentences[side][bytes[side][index].clone()]);
    // In capitals, since "ß" becomes "SS" but not the reverse.
    let [old, new] = [0, 1].map(|side| {
        (0..bytes[side].len()).map(|index| text(side, index).to_uppercase()).collect::<Vec<_>>()
    });
    let mut differs = [vec![true; old.len()], vec![true; new.len()]];
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    for unchanged in changes.iter().filter(|change| change.tag() == DiffTag::Equal) {
        for (old, new) in unchanged.old_range().zip(unchanged.new_range()) {
            // A word has not changed if it has a capital only where it stands first.
            let is_first_in_one = (old == 0) != (new == 0);
            let case_differs =
                case == Case::Counts && text(0, old) != text(1, new) && !is_first_in_one;
            differs[0][old] = case_differs;
            differs[1][new] = case_differs;
        }
    }
    [0, 1].map(|side| {
        let tokens = bytes[side].iter().cloned().zip(&differs[side]);
        tokens.map(|(bytes, &differs)| Token { bytes, differs }).collect()
    })
}

fn tokenize(sentence: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    let mut in_word = false;
    for (start, character) in sentence.char_indices() {
        let end = start + character.len_utf8();
        let joins = !character.is_whitespace() && !stands_alone(character);
        match tokens.last_mut() {
            Some(word) if joins && in_word => word.end = end,
            _ if character.is_whitespace() => {}
            _ => tokens.push(start..end),
        }
        in_word = joins;
    }
    tokens
}

/// Punctuation, and kana and Chinese characters, which are written without spaces.
fn stands_alone(character: char) -> bool {
    character.general_category_group() == GeneralCategoryGroup::Punctuation
        || matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
