//! Turns counts into probabilities and back-off weights, and prunes them.
//!
//! Every method gives an n-gram a share of its context's count and leaves the rest, with the
//! shares of pruned n-grams, to the order below (Chen and Goodman 1998). So each context's
//! probabilities sum to one, pruned or not.

use std::ops::Range;

use super::counts::Counts;
use super::options::{EstimateOptions, Smoothing};
use crate::Result;
use crate::base::memory;
use crate::lm::compile::{LOG10_ZERO, Order};
use crate::lm::table::{NgramKey, NgramWeights};
use crate::lm::vocabulary::{BEGIN, UNKNOWN};

/// What lmplz uses when asked to go on without estimates.
const FALLBACK_DISCOUNTS: Discounts = [0.0, 0.5, 1.0, 1.5];
/// With less than this left for unseen words, a context has seen them all.
const NOTHING_LEFT: f64 = 1e-6;
/// The most that estimating an order takes for each of its n-grams.
const BYTES_PER_NGRAM: usize = 28;

/// What to take from a count of 0, 1, 2, and 3 or more.
type Discounts = [f64; 4];

/// How one order divides a context's count.
#[derive(Clone, Copy)]
enum Shares {
    Discounted(Discounts),
    WittenBell,
}

impl Shares {
    fn whole(self, counts: &[u32]) -> f64 {
        let tokens: f64 = counts.iter().copied().map(f64::from).sum();
        match self {
            Self::Discounted(_) => tokens,
            Self::WittenBell => tokens + counts.len() as f64,
        }
    }

    fn part(self, count: u32) -> f64 {
        match self {
            Self::Discounted(discounts) => f64::from(count) - discounts[count.min(3) as usize],
            Self::WittenBell => f64::from(count),
        }
    }
}

/// The n-grams that survive pruning, with any warnings.
pub(super) fn estimate(
    mut all: Vec<Counts>,
    options: &EstimateOptions,
) -> Result<(Vec<Order>, Vec<String>)> {
    let mut orders: Vec<Order> = Vec::new();
    let mut without_discounts = Vec::new();
    let mut below = Estimated::default();
    for length in 1..=all.len() {
        let mut ngrams = all.remove(0);
        memory::check_available(ngrams.counts.len() * BYTES_PER_NGRAM)?;
        let threshold = options.prune_at(length);
        let kept: Vec<bool> = ngrams.counts.iter().map(|&count| count > threshold).collect();
        let shares = if options.smoothing == Smoothing::KneserNey {
            if let Some(longer) = all.first() {
                count_left_contexts(&mut ngrams.counts, &longer.suffixes);
            }
            Shares::Discounted(discounts(&ngrams.counts).unwrap_or_else(|| {
                without_discounts.push(length.to_string());
                FALLBACK_DISCOUNTS
            }))
        } else {
            Shares::WittenBell
        };
        let mut order = Order::default();
        below = match orders.last_mut() {
            None => estimate_unigrams(&ngrams.counts, shares, &mut order),
            Some(contexts) => {
                let interpolates = options.smoothing != Smoothing::WittenBellBackoff;
                let step = OrderEstimation {
                    ngrams: &ngrams,
                    kept: &kept,
                    shares,
                    interpolates,
                    below: &below,
                };
                step.run(contexts, &mut order)
            }
        };
        orders.push(order);
    }
    let warning = (!without_discounts.is_empty()).then(|| {
        let orders = without_discounts.join(", ");
        format!("the text is too small or too regular to estimate discounts at order {orders}; using 0.5, 1 and 1.5")
    });
    Ok((orders, warning.into_iter().collect()))
}

/// Replaces each count by the number of distinct words before the n-gram, where there are any.
/// An n-gram that starts a sentence has none, and keeps its count.
fn count_left_contexts(counts: &mut [u32], suffixes: &[u32]) {
    let mut contexts = vec![0; counts.len()];
    suffixes.iter().for_each(|&suffix| contexts[suffix as usize] += 1);
    for (count, contexts) in counts.iter_mut().zip(contexts) {
        *count = if contexts > 0 { contexts } else { *count };
    }
}

