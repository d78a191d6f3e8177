//! Scores sentences, alone or as a list, in bounded scratch space.
//!
//! Sentences become paths through a [`Graph`] of words in context; [`Lookups`] gives each node its
//! probability; and each path is summed from left to right, so that sharing changes no bit.

mod dictionary;
mod graph;
mod lookups;
mod memo;
mod paths;
mod repeats;
mod scan;
mod sum;

use std::cell::RefCell;

use dictionary::Dictionary;
use graph::Graph;
use lookups::Lookups;
use paths::Paths;
use repeats::Repeats;
pub use sum::SentenceScore;
use sum::Sum;

use super::layout::Sections;
use super::vocabulary::{END, WordKey};
use crate::words::known::KnownWords;
use crate::words::tokenizer::{Tokenizer, TokenizerScratch};

/// Lookups run when the graph has this many nodes, so that it stays in the cache.
const BATCH_NODES: usize = 4096;
/// A longer sentence is scored alone, piece by piece.
const MAX_SHARING_BYTES: usize = 4096;
/// A text buffer that has grown larger is given back.
const KEPT_TEXT_BYTES: usize = 1 << 16;

/// A model, and how one call reads and scores text with it.
#[derive(Clone, Copy)]
pub(super) struct Scoring<'a> {
    pub sections: Sections<'a>,
    pub known: &'a dyn KnownWords,
    pub tokenizer: &'a Tokenizer,
    pub tokenized: bool,
    /// If set, an unknown word has this unigram probability and is in no longer n-gram.
    pub unknown_log10_prob: Option<f32>,
}

impl<'a> Scoring<'a> {
    fn dictionary(&self, spare: &'a RefCell<String>) -> Dictionary<'a> {
        let other_encodings = self.tokenizer.leaves_encodings(self.tokenized).then_some(self.known);
        Dictionary { vocabulary: self.sections.vocabulary(), other_encodings, spare }
    }

    /// Replaces `out` by the words of `sentence`, padded for scanning.
    #[inline]
    fn tokenize(&self, sentence: &str, scratch: &mut TokenizerScratch, out: &mut String) {
        self.tokenizer.tokenize(sentence, self.tokenized, self.known, scratch, out);
        out.push_str(scan::PADDING);
    }
}

/// Buffers for scoring. They carry no result from one call to the next.
#[derive(Default)]
pub(super) struct LmScratch {
    text: String,
    spare_word: RefCell<String>,
    tokenizer: TokenizerScratch,
    graph: Graph,
    repeats: Repeats,
    paths: Paths,
    lookups: Lookups,
    scores: Vec<SentenceScore>,
}

impl LmScratch {
    /// Hands `take` the scores of `sentences`, in order and a batch at a time.
    pub(super) fn score(
        &mut self,
        scoring: &Scoring,
        mut sentences: &[&str],
        take: &mut dyn FnMut(&[SentenceScore]),
    ) {
        while let [first, others @ ..] = sentences {
            self.graph.reset(scoring.sections.order);
            self.scores.clear();
            if others.is_empty() || first.len() > MAX_SHARING_BYTES {
                self.score_alone(scoring, first);
            } else {
                self.score_batch(scoring, sentences);
            }
            take(&self.scores);
            sentences = &sentences[self.scores.len()..];
        }
    }

    /// Scores one sentence, without looking for anything to share.
    fn score_alone(&mut self, scoring: &Scoring, sentence: &str) {
        let Self { text, spare_word, tokenizer, graph, lookups, .. } = self;
        scoring.tokenize(sentence, tokenizer, text);
        let dictionary = &scoring.dictionary(spare_word);
        let (mut sum, mut summed_nodes, mut words) = (Sum::default(), 1, 0);
        let mut add_up = |graph: &mut Graph| {
            lookups.run(scoring.sections, dictionary, scoring.unknown_log10_prob, graph.nodes());
            sum = lookups.terms()[summed_nodes..].iter().copied().fold(sum, Sum::plus);
            graph.keep_only_context();
            summed_nodes = graph.nodes().len();
        };
        scan::for_each_word(text.as_bytes(), 0, dictionary, |word, _| {
            graph.append(word);
            words += 1;
            if graph.nodes().len() >= BATCH_NODES {
                add_up(graph);
            }
        });
        graph.append(WordKey::of_id(END));
        add_up(graph);
        self.scores.push(sum.over(words));
        if self.text.capacity().max(self.tokenizer.text_capacity()) > KEPT_TEXT_BYTES {
            (self.text, self.spare_word, self.tokenizer) = Default::default();
        }
    }

    /// Scores as many of the first `sentences` as make one batch.
    fn score_batch(&mut self, scoring: &Scoring, sentences: &[&str]) {
        let dictionary = &scoring.dictionary(&self.spare_word);
        self.graph.reset_sharing(sentences.len());
        self.repeats.reset(sentences);
        self.paths.reset();
        let short = sentences.iter().take_while(|text| text.len() <= MAX_SHARING_BYTES);
        for (index, sentence) in short.enumerate() {
            if let Some(earlier) = self.repeats.earlier(sentences, index) {
                self.paths.add_repeat(earlier);
            } else {
                scoring.tokenize(sentence, &mut self.tokenizer, &mut self.text);
                self.paths.add(&mut self.text, dictionary, &mut self.graph);
            }
            if self.graph.nodes().len() >= BATCH_NODES || self.paths.is_full() {
                break;
            }
        }
        self.lookups.run(
            scoring.sections,
            dictionary,
            scoring.unknown_log10_prob,
            self.graph.nodes(),
        );
        self.paths.add_up(self.lookups.terms(), &mut self.scores);
    }
}
