//! A translation n-best list: read, written in each way, and read again.
#![no_main]

use realrank::formats::moses::{self, NbestOptions};
use realrank::formats::write_best;
use realrank_fuzz::{items, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let first_id = input.len().is_multiple_of(2).then_some(0);
    let options = NbestOptions { first_id, ..NbestOptions::default() };
    for item in items::check(moses::read_items(lines(input), options)) {
        let order: Vec<usize> = (0..item.candidates.len()).rev().collect();
        let [mut best, mut reordered, mut extended] = [Vec::new(), Vec::new(), Vec::new()];
        write_best(&mut best, &item, &order).unwrap();
        moses::write_reordered(&mut reordered, &item, &order).unwrap();
        moses::write_with_feature(&mut extended, &item, &vec![-0.5; order.len()]).unwrap();
        for written in [best, reordered, extended] {
            items::check(moses::read_items(lines(&written), NbestOptions::default()));
        }
    }
});
