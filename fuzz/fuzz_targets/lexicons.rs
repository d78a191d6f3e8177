//! A lexicon as TDL or as a table, and a file that it may include.
#![no_main]

use realrank::tree::{lexicon, tdl};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    drop((tdl::statements(&text), lexicon::parse_table(&text)));
    // A slash could name a file outside the folder.
    if text.contains(":include") && !text.contains('/') {
        let folder = realrank_fuzz::write_parts(input, &["top.tdl", "words.tdl"]);
        if let Err(error) = lexicon::read(&[folder.join("top.tdl")], Default::default()) {
            assert!(error.to_string().contains("input"), "{error}");
        }
    }
});
