//! Works out from a vocabulary how its text was tokenized.

use std::collections::BTreeSet;

use unicode_normalization::is_nfd;

use super::atoms::{Marks, atoms};
use super::case::Case;
use super::characters::{is_mark, is_plain};
use super::known::plain_form;
use super::splitting::Splitting;
use super::tokenizer::TokenizerSettings;
use super::unicode::composed;

const CLITICS: [&str; 2] = ["'s", "n't"];

/// How to split text so that it reaches each of `words`, which leave out the markers.
pub(crate) fn splitting_for(words: &[&str]) -> Splitting {
    let unusual = words.iter().copied().filter(|word| !word.bytes().all(is_plain));
    let unusual: Vec<&str> = unusual.collect();
    let marks = marks_of(&unusual);
    let is_compound = |word: &str| atoms(word, marks).nth(1).is_some();
    let mut punctuation = BTreeSet::new();
    let (mut has_compounds, mut longest) = (false, 0);
    for word in unusual {
        let (written, plain) = (composed(word), plain_form(word));
        let has_to_be_joined = is_compound(&written) || is_compound(&plain);
        // Of the clitics, only this one is a single atom.
        has_compounds |= has_to_be_joined || plain.eq_ignore_ascii_case("n't");
        if has_to_be_joined || plain != word {
            let bytes = written.bytes().chain(plain.bytes());
            punctuation.extend(bytes.filter(|&byte| byte.is_ascii() && !is_plain(byte)));
        }
        // A clitic may be cut off a word with an apostrophe, and text may have the longer `’`.
        let apostrophes = plain.matches('\'').count();
        if has_to_be_joined || apostrophes > 0 {
            longest = longest.max(written.len() + 2 * apostrophes);
        }
    }
    Splitting {
        marks,
        punctuation: punctuation.into_iter().map(char::from).collect(),
        longest_compound: if has_compounds { u8::try_from(longest).unwrap_or(u8::MAX) } else { 0 },
        folds_unknown_words: is_lower_case_but_for_placeholders(words),
    }
}

/// A vocabulary that keeps case has many capitalised words. One that was folded has next to none,
/// but may have placeholders such as `N` and `UNK`.
fn is_lower_case_but_for_placeholders(words: &[&str]) -> bool {
    let (mut lower, mut upper, mut mixed) = (0u64, 0, 0);
    for word in words.iter().filter(|word| !is_bracketed(word)) {
        match (word.contains(char::is_lowercase), word.contains(char::is_uppercase)) {
            (true, false) => lower += 1,
            (false, true) => upper += 1,
            (true, true) => mixed += 1,
            (false, false) => {}
        }
    }
    upper < lower && 1000 * mixed < lower && case_of(words) == Case::Keep
}

/// Python's `\w` takes no marks, so some vocabularies have them only as words of their own.
fn marks_of(words: &[&str]) -> Marks {
    let has_lone_mark = words.iter().any(|word| word.chars().all(is_mark));
    let has_attached_mark = words.iter().any(|word| word.chars().skip(1).any(is_mark));
    if has_attached_mark || !has_lone_mark {
        Marks::Attached
    } else if words.iter().all(|word| is_nfd(word)) {
        Marks::Decomposed
    } else {
        Marks::Apart
    }
}

/// The result is part of an ARPA file's identity, so it must never change.
pub(crate) fn settings_for(words: &[&str]) -> TokenizerSettings {
    let case = case_of(words);
    TokenizerSettings { case, clitics: clitics_of(words, case), ..Default::default() }
}

fn case_of(words: &[&str]) -> Case {
    let letters = || words.iter().filter(|word| !is_bracketed(word)).flat_map(|word| word.chars());
    let has_upper = letters().any(|letter| !letter.to_lowercase().eq([letter]));
    let has_lower = letters().any(|letter| !letter.to_uppercase().eq([letter]));
    match (has_upper, has_lower) {
        (false, true) => Case::Lower,
        (true, false) => Case::Upper,
        _ => Case::Keep,
    }
}

/// Such as `<s>`, `<NUM>` and the `[noise]` of speech models.
fn is_bracketed(word: &str) -> bool {
    matches!(word.as_bytes(), [b'<', .., b'>'] | [b'[', .., b']'])
}

/// A clitic that is listed with one kind of apostrophe is split off with either.
fn clitics_of(words: &[&str], case: Case) -> Vec<(String, String)> {
    let mut clitics = Vec::new();
    for clitic in CLITICS {
        let mut straight = String::new();
        case.fold(clitic, &mut straight);
        let curly = straight.replace('\'', "’");
        for forms in [[&straight, &curly], [&curly, &straight]] {
            if let Some(listed) = forms.into_iter().find(|form| words.contains(&form.as_str())) {
                clitics.push((forms[0].clone(), listed.clone()));
            }
        }
    }
    clitics
}
