//! L-BFGS (Nocedal 1980), and OWL-QN (Andrew and Gao 2007) where there is an L1 penalty.

use std::collections::VecDeque;
use std::fmt;

use super::Regime;

/// How many past steps describe the curvature.
const MEMORY: usize = 8;
/// A step must achieve this share of the decrease that the gradient promises (Armijo's rule).
const SUFFICIENT_DECREASE: f64 = 1e-4;
const MAX_HALVINGS: usize = 50;
/// Progress is averaged over this many iterations, because one may happen to gain little.
const PROGRESS_WINDOW: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Converged,
    Stationary,
    NoBetterStep,
    IterationLimit,
    FeatureLimit,
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Converged => "it converged: the objective improved by less than the tolerance",
            Self::Stationary => "it converged: the gradient is zero",
            Self::NoBetterStep => "no step along the search direction improved the objective",
            Self::IterationLimit => "it reached the limit of iterations before converging",
            Self::FeatureLimit => "grafting reached the limit of features",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub(super) objective: f64,
    pub(super) iterations: u64,
    pub(super) stop: Stop,
}

/// Minimises `function(x) + l1 Σ |x|`, from `x`. `function` also writes its gradient.
pub(super) fn minimise(
    mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
    x: &mut Vec<f64>,
    l1: f64,
    regime: &Regime,
) -> Outcome {
    let mut objective_at = |x: &[f64], gradient: &mut [f64]| {
        function(x, gradient)
            + if l1 > 0.0 { l1 * x.iter().map(|x| x.abs()).sum::<f64>() } else { 0.0 }
    };
    let [mut gradient, mut steepest, mut direction, mut next, mut next_gradient] =
        std::array::from_fn(|_| vec![0.0; x.len()]);
    let mut objectives = vec![objective_at(x, &mut gradient)];
    let mut curvature = Curvature::default();
    let stop = loop {
        let objective = objectives[objectives.len() - 1];
        steepest_descent(x, &gradient, l1, &mut steepest);
        let slope = dot(&steepest, &steepest).sqrt();
        let earlier = objectives.iter().nth_back(PROGRESS_WINDOW).unwrap_or(&f64::INFINITY);
        if slope <= 1e-10 {
            break Stop::Stationary;
        } else if earlier - objective
            <= PROGRESS_WINDOW as f64 * regime.tolerance * objective.abs().max(1.0)
        {
            break Stop::Converged;
        } else if objectives.len() as u64 > regime.max_iterations {
            break Stop::IterationLimit;
        }
        curvature.newton_direction(&steepest, &mut direction);
        let first_length = if curvature.0.is_empty() { slope.recip() } else { 1.0 };
        let mut lengths = std::iter::successors(Some(first_length), |length| Some(length / 2.0))
            .take(MAX_HALVINGS);
        let improved = lengths.find_map(|length| {
            let promised = step(x, &direction, length, &steepest, l1 > 0.0, &mut next);
            Some(objective_at(&next, &mut next_gradient)).filter(|&reached| {
                promised > 0.0 && reached <= objective - SUFFICIENT_DECREASE * promised
            })
        });
        let Some(reached) = improved else { break Stop::NoBetterStep };
        curvature.learn([x, &next], [&gradient, &next_gradient]);
        std::mem::swap(x, &mut next);
        std::mem::swap(&mut gradient, &mut next_gradient);
        objectives.push(reached);
    };
    Outcome {
        objective: objectives[objectives.len() - 1],
        iterations: objectives.len() as u64 - 1,
        stop,
    }
}

/// The negative gradient; with an L1 penalty, the negative pseudo-gradient.
fn steepest_descent(x: &[f64], gradient: &[f64], l1: f64, steepest: &mut [f64]) {
    for ((descent, &x), &slope) in steepest.iter_mut().zip(x).zip(gradient) {
        *descent = if x == 0.0 { slope.clamp(-l1, l1) - slope } else { -slope - l1.copysign(x) };
    }
}

/// Writes `x + length × direction` to `next`, and returns the decrease that the slope promises.
/// Under L1 no coordinate changes its sign, or leaves zero against its slope.
fn step(
    x: &[f64],
    direction: &[f64],
    length: f64,
    steepest: &[f64],
    keeps_signs: bool,
    next: &mut [f64],
) -> f64 {
    let mut promised = 0.0;
    for (((next, &x), direction), &descent) in next.iter_mut().zip(x).zip(direction).zip(steepest) {
        let moved = x + length * direction;
        let orthant = if x == 0.0 { descent } else { x };
        *next = if keeps_signs && moved * orthant <= 0.0 { 0.0 } else { moved };
        promised += descent * (*next - x);
    }
    promised
}

#[derive(Default)]
struct Curvature(VecDeque<PastStep>);

#[derive(Default)]
struct PastStep {
    moved: Vec<f64>,
    gradient_change: Vec<f64>,
    /// Their inner product, which is positive.
    product: f64,
}

impl Curvature {
    fn learn(&mut self, x: [&[f64]; 2], gradient: [&[f64]; 2]) {
        let reused = (self.0.len() == MEMORY).then(|| self.0.pop_front()).flatten();
        let mut past = reused.unwrap_or_default();
        for (difference, [before, after]) in
            [(&mut past.moved, x), (&mut past.gradient_change, gradient)]
        {
            difference.clear();
            difference.extend(after.iter().zip(before).map(|(after, before)| after - before));
        }
        past.product = dot(&past.moved, &past.gradient_change);
        // Neither objective is convex, and a step of negative curvature would point uphill.
        if past.product > 1e-10 * dot(&past.gradient_change, &past.gradient_change) {
            self.0.push_back(past);
        }
    }

    /// The two-loop recursion.
    fn newton_direction(&self, steepest: &[f64], direction: &mut [f64]) {
        direction.copy_from_slice(steepest);
        let Some(last) = self.0.back() else { return };
        let mut shares = Vec::with_capacity(MEMORY);
        for past in self.0.iter().rev() {
            let share = dot(&past.moved, direction) / past.product;
            add_scaled(direction, -share, &past.gradient_change);
            shares.push(share);
        }
        let scale = last.product / dot(&last.gradient_change, &last.gradient_change);
        direction.iter_mut().for_each(|value| *value *= scale);
        for (past, share) in self.0.iter().zip(shares.iter().rev()) {
            let correction = share - dot(&past.gradient_change, direction) / past.product;
            add_scaled(direction, correction, &past.moved);
        }
    }
}

/// Eight running sums let the compiler use vector instructions without reordering anything.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}

fn add_scaled(target: &mut [f64], scale: f64, added: &[f64]) {
    target.iter_mut().zip(added).for_each(|(target, added)| *target += scale * added);
}
