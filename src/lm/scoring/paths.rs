//! The paths of a batch of sentences through the graph. A sentence that came before has no path
//! of its own, and the words that one has in common with the start of the last are not read again.

use super::dictionary::Dictionary;
use super::graph::{Graph, NodeId, Place, ROOT};
use super::scan;
use super::sum::{SentenceScore, Sum};
use crate::lm::vocabulary::{END, WordKey};

const BATCH_SENTENCES: usize = 4096;
const BATCH_STEPS: usize = 1 << 16;

/// How to get a sentence's score once the lookups are done.
enum Plan {
    /// It equals the sentence with this index in the batch.
    Repeat(usize),
    /// It starts with `shared` words of the last path, and goes on for `steps` nodes.
    Path { shared: usize, steps: usize },
}

/// How far a path has come at the end of a word.
#[derive(Clone, Copy)]
struct Progress {
    words: u32,
    place: Place,
}

const START: Progress = Progress { words: 0, place: Place::START };

#[derive(Default)]
pub(super) struct Paths {
    plans: Vec<Plan>,
    /// The nodes of all paths, and then room for more.
    steps: Vec<NodeId>,
    step_count: usize,
    last_text: String,
    /// By offset in `last_text`. Only the entries at its start and at its words' ends are valid.
    last_progress: Vec<Progress>,
    /// The sum of the last path before each of its nodes, and after all of them.
    last_sums: Vec<Sum>,
}

impl Paths {
    pub fn reset(&mut self) {
        self.plans.clear();
        self.step_count = 0;
        self.last_text.clear();
    }

    pub fn is_full(&self) -> bool {
        self.plans.len() >= BATCH_SENTENCES || self.step_count >= BATCH_STEPS
    }

    /// Adds a sentence that equals the one with this index in the batch.
    #[inline]
    pub fn add_repeat(&mut self, earlier: usize) {
        self.plans.push(Plan::Repeat(earlier));
    }

    /// Adds the next sentence by its padded `text`, and leaves another buffer in that one's place.
    #[inline(never)]
    pub fn add(&mut self, text: &mut String, dictionary: &Dictionary, graph: &mut Graph) {
        let bytes = text.as_bytes();
        // The text has fewer words than bytes.
        let steps =
            &mut at_least(&mut self.steps, self.step_count + bytes.len(), ROOT)[self.step_count..];
        let progress = at_least(&mut self.last_progress, bytes.len(), START);
        let common = scan::common_prefix(bytes, self.last_text.as_bytes());
        let offset = scan::last_word_end(&bytes[..common]);
        let Progress { words: shared, mut place } = progress[offset];
        let mut count = 0;
        scan::for_each_word(
            bytes,
            offset,
            dictionary,
            #[inline(always)]
            |word, end| {
                steps[count] = graph.step(&mut place, word);
                count += 1;
                progress[end] = Progress { words: shared + count as u32, place };
            },
        );
        steps[count] = graph.step(&mut place, WordKey::of_id(END));
        self.step_count += count + 1;
        self.plans.push(Plan::Path { shared: shared as usize, steps: count + 1 });
        std::mem::swap(text, &mut self.last_text);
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
    let sums = at_least(sums, shared + path.len() + 1, Sum::default());
    let mut sum = sums[shared];
    for (recorded, &node) in sums[shared + 1..].iter_mut().zip(path) {
        sum = sum.plus(terms[node as usize]);
        *recorded = sum;
    }
    sum
}

/// The first `length` values of `buffer`, which grows if it has fewer.
#[inline]
fn at_least<Value: Copy>(buffer: &mut Vec<Value>, length: usize, filler: Value) -> &mut [Value] {
    if buffer.len() < length {
        buffer.resize(length, filler);
    }
    &mut buffer[..length]
}
