//! The output of ACE.
#![no_main]

use realrank::formats::{Warnings, ace};
use realrank_fuzz::{items, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    items::check(ace::read_items(lines(input), Warnings::to(drop)));
});
