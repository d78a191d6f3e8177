//! A list of strings, ranked by their own features, in total and per word.
#![no_main]

use realrank::Candidate;
use realrank_fuzz::fixtures::{PER_WORD_RANKER, STRING_RANKER};
use realrank_fuzz::{SEPARATOR, ranking};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let strings: Vec<_> = input.split(char::from(SEPARATOR)).map(Candidate::from_string).collect();
    for ranker in [&*STRING_RANKER, &*PER_WORD_RANKER] {
        ranker.rank(&strings).unwrap();
        ranking::check_list(ranker, &strings);
        ranking::check_list(&ranker.for_tokenized(), &strings);
    }
});
