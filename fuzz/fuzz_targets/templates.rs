//! Templates, as a file and with a slot.
#![no_main]

use realrank::Forest;
use realrank::formats::templates::read_items;
use realrank_fuzz::{forests, items, lines};

/// Each bar may double the strings, and a few large forests would take all the time.
const MAX_BARS: usize = 12;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.iter().filter(|&&byte| byte == b'|').count() > MAX_BARS {
        return;
    }
    items::check(read_items(lines(input)).map(|read| read?.unpack(&Default::default())));
    let text = String::from_utf8_lossy(input);
    let only_string = |forest: Forest| Vec::from_iter(forest.unpack().unwrap().map(|it| it.string));
    let escaped = text.replace('\\', r"\\").replace('{', r"\{").replace('}', r"\}");
    assert_eq!(only_string(Forest::from_template(&escaped, &[]).unwrap()), [&*text]);
    assert_eq!(only_string(Forest::from_template("{a}", &[("a", &text)]).unwrap()), [&*text]);
    if let Ok(forest) = Forest::from_template(&text, &[("a", "{b|c}")]) {
        forests::check_search(&forest);
    }
});
