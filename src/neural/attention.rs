//! Attention over a forest of prefixes, in which a token sees one prefix: its own or, in an
//! encoder, its whole sentence.
//!
//! The nodes of a panel go together through every node that any of them sees, so a context is read
//! once for all. A node that one does not see has a weight of exactly 0, which changes no sum.

use std::array;

use rayon::prelude::*;

use super::activations::Activations;
use super::config::Config;
use super::lanes::{LANES, Lanes, with_scratch};
use super::matmul::{Kernel, Simd, Vector};
use super::norm::Norm;
use super::store::{HEAD_TILE, Store, StoredLayer};

/// What all layers share about the nodes of a pass.
pub(super) struct Attention<'a> {
    config: &'a Config,
    nodes: Vec<usize>,
    panels: Vec<Panel>,
}

struct Panel {
    /// The sine and cosine of each rotary angle at the nodes' positions.
    rotations: Vec<(Lanes, Lanes)>,
    /// The nodes that any of these sees, parents first, padded to a multiple of [`HEAD_TILE`].
    seen: Vec<usize>,
    /// For each of `seen`, 0 in the lanes that see it and -∞ in the others.
    masks: Vec<Lanes>,
}

impl<'a> Attention<'a> {
    /// For each column, `nodes` has its number in `store`, and `horizons` the prefix that it sees.
    pub(super) fn new(
        config: &'a Config,
        store: &Store,
        nodes: &[usize],
        horizons: &[usize],
    ) -> Self {
        let panels = nodes.par_chunks(LANES).zip(horizons.par_chunks(LANES));
        let panels = panels.map(|(nodes, horizons)| Panel::new(config, store, nodes, horizons));
        Self { config, nodes: nodes.to_vec(), panels: panels.collect() }
    }

    /// Stores the keys and values of the nodes, whose numbers must be consecutive. `projected` has
    /// the rows of the queries, then keys, then values.
    pub(super) fn remember(
        &self,
        kernel: impl Kernel,
        projected: &Activations,
        key_norm: Option<&Norm>,
        stored: &mut StoredLayer,
    ) {
        let Config { heads, key_heads, head_size, .. } = *self.config;
        let StoredLayer { head_len, node_len, .. } = *stored;
        let room = stored.nodes_mut(self.nodes[0], self.nodes.len());
        room.par_chunks_mut(LANES * node_len).enumerate().for_each(|(panel, room)| {
            kernel.vectorized(
                #[inline(always)]
                || {
                    let mut features = vec![Lanes::ZERO; head_size];
                    for head in 0..2 * key_heads {
                        copy_head(projected, heads + head, panel, &mut features);
                        if head < key_heads {
                            self.panels[panel].position(kernel, &mut features, key_norm);
                        }
                        for (lane, node) in (0..LANES).zip(room.chunks_exact_mut(node_len)) {
                            copy_lane(&features, lane, &mut node[head * head_len..]);
                        }
                    }
                },
            );
        });
    }

    /// Writes what each node attends to into `packed`, as the input of a product.
    pub(super) fn attend(
        &self,
        kernel: impl Kernel,
        projected: &Activations,
        query_norm: Option<&Norm>,
        stored: &StoredLayer,
        packed: &mut Activations,
    ) {
        let Config { heads, key_heads, head_size, .. } = *self.config;
        let panels = self.panels.len();
        let most_seen = self.panels.iter().map(|panel| panel.seen.len()).max().unwrap_or(0);
        packed.blocks(head_size / kernel.packing()).enumerate().for_each(|(head, packed)| {
            let key_head = head / (heads / key_heads);
            with_scratch(stored.head_len * panels + head_size + most_seen, |scratch| {
                let (mixed, rest) = scratch.split_at_mut(stored.head_len * panels);
                let (query, weights) = rest.split_at_mut(head_size);
                kernel.vectorized(
                    #[inline(always)]
                    || {
                        for (index, panel) in self.panels.iter().enumerate() {
                            copy_head(projected, head, index, query);
                            panel.position(kernel, query, query_norm);
                            let weights = &mut weights[..panel.seen.len()];
                            panel.fit(kernel, query, stored, key_head, weights);
                            let total = exponentiate(kernel, weights);
                            let rows = mixed.chunks_exact_mut(panels).map(|row| &mut row[index]);
                            panel.mix(kernel, weights, total, stored, key_heads + key_head, rows);
                        }
                    },
                );
                kernel.pack(&mixed[..head_size * panels], panels, packed);
            });
        });
    }
}

#[inline(always)]
fn copy_head(projected: &Activations, head: usize, panel: usize, features: &mut [Lanes]) {
    let rows = projected.rows().skip(head * features.len());
    for (feature, row) in features.iter_mut().zip(rows) {
        *feature = row[panel];
    }
}

