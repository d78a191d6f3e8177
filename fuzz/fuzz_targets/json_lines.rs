//! One line of JSON Lines.
#![no_main]

use realrank::formats::jsonl;
use realrank_fuzz::{items, name};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let item = jsonl::parse_item(&String::from_utf8_lossy(input), 1);
    items::check([item.map_err(|error| error.in_file(name()))].into_iter());
});
