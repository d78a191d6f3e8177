//! What fairseq prints.
#![no_main]

use realrank::formats::fairseq;
use realrank_fuzz::{items, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match fairseq::read_items(lines(input)) {
        Ok(read) => items::check(read),
        Err(error) => items::check([Err(error)].into_iter()),
    };
});
