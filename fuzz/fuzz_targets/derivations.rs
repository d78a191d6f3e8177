//! A list of derivations, ranked with every template.
#![no_main]

use realrank::Structure;
use realrank::formats::udf;
use realrank_fuzz::{fixtures, ranking};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let mut candidates = ranking::derivations(&text);
    ranking::check_list(&fixtures::DERIVATION_RANKER, &candidates);
    // One broken tree fails the list, so the others get a second turn.
    let count = candidates.len();
    candidates.retain(|candidate| {
        matches!(candidate.structure, Some(Structure::Derivation(tree)) if udf::outline(tree).is_ok())
    });
    if candidates.len() < count {
        ranking::check_list(&fixtures::DERIVATION_RANKER, &candidates);
    }
});
