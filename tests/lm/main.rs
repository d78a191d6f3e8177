//! N-gram language models, checked against a plain scorer and other toolkits' files.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod arpa;
mod command;
#[path = "../common/counting_allocator.rs"]
mod counting_allocator;
mod damage;
mod estimation;
mod plain;
mod ranking;
mod scoring;
mod tokenizer;
mod toolkits;
mod version1;

use std::io::Cursor;

use realrank::Result;
use realrank::files::Lines;
use realrank::lm::{EstimateOptions, Estimator, LanguageModel, SentenceScore};

fn try_import(arpa: &str) -> Result<(LanguageModel, Vec<String>)> {
    let lines = Lines::new(Box::new(Cursor::new(arpa.to_owned())), "test.arpa".as_ref());
    LanguageModel::from_arpa(lines, false)
}

fn import(arpa: &str) -> LanguageModel {
    try_import(arpa).unwrap().0
}

fn export(lm: &LanguageModel) -> String {
    let mut arpa = Vec::new();
    lm.write_arpa(&mut arpa).unwrap();
    String::from_utf8(arpa).unwrap()
}

fn estimate(text: &str, options: EstimateOptions) -> LanguageModel {
    let mut estimator = Estimator::new(options).unwrap();
    text.lines().for_each(|line| estimator.add(line).unwrap());
    estimator.finish().unwrap().0
}

fn file_bytes(lm: &LanguageModel) -> Vec<u8> {
    let scratch = common::Scratch::new();
    lm.save(scratch.path("lm")).unwrap();
    std::fs::read(scratch.path("lm")).unwrap()
}

fn score_all(
    lm: &LanguageModel,
    sentences: &[impl AsRef<str>],
    tokenized: bool,
) -> Vec<SentenceScore> {
    let mut scores = Vec::new();
    lm.score_all(&sentences.iter().map(AsRef::as_ref).collect::<Vec<_>>(), tokenized, &mut scores);
    scores
}

/// Words on both sides of each length at which the word table changes its method.
const WORDS: [&str; 12] = [
    "a",
    "b",
    "ab",
    "é",
    "eightchr",
    "ninechars",
    "twelve_chars",
    "twelve_charsx",
    "twelve_charsy",
    "sixteen_chars_16",
    "a_word_that_is_longer_than_the_sixty_four_bytes_which_are_scanned_at_once",
    "c",
];

/// A sentence of up to `longest` words, the first words being the most likely.
fn random_sentence(random: &mut fastrand::Rng, longest: usize) -> String {
    let length = random.usize(..=longest);
    let word = |_| WORDS[random.usize(..WORDS.len()).min(random.usize(..WORDS.len()))];
    (0..length).map(word).collect::<Vec<_>>().join(" ")
}

fn random_text(seed: u64, lines: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..lines).map(|_| random_sentence(&mut random, 9) + "\n").collect()
}
