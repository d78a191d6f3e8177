//! The spaces and capitals of a string, which splitting it into words throws away.

use super::templates::StringTemplate;
use super::vocabulary::Vocabulary;
use crate::base::{Symbol, hash_text, mix};
use crate::features::{END, LexicalTypes, START, Sink};
use crate::words::blocks::run_length;

const GROUP: Symbol<'static> = Symbol::constant(StringTemplate::Typography.name());
const SMALL: Symbol<'static> = Symbol::constant("a");
const CAPITAL: Symbol<'static> = Symbol::constant("A");
const DIGIT: Symbol<'static> = Symbol::constant("0");
const SPACE: Symbol<'static> = Symbol::constant("_");
const STOP: Symbol<'static> = Symbol::constant("stop");
const MARK: Symbol<'static> = Symbol::constant("mark");
/// As in `</b>`. Its last character alone would look like that of `<b>`.
const END_TAG: Symbol<'static> = Symbol::constant("end-tag");

pub(super) struct Typography<'a, Out> {
    pub(super) vocabulary: &'a mut Vocabulary,
    pub(super) lexicon: LexicalTypes<'a>,
    pub(super) sink: &'a mut Out,
}

impl<Out: Sink> Typography<'_, Out> {
    #[inline]
    pub(super) fn count(&mut self, string: &str) {
        self.sink.set_template(StringTemplate::Typography.id());
        self.sink.count_symbols(&[GROUP, START, kind(string.chars().next(), END)], 1);
        let skips_spaces = !string.contains("  ");
        let is_plain = |byte: u8| byte.is_ascii_lowercase() | ((byte == b' ') & skips_spaces);
        let mut at = run_length(string.as_bytes(), 0, is_plain);
        while at < string.len() {
            at += self.count_at(&string[..at], &string[at..]);
            at += run_length(string.as_bytes(), at, is_plain);
        }
    }

    /// Counts what `rest` starts with, and returns its length.
    fn count_at(&mut self, before: &str, rest: &str) -> usize {
        if rest.starts_with(' ') && !before.ends_with(' ') {
            return 1;
        }
        // Most strings start with a capital, which is counted already.
        if before.is_empty() && rest.starts_with(|it: char| it.is_ascii_uppercase()) {
            return 1;
        }
        let word = leading_word(rest);
        if !word.is_empty() {
            if word.starts_with(char::is_uppercase) && before.ends_with(' ') {
                self.count_capital(kind(before.chars().nth_back(1), START), word);
            }
            return word.len();
        }
        let tag = rest.strip_prefix("</").map(|name| 2 + leading_word(name).len());
        let tag = tag.filter(|&end| rest[end..].starts_with('>'));
        let length = tag.map_or_else(|| rest.ceil_char_boundary(1), |end| end + 1);
        let (left, right) =
            (kind(before.chars().next_back(), START), kind(rest[length..].chars().next(), END));
        let mark = &rest[..length];
        if self.sink.open(
            [left.hash, right.hash, hash_text(mark.as_bytes())].into_iter().fold(GROUP.hash, mix),
        ) {
            let mark = match mark {
                " " => SPACE,
                _ if tag.is_some() => END_TAG,
                _ => {
                    let form = self.vocabulary.word(mark, self.lexicon).form;
                    self.vocabulary.symbol(form)
                }
            };
            self.sink.count_symbols(&[GROUP, left, mark], 1);
            self.sink.count_symbols(&[GROUP, mark, right], 1);
            self.sink.count_symbols(&[GROUP, left, mark, right], 1);
            self.sink.close();
        }
        length
    }

    /// After a mark it may start a sentence, and after a word its class tells if it is a name.
    fn count_capital(&mut self, before: Symbol<'_>, word: &str) {
        if self.sink.open(mix(mix(CAPITAL.hash, before.hash), hash_text(word.as_bytes()))) {
            let class = self.vocabulary.word(&word.to_lowercase(), self.lexicon).class;
            self.sink.count_symbols(&[GROUP, before, SPACE, CAPITAL], 1);
            if before.hash != STOP.hash {
                self.sink.count_symbols(&[GROUP, CAPITAL, self.vocabulary.symbol(class)], 1);
            }
            self.sink.close();
        }
    }
}

fn leading_word(text: &str) -> &str {
    &text[..text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len())]
}

#[inline]
fn kind(character: Option<char>, none: Symbol<'static>) -> Symbol<'static> {
    match character {
        None => none,
        Some(' ') => SPACE,
        Some('.' | '!' | '?') => STOP,
        Some(it) if it.is_uppercase() => CAPITAL,
        Some(it) if it.is_alphabetic() => SMALL,
        Some(it) if it.is_numeric() => DIGIT,
        Some(_) => MARK,
    }
}
