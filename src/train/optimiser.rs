//! Drives argmin's L-BFGS, which is OWL-QN (Andrew and Gao 2007) where there is an L1 penalty.

use std::cell::RefCell;
use std::fmt;

use argmin::core::{CostFunction, Gradient, IterState, Problem, Solver, State};
use argmin::solver::linesearch::condition::ArmijoCondition;
use argmin::solver::linesearch::{BacktrackingLineSearch, MoreThuenteLineSearch};
use argmin::solver::quasinewton::LBFGS;

use super::Regime;

/// How many past steps describe the curvature.
const MEMORY: usize = 5;
/// Progress is averaged over this many iterations, because one may happen to gain little.
const PROGRESS_WINDOW: usize = 3;

type Point = IterState<Vec<f64>, Vec<f64>, (), (), (), f64>;
type Failure = argmin::core::Error;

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
    function: impl Fn(&[f64], &mut [f64]) -> f64,
    x: &mut Vec<f64>,
    l1: f64,
    regime: &Regime,
) -> Outcome {
    let objective = Remembered { function, last: RefCell::default() };
    if l1 == 0.0 {
        return iterate(LBFGS::new(MoreThuenteLineSearch::new(), MEMORY), objective, x, regime);
    }
    // The penalty has kinks, where a search for a flat slope would fail.
    let solver = ArmijoCondition::new(1e-4)
        .and_then(|decrease| BacktrackingLineSearch::new(decrease).rho(0.5))
        .and_then(|search| LBFGS::new(search, MEMORY).with_l1_regularization(l1));
    iterate(solver.expect("the regime allows only positive strengths"), objective, x, regime)
}

/// Steps the solver by hand, because argmin's own tolerance is not relative to the objective.
fn iterate<Objective>(
    mut solver: impl Solver<Objective, Point>,
    objective: Objective,
    x: &mut Vec<f64>,
    regime: &Regime,
) -> Outcome {
    let mut problem = Problem::new(objective);
    let mut objectives: Vec<f64> = Vec::new();
    let mut next = solver.init(&mut problem, Point::new().param(x.clone()));
    let stop = loop {
        let last = objectives.last().copied().unwrap_or(f64::INFINITY);
        let Some((point, _)) =
            next.ok().filter(|(point, _)| !point.terminated() && point.cost < last)
        else {
            break Stop::NoBetterStep;
        };
        point.param.iter().for_each(|reached| x.clone_from(reached));
        objectives.push(point.cost);
        let earlier = objectives.iter().nth_back(PROGRESS_WINDOW).unwrap_or(&f64::INFINITY);
        if point.grad.iter().flatten().all(|slope| slope.abs() < 1e-9) {
            break Stop::Stationary;
        } else if earlier - point.cost
            <= PROGRESS_WINDOW as f64 * regime.tolerance * point.cost.abs().max(1.0)
        {
            break Stop::Converged;
        } else if objectives.len() as u64 > regime.max_iterations {
            break Stop::IterationLimit;
        }
        next = solver.next_iter(&mut problem, point);
    };
    let objective = objectives.last().copied().unwrap_or(f64::NAN);
    Outcome { objective, iterations: objectives.len().saturating_sub(1) as u64, stop }
}

/// argmin asks for the value and the gradient apart, and one evaluation gives both.
struct Remembered<Function> {
    function: Function,
    last: RefCell<Evaluation>,
}

#[derive(Default)]
struct Evaluation {
    x: Option<Vec<f64>>,
    value: f64,
    gradient: Vec<f64>,
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> Remembered<Function> {
    fn at<Part>(&self, x: &[f64], part: impl FnOnce(&Evaluation) -> Part) -> Result<Part, Failure> {
        let last = &mut *self.last.borrow_mut();
        if last.x.as_deref() != Some(x) {
            x.clone_into(last.x.get_or_insert_default());
            last.gradient.resize(x.len(), 0.0);
            last.value = (self.function)(x, &mut last.gradient);
        }
        // A backtracking search would never end.
        if last.value.is_nan() { Err(Failure::msg("the objective is NaN")) } else { Ok(part(last)) }
    }
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> CostFunction for Remembered<Function> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, x: &Vec<f64>) -> Result<f64, Failure> {
        self.at(x, |evaluation| evaluation.value)
    }
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> Gradient for Remembered<Function> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, x: &Vec<f64>) -> Result<Vec<f64>, Failure> {
        self.at(x, |evaluation| evaluation.gradient.clone())
    }
}