#[inline(always)]
fn copy_lane(features: &[Lanes], lane: usize, numbers: &mut [f32]) {
    for (number, feature) in numbers.iter_mut().zip(features) {
        *number = feature.0[lane];
    }
}

/// Turns scores into the numerators of their softmax, and returns the denominator.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [Lanes]) -> Vector<S> {
    let mut peak = simd.splat(f32::MIN);
    for score in &*scores {
        peak = peak.max(simd.load(score));
    }
    let mut total = simd.splat(0.0);
    for score in scores {
        let numerator = (simd.load(score) - peak).exp();
        *score = numerator.store();
        total = total + numerator;
    }
    total
}

#[expect(clippy::needless_range_loop, reason = "counted loops are what the compiler unrolls")]
impl Panel {
    fn new(config: &Config, store: &Store, nodes: &[usize], horizons: &[usize]) -> Self {
        // Spare lanes repeat the last node, so that each sees something.
        let node_in = |lane: usize| lane.min(nodes.len() - 1);
        let rotation = |frequency: &f64| {
            let angle = |lane| frequency * store.position(nodes[node_in(lane)]) as f64;
            let both: [_; LANES] = array::from_fn(|lane| angle(lane).sin_cos());
            (Lanes(both.map(|(sin, _)| sin as f32)), Lanes(both.map(|(_, cos)| cos as f32)))
        };
        let mask = |paths: u32| {
            let sees = |lane| paths >> node_in(lane) & 1 == 1;
            Lanes(array::from_fn(|lane| if sees(lane) { 0.0 } else { f32::NEG_INFINITY }))
        };
        let mut paths = store.paths_to(horizons);
        paths.resize(paths.len().next_multiple_of(HEAD_TILE), (nodes[0], 0));
        let (seen, masks) = paths.into_iter().map(|(node, paths)| (node, mask(paths))).unzip();
        Self { rotations: config.frequencies().iter().map(rotation).collect(), seen, masks }
    }

    /// Normalizes a head of queries or keys and rotates it by its position, if the model does.
    #[inline(always)]
    fn position(&self, simd: impl Simd, features: &mut [Lanes], norm: Option<&Norm>) {
        if let Some(norm) = norm {
            norm.apply(simd, features);
        }
        let (xs, ys) = features.split_at_mut(self.rotations.len());
        for ((x_out, y_out), (sin, cos)) in xs.iter_mut().zip(ys).zip(&self.rotations) {
            let (x, y) = (simd.load(x_out), simd.load(y_out));
            let (sin, cos) = (simd.load(sin), simd.load(cos));
            (*x_out, *y_out) = ((x * cos - y * sin).store(), (y * cos + x * sin).store());
        }
    }

    /// Writes to `scores` how well the key of each node in `seen` fits the query.
    #[inline(always)]
    fn fit<S: Simd>(
        &self,
        simd: S,
        query: &[Lanes],
        stored: &StoredLayer,
        head: usize,
        scores: &mut [Lanes],
    ) {
        // The addresses of more keys would not stay in registers.
        let tile = S::SUMS.min(8);
        let scale = simd.splat((query.len() as f32).sqrt().recip());
        for first in (0..self.seen.len()).step_by(tile) {
            let mut keys: [&[f32]; HEAD_TILE] = [&[]; HEAD_TILE];
            for key in 0..tile {
                keys[key] = &stored.head(self.seen[first + key], head)[..query.len()];
            }
            let mut sums = [simd.splat(0.0); HEAD_TILE];
            for feature in 0..query.len() {
                let query = simd.load(&query[feature]);
                for key in 0..tile {
                    sums[key] = simd.splat(keys[key][feature]).mul_add(query, sums[key]);
                }
            }
            for key in 0..tile {
                let mask = simd.load(&self.masks[first + key]);
                scores[first + key] = sums[key].mul_add(scale, mask).store();
            }
        }
    }

    /// Writes the weighted mean of the values in `seen` to `output`, feature by feature.
    #[inline(always)]
    fn mix<'a, S: Simd>(
        &self,
        simd: S,
        weights: &[Lanes],
        total: Vector<S>,
        stored: &StoredLayer,
        head: usize,
        mut output: impl Iterator<Item = &'a mut Lanes>,
    ) {
        let scale = simd.splat(1.0) / total;
        for first in (0..stored.head_len).step_by(S::SUMS) {
            let mut sums = [simd.splat(0.0); HEAD_TILE];
            for (&node, weight) in self.seen.iter().zip(weights) {
                let values = &stored.head(node, head)[first..][..S::SUMS];
                let weight = simd.load(weight);
                for feature in 0..S::SUMS {
                    sums[feature] = simd.splat(values[feature]).mul_add(weight, sums[feature]);
                }
            }
            for feature in 0..S::SUMS {
                if let Some(output) = output.next() {
                    *output = (sums[feature] * scale).store();
                }
            }
        }
    }
}
