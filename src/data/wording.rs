//! Compares sentences by their words, and then by how those are punctuated.
//!
//! Generators and people disagree on spacing (`well- known`, `do n't`, `犬 が`), so a sentence is
//! taken as its letters with a gap before each, and some gaps may or may not end a word.

use std::mem;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::words::unicode::composed;

/// A sentence, taken apart for comparison.
pub(crate) struct Wording {
    /// What its words are made of, in lower case: letters, marks, digits and symbols.
    letters: String,
    /// One before each letter, and one after the last.
    gaps: Vec<Gap>,
    /// The punctuation of all the gaps, in order, but for hyphens.
    marks: Vec<char>,
}

#[derive(Clone, Copy)]
struct Gap {
    boundary: Boundary,
    /// Where its punctuation ends in `marks`.
    marks_end: u32,
    has_hyphen: bool,
    has_space: bool,
    precedes_capital: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    InsideWord,
    BetweenWords,
    Either,
}

/// How two sentences with the same words differ. The fields are in the order of their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Difference {
    punctuation: usize,
    hyphens: usize,
    spaces_and_capitals: usize,
}

impl Wording {
    pub(crate) fn of(sentence: &str) -> Self {
        let text: Vec<char> = composed(sentence.trim()).chars().map(plain_mark).collect();
        let mut wording = Self { letters: String::new(), gaps: Vec::new(), marks: Vec::new() };
        let mut gap_start = 0;
        for (at, &letter) in text.iter().enumerate().filter(|&(at, _)| is_letter(&text, at)) {
            let gap = &text[gap_start..at];
            wording.add_gap(
                gap,
                boundary(&text[..gap_start], gap, &text[at..]),
                letter.is_uppercase(),
            );
            wording.letters.push(folded(letter));
            gap_start = at + 1;
        }
        wording.add_gap(&text[gap_start..], Boundary::Either, false);
        wording
    }

    fn add_gap(&mut self, gap: &[char], boundary: Boundary, precedes_capital: bool) {
        let is_mark =
            |mark: &&char| **mark != '-' && !mark.is_whitespace() && !is_invisible(**mark);
        self.marks.extend(gap.iter().filter(is_mark));
        self.gaps.push(Gap {
            boundary,
            marks_end: self.marks.len() as u32,
            has_hyphen: gap.contains(&'-'),
            has_space: gap.iter().any(|character| character.is_whitespace()),
            precedes_capital,
        });
    }

    /// Equal for sentences with the same words, and empty for mere punctuation.
    pub(crate) fn letters(&self) -> &str {
        &self.letters
    }

    /// `None` unless the two have the same words.
    pub(crate) fn difference(&self, other: &Self) -> Option<Difference> {
        if self.letters != other.letters {
            return None;
        }
        let mut difference = Difference::default();
        for ((own, own_marks), (theirs, their_marks)) in self.each_gap().zip(other.each_gap()) {
            let boundaries = [own.boundary, theirs.boundary];
            if own.boundary != theirs.boundary && !boundaries.contains(&Boundary::Either) {
                return None;
            }
            difference.punctuation += edits(own_marks, their_marks);
            difference.hyphens += usize::from(own.has_hyphen != theirs.has_hyphen);
            difference.spaces_and_capitals += usize::from(own.has_space != theirs.has_space)
                + usize::from(own.precedes_capital != theirs.precedes_capital);
        }
        Some(difference)
    }

    /// How many marks differ, wherever they stand. This serves where the words differ too.
    pub(crate) fn unshared_marks(&self, other: &Self) -> usize {
        edits(&self.marks, &other.marks)
    }

    fn each_gap(&self) -> impl Iterator<Item = (Gap, &[char])> {
        let mut start = 0;
        self.gaps.iter().map(move |&gap| {
            let end = gap.marks_end as usize;
            (gap, &self.marks[mem::replace(&mut start, end)..end])
        })
    }
}

