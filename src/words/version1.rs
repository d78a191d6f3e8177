//! The splitting of format version 1. Its vocabularies and weights fit no other, so this is frozen.
//!
//! Text is split as Python splits it by `\w+(?:['’]\w+)*|[^\w\s]`, and then listed clitics come off.

use super::blocks::run_length;
use super::characters::{is_apostrophe, is_plain, is_separator, is_space, is_word_char};
use super::markers::{BEGIN, END};

/// Copies `text`, with spaces around whatever is a word of its own.
pub(super) fn split(text: &str, clitics: &[(String, String)], out: &mut String) {
    let (mut copied, mut at) = (0, 0);
    loop {
        at += run_length(text.as_bytes(), at, is_plain);
        let Some(character) = text[at..].chars().next() else { break };
        let after = at + character.len_utf8();
        if is_apostrophe(character) && is_inside_word(&text[..at], &text[after..]) {
            if let Some((start, end, clitic)) = clitic_at(text, at, clitics) {
                out.extend([&text[copied..start.max(copied)], " ", clitic]);
                (copied, at) = (end, end);
                continue;
            }
        } else if !is_word_char(character) {
            out.push_str(&text[copied..at]);
            out.push(' ');
            if !is_space(character) {
                out.extend([character, ' ']);
            }
            copied = after;
        }
        at = after;
    }
    out.push_str(&text[copied..]);
}

fn is_inside_word(before: &str, after: &str) -> bool {
    before.ends_with(is_word_char) && after.starts_with(is_word_char)
}

/// The span and the word of a clitic that has this apostrophe and ends a longer word.
fn clitic_at<'a>(
    text: &str,
    apostrophe: usize,
    clitics: &'a [(String, String)],
) -> Option<(usize, usize, &'a str)> {
    clitics.iter().find_map(|(ending, word)| {
        let start = apostrophe.checked_sub(ending.find(is_apostrophe)?)?;
        let rest = text.get(start..)?.strip_prefix(ending.as_str())?;
        let goes_on = rest.strip_prefix(is_apostrophe).unwrap_or(rest).starts_with(is_word_char);
        let is_clitic = text[..start].ends_with(is_word_char) && !goes_on;
        is_clitic.then_some((start, start + ending.len(), word.as_str()))
    })
}

/// Drops sentence markers that are in lower case and stand apart.
#[inline]
pub(super) fn strip_markers(sentence: &str) -> &str {
    let text = sentence.trim_ascii();
    let begun = text.strip_prefix(BEGIN);
    let begun = begun.filter(|rest| rest.bytes().next().is_none_or(is_separator));
    let ended = begun.unwrap_or(text).strip_suffix(END);
    let ended = ended.filter(|rest| rest.bytes().next_back().is_none_or(is_separator));
    ended.or(begun).unwrap_or(sentence)
}
