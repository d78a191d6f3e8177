//! Spells a treebank's words as print does: `Kim does n't ( yet ) .` as "Kim doesn't (yet)."

use std::borrow::Cow;

const CLITICS: [&str; 7] = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"];
/// French and Italian words, without the apostrophe that joins them to the next.
const ELISIONS: [&str; 18] = [
    "c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "un", "all", "dall",
    "dell", "nell", "sull",
];

/// The neighbour from which no space parts a word.
#[derive(Clone, Copy, PartialEq)]
enum Joins {
    Neither,
    Previous,
    Next,
}

/// `words` has a space between each two.
pub(crate) fn as_in_print(words: &str) -> String {
    let mut printed = String::with_capacity(words.len());
    let (mut quotes, mut takes_space) = (OpenQuotes::default(), false);
    for word in words.split(' ') {
        let (spelt, joins) = quotes.read(word, &printed).unwrap_or_else(|| (word, joins(word)));
        if takes_space && joins != Joins::Previous && !touch(&printed, spelt) {
            printed.push(' ');
        }
        printed.push_str(spelt);
        takes_space = joins != Joins::Next;
    }
    printed
}

/// The quotation marks whose shape does not show which end they are.
#[derive(Default)]
struct OpenQuotes {
    double: bool,
    single: bool,
    low: bool,
    angled: bool,
}

impl OpenQuotes {
    /// How `word` is spelt and joined, if it is a quotation mark.
    fn read<'a>(&mut self, word: &'a str, before: &str) -> Option<(&'a str, Joins)> {
        let (spelt, opens, is_open) = match word {
            "``" => ("\"", true, &mut self.double),
            "''" => ("\"", false, &mut self.double),
            "\"" => (word, !self.double, &mut self.double),
            "`" => ("'", true, &mut self.single),
            // After an s it is a possessive.
            "'" => (word, !self.single && !before.ends_with(['s', 'S']), &mut self.single),
            "„" => (word, true, &mut self.low),
            "“" if self.low => (word, false, &mut self.low),
            "“" => return Some((word, Joins::Next)),
            "”" => (word, false, &mut self.low),
            "«" | "»" => (word, !self.angled, &mut self.angled),
            _ => return None,
        };
        *is_open = opens;
        Some((spelt, if opens { Joins::Next } else { Joins::Previous }))
    }
}

fn joins(word: &str) -> Joins {
    let is_one_of = |word: &str, list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_clitic = || word.contains(['\'', '’']) && is_one_of(&word.replace('’', "'"), &CLITICS);
    let is_elided = word.strip_suffix(['\'', '’']).is_some_and(|stem| is_one_of(stem, &ELISIONS));
    if word.chars().all(|mark| ".,;:!?…%)]}’،؛؟।".contains(mark)) || is_clitic() {
        Joins::Previous
    } else if matches!(word, "(" | "[" | "{" | "¿" | "¡" | "‘") || is_elided {
        Joins::Next
    } else {
        Joins::Neither
    }
}

/// Whether two texts meet without a space, as `$` and `5` do, or the words of Chinese and Japanese.
fn touch(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else {
        return false;
    };
    is_wide(last) || is_wide(first) || matches!(last, '$' | '£' | '#') && first.is_ascii_digit()
}

fn is_wide(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '！'..='ﾟ')
}

/// `text` without the spaces that a generator puts between words of Chinese or Japanese. Those
/// beside a word in another script stay, since the sentence may be in that script.
pub(crate) fn without_token_spaces(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_wide) {
        return text;
    }
    let closes_up =
        |one: char, other: char| is_wide(one) && (is_wide(other) || !other.is_alphabetic());
    let mut joined = String::with_capacity(text.len());
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        if let Some((last, first)) = joined.chars().next_back().zip(word.chars().next())
            && !(closes_up(last, first) || closes_up(first, last))
        {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined.into()
}

#[cfg(test)]
mod tests {
    use super::{as_in_print, without_token_spaces};

    #[test]
    fn only_chinese_and_japanese_lose_their_spaces() {
        for (spaced, joined) in [
            ("犬 が 3 回 吠え た 。", "犬が3回吠えた。"),
            ("你 姓 什么 ?", "你姓什么?"),
            ("The sign 狗 means a dog .", "The sign 狗 means a dog ."),
            ("개가 짖는다", "개가 짖는다"),
        ] {
            assert_eq!(without_token_spaces(spaced.into()), joined);
        }
    }

    #[test]
    fn marks_and_clitics_join_their_words() {
        for (words, printed) in [
            ("Kim does n't like Lee 's dog .", "Kim doesn't like Lee's dog."),
            ("I CA N'T , we ’re ( still ) out ... ?!", "I CAN'T, we’re (still) out...?!"),
            ("`` Say ` hi ' , '' he said", "\"Say 'hi',\" he said"),
            ("a \" b \" , \" c \" and ' d ' e", "a \"b\", \"c\" and 'd' e"),
            ("the dogs ' bowls cost $ 5 , or 3 % more", "the dogs' bowls cost $5, or 3% more"),
            ("er sagt „ ja “ und » nein « , “ so ”", "er sagt „ja“ und »nein«, “so”"),
            ("¿ Qué ? L' homme qu' il voit", "¿Qué? L'homme qu'il voit"),
            ("犬 が 3 回 吠え た 。", "犬が3回吠えた。"),
            ("goin' at .5 - in the '90s", "goin' at .5 - in the '90s"),
            ("", ""),
        ] {
            assert_eq!(as_in_print(words), printed);
        }
    }
}