/// Chen and Goodman's equation 26, if the counts allow it.
fn discounts(counts: &[u32]) -> Option<Discounts> {
    let mut with_count = [0u64; 6];
    counts.iter().for_each(|&count| with_count[count.min(5) as usize] += 1);
    if with_count[1..=3].contains(&0) {
        return None;
    }
    let t = with_count.map(|ngrams| ngrams as f64);
    let y = t[1] / (t[1] + 2.0 * t[2]);
    let discount = |k: usize| k as f64 - (k + 1) as f64 * y * t[k + 1] / t[k];
    let discounts = [0.0, discount(1), discount(2), discount(3)];
    discounts[1..].iter().all(|&discount| discount > 0.0).then_some(discounts)
}

/// For each counted n-gram of an order, what the next order needs. Pruned ones hold filler.
#[derive(Default)]
struct Estimated {
    probs: Vec<f32>,
    /// Places among the n-grams that were kept.
    places: Vec<u32>,
}

fn estimate_unigrams(counts: &[u32], shares: Shares, order: &mut Order) -> Estimated {
    let predicted = (counts.len() - 1) as f64;
    let mut parts: Vec<f64> = counts.iter().map(|&count| shares.part(count)).collect();
    let added = match shares {
        Shares::Discounted(_) => (shares.whole(counts) - parts.iter().sum::<f64>()) / predicted,
        Shares::WittenBell => {
            // Each word was unknown when it first occurred.
            if counts[UNKNOWN as usize] == 0 {
                parts[UNKNOWN as usize] = counts.len() as f64;
            }
            1.0
        }
    };
    parts.iter_mut().for_each(|part| *part += added);
    parts[BEGIN as usize] = 0.0;
    let whole: f64 = parts.iter().sum();
    order.weights = parts.iter().map(|part| weights(part / whole)).collect();
    let probs = parts.iter().map(|part| (part / whole) as f32).collect();
    Estimated { probs, places: (0..counts.len() as u32).collect() }
}

/// The estimation of one order above the first.
struct OrderEstimation<'a> {
    ngrams: &'a Counts,
    kept: &'a [bool],
    shares: Shares,
    interpolates: bool,
    below: &'a Estimated,
}

impl OrderEstimation<'_> {
    /// Fills `order`, and sets the back-off weights of its `contexts`.
    fn run(&self, contexts: &mut Order, order: &mut Order) -> Estimated {
        let Counts { keys, suffixes, .. } = self.ngrams;
        let mut probs: Vec<f32> =
            suffixes.iter().map(|&at| self.below.probs[at as usize]).collect();
        let mut start = 0;
        for run in keys.chunk_by(|one, other| one.context() == other.context()) {
            let span = start..start + run.len();
            start = span.end;
            if self.kept[span.clone()].contains(&true) {
                let context = self.below.places[run[0].context() as usize];
                let backoff = self.estimate_context(span, &mut probs);
                contexts.weights[context as usize].log10_backoff = log10(backoff);
            }
        }
        let mut places = Vec::with_capacity(keys.len());
        let kept = self.kept.iter().filter(|&&kept| kept).count();
        *order = Order { keys: Vec::with_capacity(kept), weights: Vec::with_capacity(kept) };
        for ((key, &prob), &kept) in keys.iter().zip(&probs).zip(self.kept) {
            places.push(order.keys.len() as u32);
            if kept {
                order
                    .keys
                    .push(NgramKey::new(self.below.places[key.context() as usize], key.word()));
                order.weights.push(weights(prob.into()));
            }
        }
        Estimated { probs, places }
    }

    /// Turns the probabilities of one context's suffixes into its own, and returns its back-off.
    fn estimate_context(&self, span: Range<usize>, probs: &mut [f32]) -> f64 {
        let whole = self.shares.whole(&self.ngrams.counts[span.clone()]);
        let share = |index: usize| self.shares.part(self.ngrams.counts[index]) / whole;
        let kept = span.filter(|&index| self.kept[index]);
        let left = 1.0 - kept.clone().map(share).sum::<f64>();
        if !self.interpolates {
            let unseen = 1.0 - kept.clone().map(|index| f64::from(probs[index])).sum::<f64>();
            if unseen > NOTHING_LEFT {
                kept.for_each(|index| probs[index] = share(index) as f32);
                return left / unseen;
            }
        }
        kept.for_each(|index| {
            probs[index] = (share(index) + left * f64::from(probs[index])) as f32
        });
        left
    }
}

fn weights(prob: f64) -> NgramWeights {
    NgramWeights { log10_prob: log10(prob.min(1.0)), log10_backoff: 0.0 }
}

fn log10(value: f64) -> f32 {
    if value > 0.0 { value.log10() as f32 } else { LOG10_ZERO }
}
