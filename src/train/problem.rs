//! The function that the optimiser minimises, for one set of training events.
//!
//! Cut-offs and scales come from those events alone. Features with the same values in all of them
//! become one parameter: under a Gaussian prior the optimum gives k such features one weight, and
//! one parameter scaled by √k has the same loss and penalty. Under L1 the first stands for all.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::columns::{Ragged, variance};
use super::event::Event;
use super::fit_options::FitOptions;
use crate::Result;
use crate::base::{memory, mix};
use crate::features::FeatureKind;

/// Fewer events are not worth handing to another thread.
const EVENTS_PER_TASK: usize = 32;
/// The most that setting up a problem takes for each feature, and solving it for each parameter.
const BYTES_PER_FEATURE: usize = 160;
const BYTES_PER_PARAMETER: usize = 256;

pub(super) struct Problem<'a> {
    events: Vec<&'a Event>,
    /// For each pattern of each event, the parameters that follow it.
    parameters_of: Ragged<u32>,
    /// From a parameter to the summed weight of its features.
    scales: Vec<f64>,
    /// Each feature in use, with its parameter and the factor from that to its weight.
    features: Vec<(usize, usize, f64)>,
    feature_count: usize,
}

#[derive(Clone, Copy, Default)]
struct Statistics {
    /// A hash of the patterns that the feature follows.
    signature: u64,
    items: u32,
    occurrences: u64,
    summed_variance: f64,
}

impl<'a> Problem<'a> {
    /// `kinds` has the kind of every feature that may be used, and `None` for the others.
    pub(super) fn new(
        events: impl Iterator<Item = &'a Event>,
        kinds: &[Option<FeatureKind>],
        options: &FitOptions,
    ) -> Result<Self> {
        let events: Vec<&Event> = events.filter(|event| event.is_informative()).collect();
        let members: usize = events.iter().map(|event| event.patterns.members.bytes()).sum();
        check_for_each_thread(2 * members + kinds.len() * BYTES_PER_FEATURE)?;
        let mut parameter_of_signature = FxHashMap::default();
        let mut leader_of = vec![None; kinds.len()];
        let mut features = Vec::new();
        let mut members: Vec<f64> = Vec::new();
        for (feature, found) in statistics(&events, kinds.len()).into_iter().enumerate() {
            let Some(kind) = kinds[feature] else { continue };
            let is_numeric = found.items > 0 && !kind.is_count();
            let is_frequent =
                found.items >= options.min_items.max(1) && found.occurrences >= options.min_count;
            let deviation = (found.summed_variance / events.len() as f64).sqrt();
            if !(is_numeric || is_frequent) || !deviation.is_normal() {
                continue;
            }
            let scale = if is_numeric || options.standardize { deviation.recip() } else { 1.0 };
            let parameter = *parameter_of_signature
                .entry((found.signature, scale.to_bits()))
                .or_insert(members.len());
            if parameter == members.len() {
                leader_of[feature] = Some(parameter as u32);
                members.push(0.0);
            } else if options.l1.is_some() {
                continue;
            }
            members[parameter] += 1.0;
            features.push((feature, parameter, scale));
        }
        let mut scales = vec![0.0; members.len()];
        for (_, parameter, factor) in &mut features {
            *factor /= members[*parameter].sqrt();
            scales[*parameter] += *factor;
        }
        let mut parameters_of = Ragged::default();
        for members in events.iter().flat_map(|event| event.patterns.members.iter()) {
            parameters_of
                .push_row(members.iter().filter_map(|member| leader_of[member.feature as usize]));
        }
        Ok(Self { events, parameters_of, scales, features, feature_count: kinds.len() })
    }

