//! Scores a list of sentences, doing once what they have in common.
//!
//! Sentences become paths through a [`Graph`] of words in context; [`Lookups`] gives each node its
//! probability; and each path is summed from left to right, so that sharing changes no bit.

mod graph;
mod lookups;
mod memo;
mod scan;

use graph::{Graph, NodeId, ROOT};
use lookups::Lookups;
use memo::Memo;

use super::layout::Sections;
use super::tokenizer::Tokenizer;
use super::vocabulary::{END, UNKNOWN, Vocabulary, WordKey};
use crate::store::hash_text;

/// A batch ends with the sentence that takes it past one of these, so that it stays in the cache.
const BATCH_NODES: usize = 4096;
const BATCH_STEPS: usize = 1 << 16;
/// Scratch space that has held a longer sentence is given back.
const KEPT_SENTENCE_BYTES: usize = 1 << 16;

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

/// How to get a sentence's score once the lookups are done.
enum Plan {
    /// It equals the sentence with this index.
    Repeat(usize),
    /// It starts with `shared` words of the last path, and goes on for `steps` nodes.
    Path { shared: usize, steps: usize },
}

/// The place after a word of the last sentence.
#[derive(Clone, Copy)]
struct Mark {
    offset: usize,
    state: NodeId,
}

/// Buffers for scoring. They carry no result from one call to the next.
#[derive(Default)]
pub(crate) struct LmScratch {
    text: String,
    last_text: String,
    spare_text: String,
    marks: Vec<Mark>,
    seen_sentences: Memo,
    graph: Graph,
    steps: Vec<NodeId>,
    plans: Vec<Plan>,
    lookups: Lookups,
    /// The score of the last path before each of its nodes, and after all of them.
    sums: Vec<SentenceScore>,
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
        out.clear();
        let vocabulary = sections.vocabulary();
        let is_list = sentences.len() > 1;
        while out.len() < sentences.len() {
            self.start_batch(sections.order);
            for index in out.len()..sentences.len() {
                if is_list && let Some(earlier) = self.earlier_copy(sentences, index) {
                    self.plans.push(Plan::Repeat(earlier));
                } else {
                    std::mem::swap(&mut self.text, &mut self.last_text);
                    let (spare, text) = (&mut self.spare_text, &mut self.text);
                    tokenizer.tokenize(sentences[index], tokenized, spare, text);
                    match is_list {
                        true => self.add_path(vocabulary, Graph::find_or_add),
                        false => self.add_path(vocabulary, Graph::add),
                    }
                }
                let steps = self.steps.len() + self.plans.len();
                if self.graph.nodes().len() >= BATCH_NODES || steps >= BATCH_STEPS {
                    break;
                }
            }
            self.lookups.run(sections, self.graph.nodes());
            self.sum_paths(out);
        }
        let texts = [&self.text, &self.last_text, &self.spare_text];
        if texts.iter().any(|text| text.capacity() > KEPT_SENTENCE_BYTES) {
            *self = Self::default();
        }
    }

    fn start_batch(&mut self, order: usize) {
        self.graph.reset(order);
        self.text.clear();
        self.marks.clear();
        self.steps.clear();
        self.plans.clear();
    }

    /// Generators give one string several times, with different trees.
    fn earlier_copy(&mut self, sentences: &[&str], index: usize) -> Option<usize> {
        let guess = self.seen_sentences.guess(hash_text(sentences[index].as_bytes()));
        let earlier = std::mem::replace(guess, index as u32) as usize;
        (earlier < index && sentences[earlier] == sentences[index]).then_some(earlier)
    }

    /// Plans the path of `self.text`. `step` gives the node for a word and the state after it.
    #[inline]
    fn add_path(
        &mut self,
        vocabulary: Vocabulary,
        step: impl Fn(&mut Graph, NodeId, WordKey) -> (NodeId, NodeId),
    ) {
        self.text.push_str(scan::PADDING);
        let text = self.text.as_bytes();
        let common = scan::common_prefix(text, self.last_text.as_bytes());
        let shared = self.marks.partition_point(|mark| mark.offset < common);
        self.marks.truncate(shared);
        let mut mark = self.marks.last().copied().unwrap_or(Mark { offset: 0, state: ROOT });
        while let Some((word, offset)) = scan::next_word(text, mark.offset, vocabulary) {
            let (node, state) = step(&mut self.graph, mark.state, word);
            mark = Mark { offset, state };
            self.marks.push(mark);
            self.steps.push(node);
        }
        self.steps.push(step(&mut self.graph, mark.state, WordKey::of_id(END)).0);
        self.plans.push(Plan::Path { shared, steps: self.marks.len() + 1 - shared });
    }

    fn sum_paths(&mut self, out: &mut Vec<SentenceScore>) {
        let matches = self.lookups.matches();
        let mut remaining = self.steps.as_slice();
        self.sums.resize(1, SentenceScore::default());
        for plan in &self.plans {
            let score = match *plan {
                Plan::Repeat(earlier) => out[earlier],
                Plan::Path { shared, steps } => {
                    let path;
                    (path, remaining) = remaining.split_at(steps);
                    self.sums.truncate(shared + 1);
                    let mut sum = self.sums[shared];
                    self.sums.extend(path.iter().map(|&node| {
                        let found = &matches[node as usize];
                        sum.log10_prob += f64::from(found.log10_prob);
                        sum.unknown_words += u32::from(found.word == UNKNOWN);
                        sum
                    }));
                    SentenceScore { words: (shared + steps - 1) as u32, ..sum }
                }
            };
            out.push(score);
        }
    }
}
