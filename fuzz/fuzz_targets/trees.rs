//! A list of bracketed trees, ranked with every template, on its own and among derivations.
#![no_main]

use realrank::tree::brackets;
use realrank::{Candidate, Structure};
use realrank_fuzz::fixtures::{DERIVATION_RANKER, DERIVATIONS};
use realrank_fuzz::{SEPARATOR, ranking};

fn candidate(tree: &str) -> Candidate<'_> {
    Candidate::default().structure(Structure::Tree(tree))
}

/// Whatever reads a tree accepts the same texts, and an error gives its place.
fn is_sound(tree: &str) -> bool {
    let fault = brackets::outline(tree).err().map(|error| error.to_string());
    assert_eq!(brackets::sentence(tree).err().map(|error| error.to_string()), fault);
    assert!(fault.as_ref().is_none_or(|message| message.contains("byte ")), "{fault:?}");
    fault.is_none()
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (sound, broken): (Vec<_>, Vec<_>) =
        input.split(char::from(SEPARATOR)).partition(|tree| is_sound(tree));
    for tree in broken.into_iter().filter(|tree| !tree.trim().is_empty()) {
        assert!(DERIVATION_RANKER.rank(&[candidate(tree)]).is_err());
    }
    if sound.is_empty() {
        return;
    }
    let trees: Vec<_> = sound.into_iter().map(candidate).collect();
    ranking::check_list(&DERIVATION_RANKER, &trees);

    // Both readers add to one graph of shared subtrees.
    let derivations = ranking::derivations(DERIVATIONS.as_bytes());
    let pairs = trees.into_iter().zip(derivations.into_iter().cycle());
    let mixed: Vec<_> = pairs.flat_map(|(tree, derivation)| [derivation, tree]).collect();
    DERIVATION_RANKER.rank(&mixed).unwrap();
    ranking::check_list(&DERIVATION_RANKER, &mixed);
});