    /// The same loss as a function of the parameters `kept` alone, the others being zero.
    pub(super) fn restricted(&self, kept: &[usize]) -> Self {
        let mut renumbered = vec![None; self.dimensions()];
        for (new, &old) in kept.iter().enumerate() {
            renumbered[old] = Some(new as u32);
        }
        let mut parameters_of = Ragged::default();
        for parameters in self.parameters_of.iter() {
            parameters_of.push_row(parameters.iter().filter_map(|&old| renumbered[old as usize]));
        }
        let scales = kept.iter().map(|&old| self.scales[old]).collect();
        Self {
            events: self.events.clone(),
            parameters_of,
            scales,
            features: Vec::new(),
            feature_count: 0,
        }
    }

    pub(super) fn dimensions(&self) -> usize {
        self.scales.len()
    }

    /// Fails unless there is the memory to solve it, and to take its weights.
    pub(super) fn check_memory(&self) -> Result<()> {
        let solving = self.dimensions() * BYTES_PER_PARAMETER + 2 * self.parameters_of.bytes();
        check_for_each_thread(solving + self.feature_count * size_of::<f64>())
    }

    pub(super) fn event_count(&self) -> usize {
        self.events.len()
    }

    /// The weight of every feature of the corpus.
    pub(super) fn weights(&self, parameters: &[f64]) -> Vec<f64> {
        let mut weights = vec![0.0; self.feature_count];
        for &(feature, parameter, factor) in &self.features {
            weights[feature] = parameters[parameter] * factor;
        }
        weights
    }

    /// The loss with a Gaussian prior of this variance, and its gradient. Threads work on whole
    /// events and every sum has a fixed order, so their number changes no bit.
    pub(super) fn evaluate(&self, parameters: &[f64], variance: f64, gradient: &mut [f64]) -> f64 {
        let weights = &mut *gradient;
        for ((weight, parameter), scale) in weights.iter_mut().zip(parameters).zip(&self.scales) {
            *weight = parameter * scale;
        }
        let summed = |parameters: &[u32]| {
            parameters.iter().map(|&parameter| weights[parameter as usize]).sum::<f64>()
        };
        let mut per_pattern: Vec<f64> = Vec::with_capacity(self.parameters_of.len());
        per_pattern.extend(self.parameters_of.iter().map(summed));

        let mut rest = &mut per_pattern[..];
        let shares = self.events.iter().filter_map(|&event| {
            Some((event, rest.split_off_mut(..event.patterns.changes.len())?))
        });
        let shares = shares.collect::<Vec<_>>().into_par_iter().with_min_len(EVENTS_PER_TASK);
        let losses: Vec<f64> = shares
            .map_init(Vec::new, |scratch, (event, share)| event.differentiate(share, scratch))
            .collect();

        gradient.fill(0.0);
        for (parameters, slope) in self.parameters_of.iter().zip(&per_pattern) {
            parameters.iter().for_each(|&parameter| gradient[parameter as usize] += slope);
        }
        let (precision, mut squares) = (variance.recip(), 0.0);
        for ((slope, parameter), scale) in gradient.iter_mut().zip(parameters).zip(&self.scales) {
            *slope = *slope * scale + parameter * precision;
            squares += parameter * parameter;
        }
        losses.iter().sum::<f64>() + squares * precision / 2.0
    }
}

/// Each thread may be at work on another fold's problem.
fn check_for_each_thread(bytes: usize) -> Result<()> {
    memory::check_available(bytes * rayon::current_num_threads())
}

fn statistics(events: &[&Event], features: usize) -> Vec<Statistics> {
    let mut statistics = vec![Statistics::default(); features];
    let patterns = events.iter().flat_map(|event| {
        let variances =
            event.patterns.changes.iter().map(|changes| variance(changes, event.gold.len()));
        event.patterns.members.iter().zip(variances)
    });
    for (pattern, (members, variance)) in patterns.enumerate() {
        for member in members {
            let found = &mut statistics[member.feature as usize];
            found.signature = mix(found.signature, pattern as u64 + 1);
            found.items += 1;
            found.occurrences += u64::from(member.occurrences);
            found.summed_variance += variance;
        }
    }
    statistics
}
