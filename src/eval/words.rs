//! An item's strings as the string measures see them: lists of numbered words.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::base::Stop;
use crate::data::Item;
use crate::words::characters::is_unspaced;
use crate::words::unicode::composed;

/// A word, numbered within its item.
pub(super) type Word = u32;

/// The words of one item's sentences.
pub(super) struct Sentences {
    /// One per candidate; empty where the candidate has no string.
    pub candidates: Vec<Vec<Word>>,
    /// The distinct references.
    pub references: Vec<Vec<Word>>,
    /// The distinct strings of the gold candidates.
    pub gold: Vec<Vec<Word>>,
}

impl Sentences {
    pub fn of(item: &Item, stop: &Stop) -> Result<Self> {
        let mut numbers = FxHashMap::default();
        let by_characters = counts_characters(item);
        let mut words = |text: &str| {
            let spaced = spaced(item, text, by_characters);
            spaced.split_whitespace().map(|word| number(&mut numbers, word)).collect::<Vec<_>>()
        };
        let candidates = candidate_texts(item).map(|text| stop.check().map(|()| words(&text)));
        let candidates: Vec<_> = candidates.collect::<Result<_>>()?;
        let references = distinct(item.references.iter().map(|text| words(text)));
        let gold = item.candidates.iter().zip(&candidates).filter(|(candidate, _)| candidate.gold);
        // A translation that equals one reference does not make the others wrong.
        let gold = gold.filter(|_| !item.is_nbest || references.is_empty());
        let gold = distinct(gold.map(|(_, words)| words.clone()));
        Ok(Self { candidates, references, gold })
    }

    /// What BLEU compares with: the references, else the gold strings.
    pub fn bleu_references(&self) -> &[Vec<Word>] {
        if self.references.is_empty() { &self.gold } else { &self.references }
    }

    /// What word accuracy and NEVA compare with: the gold strings, else the references.
    pub fn right_answers(&self) -> &[Vec<Word>] {
        if self.gold.is_empty() { &self.references } else { &self.gold }
    }
}

/// The length of one of `item`'s sentences: its runs between spaces, in which each character of a
/// script without spaces counts as a word.
pub(crate) fn sentence_length(item: &Item, sentence: &str) -> usize {
    match counts_characters(item) && !item.tokenized {
        true => spaced_as_zh(sentence).split_whitespace().count(),
        false => sentence.split_whitespace().count(),
    }
}

/// Whether the item's language is written without spaces. Wrong candidates have no say, since a
/// translation may keep words of its source.
fn counts_characters(item: &Item) -> bool {
    let has_unspaced = |text: &String| text.chars().any(is_unspaced);
    if !item.references.is_empty() {
        return item.references.iter().any(has_unspaced);
    }
    let has_gold = item.has_gold();
    let right = item.candidates.iter().filter(|candidate| candidate.gold || !has_gold);
    right.filter_map(|candidate| candidate.string.as_ref()).any(has_unspaced)
}

/// Each candidate's string, empty if it has none. A tree's words are spelt as the references are.
pub(super) fn candidate_texts(item: &Item) -> impl Iterator<Item = Cow<'_, str>> {
    let is_print = !(item.references.is_empty() || is_tokenized(item));
    item.candidates.iter().map(move |candidate| match is_print {
        true => candidate.printed().unwrap_or_default(),
        false => candidate.string.as_deref().unwrap_or_default().into(),
    })
}

/// `text` as it is compared. Translations keep their case, as in sacreBLEU.
pub(super) fn normalized<'a>(item: &Item, text: &'a str) -> Cow<'a, str> {
    let text = composed(text);
    if item.is_nbest || is_tokenized(item) { text } else { text.to_lowercase().into() }
}

fn is_tokenized(item: &Item) -> bool {
    item.tokenized || item.references_tokenized
}

/// `text` with white space between its words.
fn spaced(item: &Item, text: &str, by_characters: bool) -> String {
    let text = normalized(item, text).into_owned();
    match (is_tokenized(item), by_characters) {
        (true, _) => text,
        (false, true) => spaced_as_zh(&text),
        (false, false) => spaced_as_13a(text),
    }
}

fn number(numbers: &mut FxHashMap<String, Word>, word: &str) -> Word {
    numbers.get(word).copied().unwrap_or_else(|| {
        let next = numbers.len() as Word;
        numbers.insert(word.to_owned(), next);
        next
    })
}

fn distinct(sentences: impl Iterator<Item = Vec<Word>>) -> Vec<Vec<Word>> {
    let mut sentences: Vec<_> = sentences.filter(|words| !words.is_empty()).collect();
    sentences.sort_unstable();
    sentences.dedup();
    sentences
}

/// Sets the punctuation of `text` apart by the rules of NIST's mteval-v13a, which are
/// sacreBLEU's default.
fn spaced_as_13a(mut text: String) -> String {
    for (entity, character) in [("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")] {
        if text.contains(entity) {
            text = text.replace(entity, character);
        }
    }
    set_apart(&format!(" {text} "), |_| false)
}

/// Does as sacreBLEU's `zh`, and to the other scripts without spaces what that does to Chinese.
fn spaced_as_zh(text: &str) -> String {
    set_apart(text.trim(), |character| {
        is_unspaced(character)
            || matches!(character,
                '\u{2001}'..='\u{2a6d}' // punctuation and symbols
                | '\u{2e80}'..='\u{2fff}' // radicals
                | '\u{3200}'..='\u{33ff}' // enclosed and squared signs
                | '\u{fe10}'..='\u{fe1f}' | '\u{fe30}'..='\u{fe4f}' // vertical forms
                | '\u{ff00}'..='\u{ffef}') // full and half widths
    })
}

/// Puts spaces around ASCII punctuation and each character that `is_word`. The passes run in
/// mteval's order, since each sees the spaces of the one before.
fn set_apart(text: &str, is_word: impl Fn(char) -> bool) -> String {
    let mut spaced = Vec::new();
    for character in text.chars() {
        if character.is_ascii_punctuation() && !".,-'".contains(character) || is_word(character) {
            spaced.extend([' ', character, ' ']);
        } else {
            spaced.push(character);
        }
    }
    let stop = |character| character == '.' || character == ',';
    let spaced =
        rewrite_pairs(&spaced, |a, b| (!a.is_ascii_digit() && stop(b)).then_some([a, ' ', b, ' ']));
    let spaced =
        rewrite_pairs(&spaced, |a, b| (stop(a) && !b.is_ascii_digit()).then_some([' ', a, ' ', b]));
    let spaced =
        rewrite_pairs(&spaced, |a, b| (a.is_ascii_digit() && b == '-').then_some([a, ' ', b, ' ']));
    spaced.into_iter().collect()
}

/// Replaces the pairs that `rule` accepts, from left to right and without overlap.
fn rewrite_pairs(mut text: &[char], rule: impl Fn(char, char) -> Option<[char; 4]>) -> Vec<char> {
    let mut rewritten = Vec::with_capacity(text.len() + 16);
    while let [first, second, after @ ..] = text {
        if let Some(replacement) = rule(*first, *second) {
            rewritten.extend(replacement);
            text = after;
        } else {
            rewritten.push(*first);
            text = &text[1..];
        }
    }
    rewritten.extend(text);
    rewritten
}
