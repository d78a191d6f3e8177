//! Packed strings, expanded and scored with a language model.
#![no_main]

use realrank_fuzz::{fixtures, items, lines, ranking};

/// Each brace may double the strings, and a few large expansions would take all the time.
const MAX_BARS: usize = 14;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.iter().filter(|&&byte| byte == b'|').count() > MAX_BARS {
        return;
    }
    for item in items::check(realrank::formats::packed::read_items(lines(input), false)) {
        let strings = item.candidates.iter().take(8).filter_map(|one| one.string.as_deref());
        ranking::score_sentences(&fixtures::LM, &strings.collect::<Vec<_>>());
    }
});
