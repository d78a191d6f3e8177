//! Counts n-grams by sorting, one order at a time.
//!
//! Once every place in the text has the index of the n-gram that ends there, an n-gram of the next
//! order is a pair of such an index and a word.

use rayon::slice::ParallelSliceMut;

use super::options::EstimateOptions;
use crate::Result;
use crate::base::memory;
use crate::lm::table::NgramKey;
use crate::lm::vocabulary::{BEGIN, WordId};

/// Marks a place too near the start of its sentence for an n-gram to end there.
const NO_NGRAM: u32 = u32::MAX;

/// The distinct n-grams of one order. Those with the same context are neighbours.
#[derive(Default)]
pub(super) struct Counts {
    /// As in [`Order`](crate::lm::compile::Order). Unigrams have none.
    pub keys: Vec<NgramKey>,
    /// The index in the order below of all but the first word. Unigrams have none.
    pub suffixes: Vec<u32>,
    pub counts: Vec<u32>,
}

/// One n-gram in the text.
struct Occurrence {
    context: u32,
    word: WordId,
    end: u32,
}

impl Occurrence {
    fn ngram(&self) -> u64 {
        u64::from(self.context) << 32 | u64::from(self.word)
    }
}

impl Counts {
    /// From the unigrams, which are indexed by their ids, up to the options' order.
    pub fn of_every_order(
        text: Vec<WordId>,
        words: usize,
        options: &EstimateOptions,
    ) -> Result<Vec<Self>> {
        let mut counts = memory::filled(0, words)?;
        text.iter().for_each(|&id| counts[id as usize] += 1);
        counts[BEGIN as usize] = 0;
        let mut orders = vec![Self { counts, ..Self::default() }];
        let mut ending_at = memory::with_capacity(text.len())?;
        ending_at.extend(&text);
        let mut occurrences = memory::with_capacity(text.len())?;
        for _ in 1..options.order {
            options.stop.check()?;
            occurrences.clear();
            for end in 1..text.len() {
                let (context, word) = (ending_at[end - 1], text[end]);
                if context != NO_NGRAM && word != BEGIN {
                    occurrences.push(Occurrence { context, word, end: end as u32 });
                }
            }
            occurrences.par_sort_unstable_by_key(Occurrence::ngram);
            orders.push(Self::of_sorted(&occurrences, &mut ending_at)?);
        }
        Ok(orders)
    }

    /// Also moves `ending_at` on from the order below to this one.
    fn of_sorted(occurrences: &[Occurrence], ending_at: &mut [u32]) -> Result<Self> {
        let runs = || occurrences.chunk_by(|one, other| one.ngram() == other.ngram());
        let distinct = runs().count();
        let mut keys = memory::with_capacity(distinct)?;
        let mut counts = memory::with_capacity(distinct)?;
        let mut suffixes = memory::with_capacity(distinct)?;
        for run in runs() {
            keys.push(NgramKey::new(run[0].context, run[0].word));
            counts.push(run.len() as u32);
            suffixes.push(run[0].end);
        }
        // The scattered reads and writes have loops of their own, with no branch to hold them up.
        suffixes.iter_mut().for_each(|end| *end = ending_at[*end as usize]);
        ending_at.fill(NO_NGRAM);
        let (mut distinct, mut last) = (0, None);
        for occurrence in occurrences {
            distinct += u32::from(last.replace(occurrence.ngram()) != Some(occurrence.ngram()));
            ending_at[occurrence.end as usize] = distinct - 1;
        }
        Ok(Self { keys, suffixes, counts })
    }
}
