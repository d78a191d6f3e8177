//! The output of ACE.
#![no_main]

use realrank::formats::ace;
use realrank_fuzz::{items, name, stream};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    items::check(ace::read_items(stream(input), name()));
});
