//! An ARPA file, then perhaps sentences: imported, scored, exported and imported again.
#![no_main]

use realrank::LanguageModel;
use realrank_fuzz::ranking::score_sentences;
use realrank_fuzz::{SEPARATOR, lines};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let (arpa, tokenized) = (parts.next().unwrap_or_default(), input.len().is_multiple_of(4));
    let Ok((lm, _)) = LanguageModel::from_arpa(lines(arpa), tokenized) else { return };
    let mut sentences: Vec<&str> = parts.filter_map(|part| str::from_utf8(part).ok()).collect();
    sentences.extend(["a b a c.", "a b a", ""]);
    let scores = score_sentences(&lm, &sentences);
    assert!(scores.iter().all(|score| score.is_finite()), "{scores:?}");

    let mut exported = Vec::new();
    lm.write_arpa(&mut exported).unwrap();
    let (again, _) = LanguageModel::from_arpa(lines(&exported), tokenized).unwrap();
    assert_eq!(score_sentences(&again, &sentences), scores);
});