/// A quick test, which looks no further than the first character outside ASCII.
pub(crate) fn may_have_same_letters(one: &str, other: &str) -> bool {
    let counts = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    (one.bytes().filter(counts).zip(other.bytes().filter(counts)))
        .take_while(|(one, other)| one.is_ascii() && other.is_ascii())
        .all(|(one, other)| one.eq_ignore_ascii_case(&other))
}

/// The marks to add, drop or replace to turn one run of them into the other, in any order.
fn edits(one: &[char], other: &[char]) -> usize {
    if one == other {
        return 0;
    }
    let (mut one, mut other) = (one.to_vec(), other.to_vec());
    let longer = one.len().max(other.len());
    one.sort_unstable();
    other.sort_unstable();
    let mut shared = 0;
    for mark in one.into_iter().rev() {
        while other.pop_if(|last| *last > mark).is_some() {}
        shared += usize::from(other.pop_if(|last| *last == mark).is_some());
    }
    longer - shared
}

fn folded(letter: char) -> char {
    match letter {
        // A capital sigma does not show which of the two small ones it stands for.
        'ς' => 'σ',
        // Only `İ` becomes two characters, of which the second is its dot.
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

/// One spelling for the marks that typists and typesetters write differently.
fn plain_mark(character: char) -> char {
    match character {
        '‘' | '’' | 'ʼ' | '`' | '´' => '\'',
        '“' | '”' | '„' => '"',
        '‐' | '‑' | '−' => '-',
        _ => character,
    }
}

/// Whether `text[at]` is part of a word, so that a sentence without it says something else.
fn is_letter(text: &[char], at: usize) -> bool {
    if text[at].is_ascii_alphanumeric() {
        return true;
    }
    let before = at.checked_sub(1).map(|before| text[before]);
    let precedes_digit = text.get(at + 1).is_some_and(|next| next.is_numeric());
    let follows_digit = before.is_some_and(char::is_numeric);
    let starts_word = before.is_none_or(|before| before.is_whitespace() || before == '(');
    match text[at] {
        // Unicode counts these as punctuation, but they are read aloud.
        '%' | '‰' | '&' | '#' | '@' | '§' => true,
        '.' | '-' if starts_word && precedes_digit => true,
        '.' | ',' | ':' | '/' if follows_digit && precedes_digit => true,
        other => {
            let is_mark = other.general_category_group() == GeneralCategoryGroup::Punctuation;
            !(is_mark || other.is_whitespace() || is_invisible(other))
        }
    }
}

/// The soft hyphen, the zero-width space and the marks of direction.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// What `gap` is, between the letter that ends `before` and the one that starts `after`.
fn boundary(before: &[char], gap: &[char], after: &[char]) -> Boundary {
    let (Some(&left), right) = (before.last(), after[0]) else { return Boundary::Either };
    let is_negation = matches!(after, ['n' | 'N', '\'', 't' | 'T', ..]);
    let is_hyphenated = gap.contains(&'-') && !(left.is_numeric() && right.is_numeric());
    if is_negation || is_hyphenated || needs_no_space(left) || needs_no_space(right) {
        Boundary::Either
    } else if gap.iter().copied().all(is_invisible) {
        Boundary::InsideWord
    } else {
        Boundary::BetweenWords
    }
}

/// Symbols, and the scripts that are written without spaces.
fn needs_no_space(letter: char) -> bool {
    use GeneralCategoryGroup::{Punctuation, Symbol};
    if letter.is_ascii() {
        return letter.is_ascii_punctuation();
    }
    matches!(letter.general_category_group(), Symbol | Punctuation)
        || matches!(letter,
            '\u{e00}'..='\u{109f}' // Thai, Lao, Tibetan, Myanmar
            | '\u{1780}'..='\u{17ff}' // Khmer
            | '\u{2e80}'..='\u{9fff}' // kana and Han
            | '\u{f900}'..='\u{faff}'
            | '\u{ff66}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}')
}
