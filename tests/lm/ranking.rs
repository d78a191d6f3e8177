//! What a ranker makes of a language model.

use realrank::{Candidate, Ranker};

use crate::common::assert_close;
use crate::*;

fn ranker_log10_probs(lm: &LanguageModel, strings: &[&str]) -> Vec<f64> {
    let ranker = Ranker::builder().lm(lm.clone()).build().unwrap();
    let candidates: Vec<_> = strings.iter().copied().map(Candidate::from_string).collect();
    let scores = ranker.rank(&candidates).unwrap().scores;
    scores.iter().map(|ln_prob| ln_prob / std::f64::consts::LN_10).collect()
}

#[test]
fn an_unknown_word_is_below_the_rarest_possible_word_and_in_no_ngram() {
    let lm = import(
        "\\data\\\nngram 1=6\nngram 2=2\n\\1-grams:\n-0.5 <unk> -0.125\n-99 <s>\n-1 </s>\n\
         -1 a -0.25\n-4 rare\n-99 never\n\\2-grams:\n-0.1 a <unk>\n-0.1 <unk> </s>\n\\end\\",
    );
    let scores = ranker_log10_probs(&lm, &["a rare", "a xqzt"]);
    assert_close(scores[0], -1.0 - 4.25 - 1.0, 1e-6);
    assert_close(scores[1], -1.0 - 6.25 - 1.0, 1e-6);
    assert_close(lm.score("a xqzt").log10_prob, -1.2, 1e-6);
}

#[test]
fn replacing_a_known_word_by_an_unknown_one_lowers_the_score() {
    let text = random_text(1, 300);
    let limited = EstimateOptions { vocabulary_limit: Some(6), ..Default::default() };
    let version1 = LanguageModel::from_bytes(include_bytes!("version1/imported.lm")).unwrap();
    let cases = [
        (estimate(&text, EstimateOptions::default()), text.as_str()),
        (estimate(&text, limited), &text),
        (version1, "the café is well known"),
    ];
    for (lm, sentences) in cases {
        for sentence in sentences.lines().take(40) {
            let words: Vec<&str> = sentence.split_whitespace().collect();
            for place in (0..words.len()).filter(|&at| lm.score(words[at]).unknown_words == 0) {
                let changed = [&words[..place], &["xqzt"], &words[place + 1..]].concat().join(" ");
                let scores = ranker_log10_probs(&lm, &[sentence, &changed]);
                assert!(scores[0] > scores[1], "{changed}: {scores:?}");
            }
        }
    }
}
