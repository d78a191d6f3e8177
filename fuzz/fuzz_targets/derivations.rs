//! A list of derivations, ranked with every template.
#![no_main]

use realrank::Candidate;
use realrank::tree::udf;
use realrank_fuzz::fixtures::DERIVATION_RANKER;
use realrank_fuzz::{SEPARATOR, ranking};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let all = ranking::derivations(input);
    ranking::check_list(&DERIVATION_RANKER, &all);
    // One broken tree fails the list, so the others get a second turn.
    let trees = input.split(|&byte| byte == SEPARATOR).filter_map(|tree| str::from_utf8(tree).ok());
    let sound = trees.filter(|tree| udf::outline(tree).is_ok());
    let sound: Vec<_> = sound.map(|tree| Candidate::with_derivation("a b", tree)).collect();
    if sound.len() < all.len() {
        assert!(DERIVATION_RANKER.rank(&all).is_err());
        ranking::check_list(&DERIVATION_RANKER, &sound);
    }
});
