use realrank::{Candidate, Ranker};

use crate::counting_allocator::{ALLOCATIONS, HELD_BYTES};
use crate::fixtures::*;

#[test]
fn a_warm_ranker_allocates_nothing_per_candidate() {
    let ranker =
        Ranker::builder().model(import(MEM).unwrap()).lm(lm(ARPA)).lm_weight(1.0).build().unwrap();
    let trees: Vec<String> =
        (0..400).map(|number| DOGS_BARK.replace("Dogs", &format!("É{number}"))).collect();
    let list: Vec<_> =
        trees.iter().map(|tree| Candidate::with_derivation("Dogs bark", tree)).collect();
    let allocations = |list: &[Candidate<'_>]| {
        let before = ALLOCATIONS.get();
        ranker.rank(list).unwrap();
        ALLOCATIONS.get() - before
    };
    allocations(&list);
    // The results, the list of strings, and the one unknown entry.
    assert!(allocations(&list) <= 10);
}

#[test]
fn a_giant_structure_leaves_no_giant_buffers() {
    let ranker = ranker(MEM);
    let words: String =
        (0..60_000).map(|number| format!("({number} a 0 0 1 (\"{number}\"))")).collect();
    for tree in [format!("(1 s 0 0 1 {words})"), format!("(1 s 0 0 1 {words}{words}{words}{words}")]
    {
        let before = HELD_BYTES.get();
        drop(ranker.rank(&[Candidate::with_derivation("", &tree)]));
        assert!(HELD_BYTES.get() - before < 1 << 20);
    }
}
