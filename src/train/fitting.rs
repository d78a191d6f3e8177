//! Fits a problem: all at once, or by grafting (Perkins, Lacker and Theiler 2003).
//!
//! Under an L1 penalty a weight leaves zero only if its gradient is larger than the penalty, so
//! grafting adds the steepest such features, refits the few that are in, and repeats until none is
//! left. It adds many in each round, as Riezler and Vasserman (2004) do.

use super::fit_options::{FitOptions, Penalty};
use super::optimiser::{Outcome, Stop, minimise};
use super::problem::Problem;
use crate::Result;

/// A round adds this many features, or half as many as are in already if that is more.
const MIN_ADDED: usize = 50;

/// Improves `parameters`, from where they are.
pub(super) fn fit(
    problem: &Problem<'_>,
    penalty: Penalty,
    options: &FitOptions,
    parameters: &mut Vec<f64>,
) -> Result<Outcome> {
    problem.check_memory()?;
    parameters.resize(problem.dimensions(), 0.0);
    if options.graft {
        graft(problem, penalty, options, parameters)
    } else {
        fit_all(problem, penalty, options, parameters)
    }
}

fn fit_all(
    problem: &Problem<'_>,
    penalty: Penalty,
    options: &FitOptions,
    parameters: &mut Vec<f64>,
) -> Result<Outcome> {
    minimise(
        |at, gradient| problem.evaluate(at, penalty.variance, gradient),
        parameters,
        penalty.l1,
        options,
    )
}

fn graft(
    problem: &Problem<'_>,
    penalty: Penalty,
    options: &FitOptions,
    parameters: &mut [f64],
) -> Result<Outcome> {
    let mut gradient = vec![0.0; parameters.len()];
    let (mut iterations, mut objective) = (0, f64::INFINITY);
    loop {
        problem.evaluate(parameters, penalty.variance, &mut gradient);
        let (mut active, mut waiting): (Vec<usize>, Vec<usize>) =
            (0..parameters.len()).partition(|&index| parameters[index] != 0.0);
        waiting.retain(|&index| gradient[index].abs() > penalty.l1);
        waiting.sort_by(|&one, &other| gradient[other].abs().total_cmp(&gradient[one].abs()));
        let room = options.max_features.saturating_sub(active.len());
        let added = waiting.len().min(MIN_ADDED.max(active.len() / 2)).min(room);
        active.extend(&waiting[..added]);

        let mut values: Vec<f64> = active.iter().map(|&index| parameters[index]).collect();
        let round = fit_all(&problem.restricted(&active), penalty, options, &mut values)?;
        active.iter().zip(values).for_each(|(&index, value)| parameters[index] = value);
        iterations += round.iterations;
        let gain = std::mem::replace(&mut objective, round.objective) - round.objective;
        if added == 0 || gain <= 100.0 * options.tolerance * objective.abs().max(1.0) {
            let stop = if room < waiting.len() { Stop::FeatureLimit } else { round.stop };
            return Ok(Outcome { objective, iterations, stop });
        }
    }
}
