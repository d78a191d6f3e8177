//! Fits a linear model to dense vectors, by the objective of the first stage with a Gaussian prior.

use crate::Result;
use crate::train::event::Event;
use crate::train::fit_options::FitOptions;
use crate::train::optimiser::minimise;

/// So many sums side by side let the compiler use vector instructions.
const LANES: usize = 16;

/// Items with a standardised vector for each string.
pub(super) struct ProbeProblem<'a> {
    events: Vec<&'a Event>,
    /// For each item, one vector after another, less their mean.
    vectors: Vec<Vec<f32>>,
    /// What each dimension has been multiplied by. A vector's expected squared length is then 1.
    scales: Vec<f32>,
}

impl<'a> ProbeProblem<'a> {
    pub(super) fn new(events: Vec<&'a Event>, mut vectors: Vec<Vec<f32>>, width: usize) -> Self {
        let (mut squares, mut strings) = (vec![0.0; width], 0);
        for item in &mut vectors {
            let (count, mut mean) = (item.len() / width, vec![0.0; width]);
            item.chunks(width).for_each(|it| add_scaled(&mut mean, it, 1.0 / count as f32));
            for vector in item.chunks_mut(width) {
                add_scaled(vector, &mean, -1.0);
                squares
                    .iter_mut()
                    .zip(vector)
                    .for_each(|(sum, value)| *sum += f64::from(*value).powi(2));
            }
            strings += count;
        }
        let scale = |&sum: &f64| {
            if sum > 0.0 { (strings as f64 / width as f64 / sum).sqrt() as f32 } else { 0.0 }
        };
        let scales: Vec<f32> = squares.iter().map(scale).collect();
        for vector in vectors.iter_mut().flat_map(|item| item.chunks_mut(width)) {
            vector.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
        }
        Self { events, vectors, scales }
    }

    /// The parameters that suit the `training` items best.
    pub(super) fn fit(
        &self,
        training: &[usize],
        variance: f64,
        options: &FitOptions,
    ) -> Result<Vec<f32>> {
        let evaluate = |at: &[f64], gradient: &mut [f64]| {
            let parameters: Vec<f32> = at.iter().map(|&value| value as f32).collect();
            let mut slopes = vec![0.0; at.len()];
            let mut loss = at.iter().map(|value| value * value).sum::<f64>() / (2.0 * variance);
            for &item in training {
                let mut scores = self.scores(item, &parameters);
                loss += self.events[item].loss(&mut scores);
                for (vector, slope) in self.vectors[item].chunks(at.len()).zip(scores) {
                    add_scaled(&mut slopes, vector, slope as f32);
                }
            }
            for ((gradient, slope), value) in gradient.iter_mut().zip(slopes).zip(at) {
                *gradient = f64::from(slope) + value / variance;
            }
            loss
        };
        let mut parameters = vec![0.0; self.scales.len()];
        minimise(evaluate, &mut parameters, 0.0, options)?;
        Ok(parameters.iter().map(|&value| value as f32).collect())
    }

    /// Those of an item's strings, but for a constant.
    pub(super) fn scores(&self, item: usize, parameters: &[f32]) -> Vec<f64> {
        let vectors = self.vectors[item].chunks(parameters.len());
        vectors.map(|vector| dot(vector, parameters).into()).collect()
    }

    /// The weights of the vectors as they were given, times `factor`.
    pub(super) fn weights(&self, parameters: &[f32], factor: f64) -> Vec<f32> {
        parameters
            .iter()
            .zip(&self.scales)
            .map(|(value, scale)| factor as f32 * value * scale)
            .collect()
    }
}

pub(super) fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((one, one_rest), (other, other_rest)) =
        (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (one, other) in one.iter().zip(other) {
        sums = std::array::from_fn(|lane| sums[lane] + one[lane] * other[lane]);
    }
    let rest = one_rest.iter().zip(other_rest).map(|(one, other)| one * other);
    sums.into_iter().chain(rest).sum()
}
