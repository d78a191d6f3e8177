//! Plain text: read, written with a candidate on each line, and read again.
#![no_main]

use realrank::formats::plain_lines;
use realrank_fuzz::{items, lines};

/// The strings of each item.
fn read(text: &[u8]) -> Vec<Vec<String>> {
    let items = items::check(plain_lines::read_items(lines(text))).into_iter();
    items.map(|item| item.candidates.into_iter().map(|one| one.string.unwrap()).collect()).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let items = read(input);
    let mut text = String::new();
    for strings in &items {
        assert!(!strings.is_empty() && strings.iter().all(|string| !string.trim().is_empty()));
        // Indented, because a byte order mark at the very start of a line is dropped.
        text.extend(strings.iter().flat_map(|string| [" ", string, "\n"]));
        text.push('\n');
    }
    assert_eq!(read(text.as_bytes()), items);
});
