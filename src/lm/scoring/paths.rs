//! The paths of a batch of sentences through the graph. A sentence that came before has no path
//! of its own, and the words that one has in common with the start of the last are not read again.

use super::graph::{Graph, NodeId, ROOT};
use super::memo::Memo;
use super::{SentenceScore, Sum, scan};
use crate::base::hash_text;
use crate::lm::vocabulary::{END, Vocabulary, WordKey};

const BATCH_SENTENCES: usize = 4096;
const BATCH_STEPS: usize = 1 << 16;
const MEMO_SLOTS_PER_SENTENCE: usize = 8;

/// How to get a sentence's score once the lookups are done.
enum Plan {
    /// It equals the sentence with this index in the batch.
    Repeat(usize),
    /// It starts with `shared` words of the last path, and goes on for `steps` nodes.
    Path { shared: usize, steps: usize },
}

/// The place after a word.
#[derive(Clone, Copy)]
struct Mark {
    offset: u32,
    state: NodeId,
}

const START: Mark = Mark { offset: 0, state: ROOT };

#[derive(Default)]
pub(super) struct Paths {
    plans: Vec<Plan>,
    steps: Vec<NodeId>,
    seen_sentences: Memo,
    last_text: String,
    last_marks: Vec<Mark>,
    /// The sum of the last path before each of its nodes, and after all of them.
    last_sums: Vec<Sum>,
}

impl Paths {
    pub fn reset(&mut self, sentences: usize) {
        self.plans.clear();
        self.steps.clear();
        self.seen_sentences.reset(sentences * MEMO_SLOTS_PER_SENTENCE);
        self.last_text.clear();
        self.last_marks.clear();
    }

    pub fn is_full(&self) -> bool {
        self.plans.len() >= BATCH_SENTENCES || self.steps.len() >= BATCH_STEPS
    }

    /// Adds the next of `sentences` if it is known to have come before. Generators give one string
    /// several times, with different trees.
    #[inline]
    pub fn add_if_repeat(&mut self, sentences: &[&str]) -> bool {
        let index = self.plans.len();
        let guess = self.seen_sentences.guess(hash_text(sentences[index].as_bytes()));
        let earlier = usize::from(std::mem::replace(guess, index as u16));
        let is_repeat = earlier < index && sentences[earlier] == sentences[index];
        if is_repeat {
            self.plans.push(Plan::Repeat(earlier));
        }
        is_repeat
    }

    /// Adds the next sentence by its padded `text`, and leaves another buffer in that one's place.
    pub fn add(&mut self, text: &mut String, vocabulary: Vocabulary, graph: &mut Graph) {
        let Self { steps, last_marks: marks, last_text, .. } = self;
        let common = scan::common_prefix(text.as_bytes(), last_text.as_bytes()) as u32;
        // Counting beats a binary search, since it has no branch.
        let shared = marks.iter().map(|mark| u32::from(mark.offset < common)).sum::<u32>() as usize;
        marks.truncate(shared);
        let Mark { offset, mut state } = *marks.last().unwrap_or(&START);
        scan::for_each_word(
            text.as_bytes(),
            offset as usize,
            vocabulary,
            #[inline(always)]
            |word, end| {
                let node;
                (node, state) = graph.find_or_add(state, word);
                marks.push(Mark { offset: end as u32, state });
                steps.push(node);
            },
        );
        steps.push(graph.find_or_add(state, WordKey::of_id(END)).0);
        self.plans.push(Plan::Path { shared, steps: marks.len() + 1 - shared });
        std::mem::swap(text, last_text);
    }

    /// Fills the empty `out` with each sentence's score, given what each node adds.
    pub fn add_up(&mut self, terms: &[Sum], out: &mut Vec<SentenceScore>) {
        let mut remaining = self.steps.as_slice();
        for plan in &self.plans {
            out.push(match *plan {
                Plan::Repeat(earlier) => out[earlier],
                Plan::Path { shared, steps } => {
                    let path;
                    (path, remaining) = remaining.split_at(steps);
                    sum_path(path, terms, &mut self.last_sums, shared).over(shared + steps - 1)
                }
            });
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
        sum = sum.plus(terms[node as usize]);
        *recorded = sum;
    }
    sum
}
