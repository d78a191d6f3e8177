//! The back-off rule on a map of strings: the reference for everything fast.

use std::collections::HashMap;

pub struct PlainModel {
    pub order: usize,
    /// The log10 probability and back-off weight of each n-gram.
    pub ngrams: HashMap<String, (f64, f64)>,
}

impl PlainModel {
    /// Reads ARPA text that has tabs between its fields.
    pub fn new(arpa: &str) -> Self {
        let entry = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            let backoff = fields.get(2).map_or(0.0, |field| field.parse().unwrap());
            Some((fields.get(1)?.to_string(), (fields[0].parse().unwrap(), backoff)))
        };
        let order = arpa.lines().filter(|line| line.starts_with("ngram ")).count();
        Self { order, ngrams: arpa.lines().filter_map(entry).collect() }
    }

    /// Of the last word after the others.
    pub fn log10_prob(&self, words: &[&str]) -> f64 {
        let words = &words[words.len().saturating_sub(self.order)..];
        if let Some(&(prob, _)) = self.ngrams.get(&words.join(" ")) {
            return prob;
        }
        let context = self.ngrams.get(&words[..words.len() - 1].join(" "));
        context.map_or(0.0, |&(_, backoff)| backoff) + self.log10_prob(&words[1..])
    }

    pub fn score(&self, sentence: &str) -> f64 {
        let known = |word| if self.ngrams.contains_key(word) { word } else { "<unk>" };
        let words = sentence.split_ascii_whitespace().map(known);
        let words: Vec<&str> = ["<s>"].into_iter().chain(words).chain(["</s>"]).collect();
        (1..words.len()).map(|last| self.log10_prob(&words[..=last])).sum()
    }
}
