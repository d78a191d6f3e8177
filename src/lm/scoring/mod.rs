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
    /// At most `u32::MAX`, which no common prefix is taken to pass.
    offset: u32,
    state: NodeId,
}

/// A log10 probability and a count of unknown words, which one instruction can add as a pair.
type Sum = [f64; 2];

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
    /// What each node adds to a path.
    terms: Vec<Sum>,
    /// The sum of the last path before each of its nodes, and after all of them.
    sums: Vec<Sum>,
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
            self.start_batch(sections.order, is_list.then_some(sentences.len() - out.len()));
            for index in out.len()..sentences.len() {
                if is_list && let Some(earlier) = self.earlier_copy(sentences, out.len(), index) {
                    self.plans.push(Plan::Repeat(earlier));
                } else {
                    std::mem::swap(&mut self.text, &mut self.last_text);
                    let (spare, text) = (&mut self.spare_text, &mut self.text);
                    tokenizer.tokenize(sentences[index], tokenized, spare, text);
                    match is_list {
                        true => self.add_path::<true>(vocabulary),
                        false => self.add_path::<false>(vocabulary),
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

    fn start_batch(&mut self, order: usize, listed_sentences: Option<usize>) {
        self.graph.reset(order);
        if let Some(sentences) = listed_sentences {
            self.graph.reset_sharing(sentences);
            self.seen_sentences.reset(8 * sentences);
        }
        self.text.clear();
        self.marks.clear();
        self.steps.clear();
        self.plans.clear();
    }

    /// Generators give one string several times, with different trees.
    fn earlier_copy(&mut self, sentences: &[&str], batch: usize, index: usize) -> Option<usize> {
        let guess = self.seen_sentences.guess(hash_text(sentences[index].as_bytes()));
        let earlier = batch + usize::from(std::mem::replace(guess, (index - batch) as u16));
        (earlier < index && sentences[earlier] == sentences[index]).then_some(earlier)
    }

    /// Plans the path of `self.text`. Looking for nodes to share pays only in a list.
    #[inline(never)]
    fn add_path<const SHARE: bool>(&mut self, vocabulary: Vocabulary) {
        self.text.push_str(scan::PADDING);
        let text = self.text.as_bytes();
        let common = saturated(scan::common_prefix(text, self.last_text.as_bytes()));
        let shared =
            self.marks.iter().map(|mark| u32::from(mark.offset < common)).sum::<u32>() as usize;
        self.marks.truncate(shared);
        let Mark { offset, mut state } =
            *self.marks.last().unwrap_or(&Mark { offset: 0, state: ROOT });
        let Self { graph, marks, steps, .. } = self;
        scan::for_each_word(
            text,
            offset as usize,
            vocabulary,
            #[inline(always)]
            |word, offset| {
                let node;
                (node, state) = graph.step::<SHARE>(state, word);
                marks.push(Mark { offset: saturated(offset), state });
                steps.push(node);
            },
        );
        steps.push(graph.step::<SHARE>(state, WordKey::of_id(END)).0);
        self.plans.push(Plan::Path { shared, steps: self.marks.len() + 1 - shared });
    }

    fn sum_paths(&mut self, out: &mut Vec<SentenceScore>) {
        self.terms.clear();
        self.terms.extend(self.lookups.matches().iter().map(|found| {
            [f64::from(found.log10_prob), f64::from(u8::from(found.word == UNKNOWN))]
        }));
        let terms = self.terms.as_slice();
        let mut remaining = self.steps.as_slice();
        for plan in &self.plans {
            let score = match *plan {
                Plan::Repeat(earlier) => out[earlier],
                Plan::Path { shared, steps } => {
                    let path;
                    (path, remaining) = remaining.split_at(steps);
                    let sum = sum_path(path, terms, &mut self.sums, shared);
                    let words = (shared + steps - 1) as u32;
                    SentenceScore { log10_prob: sum[0], words, unknown_words: sum[1] as u32 }
                }
            };
            out.push(score);
        }
    }
}

/// Goes on from `sums[shared]` through the nodes of `path`, and records every sum on the way.
#[inline]
fn sum_path(path: &[NodeId], terms: &[Sum], sums: &mut Vec<Sum>, shared: usize) -> Sum {
    if sums.len() <= shared + path.len() {
        sums.resize(shared + path.len() + 1, Sum::default());
    }
    let mut sum = sums[shared];
    for (recorded, &node) in sums[shared + 1..].iter_mut().zip(path) {
        let term = terms[node as usize];
        sum = [sum[0] + term[0], sum[1] + term[1]];
        *recorded = sum;
    }
    sum
}

#[inline]
fn saturated(offset: usize) -> u32 {
    offset.try_into().unwrap_or(u32::MAX)
}
