//! Undoes what another tokenizer did to a text, where the vocabulary has the words as people write
//! them: `do n't`, `don &apos;t`, `&quot;` and `-LRB-`.

use super::characters::words;
use super::known::{KnownWords, plain_form};

/// A quick test that most sentences fail.
#[inline]
pub(super) fn may_be_tokenized(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3_iter(b'&', b'-', b'\'', bytes).any(|at| {
        let before = &bytes[..at];
        bytes[at] == b'&' || matches!(before, [] | [.., b' '] | [.., b' ', b'n' | b'N'])
    })
}

/// Fills the empty `out` with the words of `text`, each followed by a space.
pub(super) fn restore(text: &str, known: &dyn KnownWords, out: &mut String) {
    let is_known = |word: &str| known.exact(word).is_some();
    let mut last_start = 0;
    for word in words(text) {
        let start = out.len();
        if is_known(word) || !word.contains(['&', '-', '\'']) {
            out.push_str(word);
        } else {
            let plain = plain_form(word);
            let last_word = out[last_start..].trim_end();
            if is_clitic(&plain) && !last_word.is_empty() && is_known(&[last_word, &plain].concat())
            {
                out.pop();
                out.extend([&plain, " "]);
                continue;
            }
            let is_escaped_clitic = word.starts_with('&') && is_clitic(&plain);
            out.push_str(if is_escaped_clitic || is_known(&plain) { &plain } else { word });
        }
        out.push(' ');
        last_start = start;
    }
}

fn is_clitic(word: &str) -> bool {
    word.eq_ignore_ascii_case("n't")
        || word.strip_prefix('\'').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}
