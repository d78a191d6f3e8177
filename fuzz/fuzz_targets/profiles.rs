//! The tables of a profile, read as items.
#![no_main]

use realrank::files::Encoding;
use realrank::formats::{Warnings, profile};
use realrank_fuzz::{items, write_parts};

const FILES: [&str; 8] =
    ["relations", "item", "parse", "result", "preference", "tree", "edge", "virtual"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // In `virtual`, a slash could name a folder elsewhere.
    if input.contains(&b'/') {
        return;
    }
    let folder = write_parts(input, &FILES);
    if let Ok(read) = profile::read_packed_items(folder, Encoding::default(), Warnings::to(drop)) {
        items::check(read.map(|packed| Ok(packed?.item)));
    }
});
