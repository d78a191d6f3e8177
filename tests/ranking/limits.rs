use realrank::limits::{MAX_CANDIDATES, MAX_DEPTH, MAX_STRUCTURE_BYTES};
use realrank::{Candidate, ErrorKind};

use crate::fixtures::*;

#[test]
fn input_beyond_a_limit_is_refused() {
    let kind = |list: &[Candidate<'_>]| ranker(MEM).rank(list).unwrap_err().kind();
    assert_eq!(kind(&vec![Candidate::default(); MAX_CANDIDATES + 1]), ErrorKind::Limit);
    let padded = format!("{DOGS_BARK}{}", " ".repeat(MAX_STRUCTURE_BYTES));
    assert_eq!(kind(&[Candidate::with_derivation("", &padded)]), ErrorKind::Limit);
    assert_eq!(
        kind(&[Candidate::with_derivation("", &"(1 s 0 0 1 ".repeat(MAX_DEPTH + 1))]),
        ErrorKind::Limit
    );
}

#[test]
fn a_repeated_subtree_counts_towards_the_depth() {
    let nested = |levels: usize, inner: &str| {
        format!("{}{inner}{}", "(1 s 0 0 1 ".repeat(levels), ")".repeat(levels))
    };
    let first = format!("(77 top 0 0 2 {})", nested(MAX_DEPTH - 3, DOGS_BARK));
    let second = nested(1, &first);
    let list = [Candidate::with_derivation("", &first), Candidate::with_derivation("", &second)];
    let error = ranker(MEM).rank(&list).unwrap_err();
    assert_eq!((error.kind(), error.candidate()), (ErrorKind::Limit, Some(1)));
}

#[test]
#[ignore = "slow in a debug build"]
fn the_largest_inputs_rank_on_a_small_stack() {
    let work = || {
        let ranker = ranker(MEM);
        let many = vec![Candidate::with_derivation("", DOGS_BARK); MAX_CANDIDATES];
        assert!(ranker.rank(&many).unwrap().scores.iter().all(|&score| score == 1.825));
        let copies = MAX_STRUCTURE_BYTES / DOGS_BARK.len() - 1;
        let wide = format!("(1 top 0 0 2 {})", DOGS_BARK.repeat(copies));
        let explained = ranker.explain(&[Candidate::with_derivation("", &wide)], &[0]).unwrap();
        crate::common::assert_close(explained[0].score, 1.625 * copies as f64 + 0.2, 1e-6);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
