//! Packed strings, expanded and scored with a language model, and as forests.
#![no_main]

use std::collections::BTreeSet;

use realrank::formats::packed::read_items;
use realrank::lfg::packed_string;
use realrank_fuzz::{fixtures, forests, items, lines, ranking};

/// Each brace may double the strings, and a few large expansions would take all the time.
const MAX_BARS: usize = 12;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.iter().filter(|&&byte| byte == b'|').count() > MAX_BARS {
        return;
    }
    for item in items::check(read_items(lines(input)).map(|read| read?.unpack(&Default::default())))
    {
        let strings = item.candidates.iter().take(8).filter_map(|one| one.string.as_deref());
        ranking::score_sentences(&fixtures::LM, &strings.collect::<Vec<_>>());
    }
    let text = String::from_utf8_lossy(input);
    if let Ok(strings) = packed_string::expand(&text) {
        let forest = packed_string::forest(&text).unwrap();
        let found: BTreeSet<_> = forest.unpack().unwrap().map(|tree| tree.string).collect();
        assert_eq!(found, BTreeSet::from_iter(strings));
        forests::check_search(&forest);
    }
});
