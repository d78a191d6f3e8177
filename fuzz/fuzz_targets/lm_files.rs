//! A damaged language model file, opened and used.
#![no_main]

use realrank::LanguageModel;
use realrank_fuzz::binary::{add_seed, repaired};
use realrank_fuzz::fixtures::LM;

const SENTENCES: [&str; 4] = ["a b a c.", "A b's c, 12 É", "a b a b a b a b a b a b", ""];

libfuzzer_sys::fuzz_target!(init: add_seed("trigrams", |path| LM.save(path)), |input: &[u8]| {
    let Ok(lm) = LanguageModel::from_bytes(&repaired(input)) else { return };
    lm.verify().unwrap();
    drop((lm.describe(), lm.tokenize(SENTENCES[1])));
    for tokenized in [false, true] {
        lm.score_all(&SENTENCES, tokenized, &mut Vec::new());
    }
    drop(lm.write_arpa(&mut Vec::new()));
});
