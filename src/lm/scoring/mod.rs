//! Scores sentences, alone or as a list, in bounded scratch space.
//!
//! Sentences become paths through a [`Graph`] of words in context; [`Lookups`] gives each node its
//! probability; and each path is summed from left to right, so that sharing changes no bit.

mod graph;
mod lookups;
mod memo;
mod paths;
mod scan;

use graph::Graph;
use lookups::Lookups;
use paths::Paths;

use super::layout::Sections;
use super::vocabulary::{END, WordKey};
use crate::words::tokenizer::Tokenizer;

/// Lookups run when the graph has this many nodes, so that it stays in the cache.
const BATCH_NODES: usize = 4096;
/// A longer sentence is scored alone, piece by piece.
const MAX_SHARING_BYTES: usize = 4096;
/// A text buffer that has grown larger is given back.
const KEPT_TEXT_BYTES: usize = 1 << 16;

/// What a language model makes of a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SentenceScore {
    /// The log10 probability of the words and then the end marker, after the start marker.
    pub log10_prob: f64,
    /// The number of words and punctuation marks, without the markers.
    pub words: u32,
    /// How many of them the model does not know.
    pub unknown_words: u32,
}

/// A log10 probability and a count of unknown words, which one instruction can add as a pair.
#[derive(Clone, Copy, Default)]
struct Sum([f64; 2]);

impl Sum {
    #[inline]
    fn plus(self, term: Self) -> Self {
        Self([self.0[0] + term.0[0], self.0[1] + term.0[1]])
    }

    #[inline]
    fn over(self, words: usize) -> SentenceScore {
        SentenceScore {
            log10_prob: self.0[0],
            words: words as u32,
            unknown_words: self.0[1] as u32,
        }
    }
}

/// Buffers for scoring. They carry no result from one call to the next.
#[derive(Default)]
pub(crate) struct LmScratch {
    text: String,
    spare_text: String,
    graph: Graph,
    paths: Paths,
    lookups: Lookups,
}

impl LmScratch {
    pub(super) fn score(
        &mut self,
        sections: Sections,
        tokenizer: &Tokenizer,
        sentences: &[&str],
        tokenized: bool,
        out: &mut Vec<SentenceScore>,
    ) {
        let tokenize = |sentence: &str, scratch: &mut Self| {
            tokenizer.tokenize(sentence, tokenized, &mut scratch.spare_text, &mut scratch.text);
            scratch.text.push_str(scan::PADDING);
        };
        out.clear();
        while let rest @ [first, ..] = &sentences[out.len()..] {
            self.graph.reset(sections.order);
            if rest.len() == 1 || first.len() > MAX_SHARING_BYTES {
                tokenize(first, self);
                out.push(self.score_alone(sections));
                if self.text.capacity().max(self.spare_text.capacity()) > KEPT_TEXT_BYTES {
                    (self.text, self.spare_text) = Default::default();
                }
            } else {
                self.score_some(sections, rest, tokenize, out);
            }
        }
    }

    /// Scores `self.text`, without looking for anything to share.
    fn score_alone(&mut self, sections: Sections) -> SentenceScore {
        let Self { text, graph, lookups, .. } = self;
        let (mut sum, mut summed_nodes, mut words) = (Sum::default(), 1, 0);
        let mut add_up = |graph: &mut Graph| {
            lookups.run(sections, graph.nodes());
            sum = lookups.terms()[summed_nodes..].iter().copied().fold(sum, Sum::plus);
            graph.keep_only_context();
            summed_nodes = graph.nodes().len();
        };
        scan::for_each_word(text.as_bytes(), 0, sections.vocabulary(), |word, _| {
            graph.append(word);
            words += 1;
            if graph.nodes().len() >= BATCH_NODES {
                add_up(graph);
            }
        });
        graph.append(WordKey::of_id(END));
        add_up(graph);
        sum.over(words)
    }

    /// Scores as many of the first `sentences` as make one batch.
    fn score_some(
        &mut self,
        sections: Sections,
        sentences: &[&str],
        tokenize: impl Fn(&str, &mut Self),
        out: &mut Vec<SentenceScore>,
    ) {
        let vocabulary = sections.vocabulary();
        self.graph.reset_sharing(sentences.len());
        self.paths.reset(sentences.len());
        for sentence in sentences.iter().take_while(|text| text.len() <= MAX_SHARING_BYTES) {
            if !self.paths.add_if_repeat(sentences) {
                tokenize(sentence, self);
                self.paths.add(&mut self.text, vocabulary, &mut self.graph);
            }
            if self.graph.nodes().len() >= BATCH_NODES || self.paths.is_full() {
                break;
            }
        }
        self.lookups.run(sections, self.graph.nodes());
        self.paths.add_up(self.lookups.terms(), out);
    }
}
