use realrank::lm::Smoothing;

use crate::common::{Scratch, assert_close};
use crate::plain::PlainModel;
use crate::*;

const METHODS: [Smoothing; 3] =
    [Smoothing::KneserNey, Smoothing::WittenBell, Smoothing::WittenBellBackoff];

fn assert_normalised(lm: &LanguageModel) {
    let plain = PlainModel::new(&export(lm));
    let is_predicted = |ngram: &&str| !ngram.contains(' ') && *ngram != "<s>";
    let words: Vec<&str> = plain.ngrams.keys().map(String::as_str).filter(is_predicted).collect();
    for context in plain.ngrams.keys().map(String::as_str).chain([""]) {
        let context: Vec<&str> = context.split_whitespace().collect();
        if context.len() < plain.order {
            let prob = |word| 10f64.powf(plain.log10_prob(&[&context[..], &[word]].concat()));
            assert_close(words.iter().copied().map(prob).sum(), 1.0, 1e-5);
        }
    }
}

#[test]
fn every_context_sums_to_one() {
    let text = random_text(1, 120);
    let shapes = [
        (1, vec![], None),
        (2, vec![], Some(2)),
        (3, vec![], None),
        (4, vec![0, 1], None),
        (5, vec![12, 12, 13], Some(9)),
    ];
    for smoothing in METHODS {
        for (order, prune, vocabulary_limit) in shapes.clone() {
            let options =
                EstimateOptions { order, smoothing, prune, vocabulary_limit, ..Default::default() };
            assert_normalised(&estimate(&text, options));
        }
    }
}

#[test]
fn a_tiny_text_gives_a_valid_model() {
    for smoothing in METHODS {
        for text in ["a", "a a a a a a", "a b\na b\na b\na b\na b"] {
            let lm = estimate(text, EstimateOptions { smoothing, ..Default::default() });
            assert_normalised(&lm);
            assert!(lm.score(text.lines().next().unwrap()).log10_prob > -3.0);
            assert!(lm.score("z").log10_prob > -10.0);
        }
    }
}

#[test]
fn pruning_drops_exactly_the_rare_ngrams() {
    let options = EstimateOptions { order: 3, prune: vec![0, 1], ..Default::default() };
    let plain = PlainModel::new(&export(&estimate("a b\na b c\nd b", options)));
    let mut longer: Vec<&String> =
        plain.ngrams.keys().filter(|ngram| ngram.contains(' ')).collect();
    longer.sort();
    assert_eq!(longer, ["<s> a", "<s> a b", "a b", "b </s>"]);
}

#[test]
fn the_vocabulary_is_the_most_frequent_words_and_the_kept_ones() {
    let scratch = Scratch::new();
    let keep_words = Some(scratch.write("keep", "Rare\r\nunseen\n").into());
    let options = EstimateOptions { vocabulary_limit: Some(2), keep_words, ..Default::default() };
    let lm = estimate("a a a b b b c c rare", options);
    assert_normalised(&lm);
    let unknown = ["a", "b", "c", "rare", "unseen"].map(|word| lm.score(word).unknown_words);
    assert_eq!(unknown, [0, 0, 1, 0, 0]);
}

#[test]
fn the_settings_travel_in_the_file() {
    let scratch = Scratch::new();
    let spelling_map =
        Some(scratch.write("map", "# British to American\nColour\tcolor\n\n").into());
    let options = EstimateOptions { normalize_numbers: true, spelling_map, ..Default::default() };
    let built = estimate("The colour of 1984.", options);
    let lm = LanguageModel::from_bytes(&file_bytes(&built)).unwrap();
    assert_eq!(lm.tokenize("COLOUR in the 1990s, 7"), ["color", "in", "the", "0s", ",", "0"]);
    assert_eq!(lm.score("the color of 12 ."), built.score("The colour of 1984."));
    assert!(lm.write_arpa(&mut Vec::new()).unwrap()[0].contains("spelling map"));
}

#[test]
fn the_file_is_the_same_after_export_and_import() {
    let lm = estimate(&random_text(2, 200), EstimateOptions::default());
    assert!(file_bytes(&lm) == file_bytes(&import(&export(&lm))));
}
