//! A translation n-best list: read, written in each way, and read again.
#![no_main]

use realrank::formats::moses::{self, Output};
use realrank_fuzz::{items, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let first_id = (input.len() % 2 == 0).then_some(0);
    for item in items::check(moses::read_items(lines(input), first_id)) {
        let order: Vec<usize> = (0..item.candidates.len()).collect();
        let scores = vec![-0.5; order.len()];
        for mode in [Output::Best, Output::Reordered, Output::Feature] {
            let mut written = Vec::new();
            moses::write_ranked(&mut written, &item, &order, &scores, mode).unwrap();
            items::check(moses::read_items(lines(&written), None));
        }
    }
});
