use crate::counting_allocator::{ALLOCATIONS, HELD_BYTES};
use crate::*;

#[test]
fn warm_scoring_allocates_nothing() {
    let options = EstimateOptions { normalize_numbers: true, ..Default::default() };
    let lm = estimate(&random_text(1, 50), options);
    let text = random_text(2, 200) + "ΟΔΟΣ, it’s 12 É!";
    let sentences: Vec<&str> = text.lines().collect();
    let mut scores = Vec::new();
    let mut work = || {
        lm.score_all(&sentences, false, &mut scores);
        assert_eq!(lm.score(sentences[200]), scores[200]);
    };
    (0..3).for_each(|_| work());
    let before = ALLOCATIONS.get();
    work();
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn huge_input_leaves_no_huge_buffers() {
    let lm = estimate(&random_text(1, 50), EstimateOptions::default());
    let long_list: Vec<String> = (0..70_000).map(|number| format!("a {number}")).collect();
    for sentences in [long_list, vec!["a b ".repeat(300_000), "a".into(), "b".into(), "c".into()]] {
        let before = HELD_BYTES.get();
        score_all(&lm, &sentences, true);
        assert!(HELD_BYTES.get() - before < 1 << 20);
    }
}
