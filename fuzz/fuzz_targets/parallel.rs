//! Parallel files of translations.
#![no_main]

use realrank::formats::parallel;
use realrank_fuzz::{items, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    items::check(parallel::read_items(input.split(|&byte| byte == b'\x0c').map(lines).collect()));
});
