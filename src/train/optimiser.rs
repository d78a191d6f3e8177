//! Drives argmin's L-BFGS, which is OWL-QN (Andrew and Gao 2007) where there is an L1 penalty.

use std::cell::RefCell;
use std::fmt;

use argmin::core::{CostFunction, Gradient, IterState, Problem, Solver, State};
use argmin::solver::linesearch::condition::ArmijoCondition;
use argmin::solver::linesearch::{BacktrackingLineSearch, MoreThuenteLineSearch};
use argmin::solver::quasinewton::LBFGS;

use super::fit_options::FitOptions;
use crate::{Error, ErrorKind, Result};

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
    options: &FitOptions,
) -> Result<Outcome> {
    let last = RefCell::default();
    let objective = Remembered { function, last: &last };
    let outcome = if l1 == 0.0 {
        iterate(LBFGS::new(MoreThuenteLineSearch::new(), MEMORY), objective, x, options)
    } else {
        // The penalty has kinks, where a search for a flat slope would fail.
        let solver = ArmijoCondition::new(1e-4)
            .and_then(|decrease| BacktrackingLineSearch::new(decrease).rho(0.5))
            .and_then(|search| LBFGS::new(search, MEMORY).with_l1_regularization(l1));
        iterate(solver.expect("the options allow only positive strengths"), objective, x, options)
    };
    // L-BFGS reports any failure of its line search as the end of its work.
    if last.borrow().value.is_finite() { outcome } else { Err(overflow()) }
}

/// Steps the solver by hand, because argmin's own tolerance is not relative to the objective.
fn iterate<Objective>(
    mut solver: impl Solver<Objective, Point>,
    objective: Objective,
    x: &mut Vec<f64>,
    options: &FitOptions,
) -> Result<Outcome> {
    let mut problem = Problem::new(objective);
    let start = solver.init(&mut problem, Point::new().param(x.clone()));
    let (mut point, _) = start.map_err(|failure| Error::new(ErrorKind::Internal, failure))?;
    // The objective after each of the last iterations, oldest first.
    let mut recent = [f64::INFINITY; PROGRESS_WINDOW + 1];
    let mut iterations = 0;
    let stop = loop {
        options.stop.check()?;
        point.param.iter().for_each(|reached| x.clone_from(reached));
        recent.rotate_left(1);
        recent[PROGRESS_WINDOW] = point.cost;
        let least_progress = PROGRESS_WINDOW as f64 * options.tolerance * point.cost.abs().max(1.0);
        if point.grad.iter().flatten().all(|slope| slope.abs() < 1e-9) {
            break Stop::Stationary;
        } else if recent[0] - point.cost <= least_progress {
            break Stop::Converged;
        } else if iterations >= options.max_iterations {
            break Stop::IterationLimit;
        }
        match solver.next_iter(&mut problem, point) {
            Ok((next, _)) if !next.terminated() && next.cost < recent[PROGRESS_WINDOW] => {
                point = next
            }
            // Near the optimum, rounding makes the line search give up in several ways.
            _ => break Stop::NoBetterStep,
        }
        // L-BFGS goes by this count to drop the oldest step of its history.
        point.increment_iter();
        iterations += 1;
    };
    Ok(Outcome { objective: recent[PROGRESS_WINDOW], iterations, stop })
}

fn overflow() -> Error {
    Error::argument("the objective is not a finite number, so no model can be fitted")
        .with_remedy("look for features or base scores of an absurd size")
}

/// argmin asks for the value and the gradient apart, and one evaluation gives both.
struct Remembered<'a, Function> {
    function: Function,
    last: &'a RefCell<Evaluation>,
}

#[derive(Default)]
struct Evaluation {
    x: Option<Vec<f64>>,
    value: f64,
    gradient: Vec<f64>,
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> Remembered<'_, Function> {
    fn at<Part>(&self, x: &[f64], part: impl FnOnce(&Evaluation) -> Part) -> Result<Part, Failure> {
        let last = &mut *self.last.borrow_mut();
        if last.x.as_deref() != Some(x) {
            x.clone_into(last.x.get_or_insert_default());
            last.gradient.resize(x.len(), 0.0);
            last.value = (self.function)(x, &mut last.gradient);
        }
        // A backtracking search would never end.
        if last.value.is_finite() { Ok(part(last)) } else { Err(overflow().into()) }
    }
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> CostFunction for Remembered<'_, Function> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, x: &Vec<f64>) -> Result<f64, Failure> {
        self.at(x, |evaluation| evaluation.value)
    }
}

impl<Function: Fn(&[f64], &mut [f64]) -> f64> Gradient for Remembered<'_, Function> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, x: &Vec<f64>) -> Result<Vec<f64>, Failure> {
        self.at(x, |evaluation| evaluation.gradient.clone())
    }
}
