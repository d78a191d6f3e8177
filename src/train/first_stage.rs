//! Chooses a penalty, and fits the weights of the log-linear model.

use super::baseline::Baseline;
use super::corpus::Corpus;
use super::fit_options::Penalty;
use super::fitting::fit;
use super::folds;
use super::problem::Problem;
use super::validation::{Validated, validate};
use crate::Result;

pub(super) struct FirstStage {
    pub(super) penalty: Penalty,
    /// One for each feature of the corpus. `None` if the base score alone is as good.
    pub(super) weights: Option<Vec<f64>>,
    /// False if it only keeps to a baseline.
    pub(super) is_fitted: bool,
}

/// `progress` is called after each fit, and `notes` receives an account of the work.
pub(super) fn fit_first_stage(
    corpus: &Corpus,
    progress: &(dyn Fn() + Sync),
    notes: &mut Vec<String>,
) -> Result<FirstStage> {
    let (penalty, unbeaten) = choose_penalty(corpus, progress, notes)?;
    if let Some(baseline) = unbeaten {
        return Ok(FirstStage { penalty, weights: baseline.weights(corpus), is_fitted: false });
    }
    let (options, events) = (&corpus.extractor.options.fit, &corpus.events[corpus.training()]);
    let problem =
        Problem::new(events.iter(), &corpus.kinds_in(&corpus.extractor.features), options)?;
    let mut parameters = Vec::new();
    let outcome = fit(&problem, penalty, options, &mut parameters)?;
    let weights = problem.weights(&parameters);
    notes.push(format!(
        "trained {} features on {} of {} items with {penalty}: objective {:.3}",
        weights.iter().filter(|&&weight| weight != 0.0).count(),
        problem.event_count(),
        events.len(),
        outcome.objective
    ));
    notes.push(format!(
        "the optimiser stopped after {} iterations because {}",
        outcome.iterations, outcome.stop
    ));
    Ok(FirstStage { penalty, weights: Some(weights), is_fitted: true })
}

/// The penalty, and the baseline if weights fitted with it are no better.
fn choose_penalty<'a>(
    corpus: &'a Corpus,
    progress: &(dyn Fn() + Sync),
    notes: &mut Vec<String>,
) -> Result<(Penalty, Option<Baseline<'a>>)> {
    let options = &corpus.extractor.options.fit;
    let penalties = options.penalties()?;
    if let [only] = penalties[..] {
        return Ok((only, None));
    }
    let splits = folds::splits(corpus, options.folds(), options.seed);
    if splits.is_empty() {
        notes.push("one group of items is too few for cross-validation".to_owned());
        let distance_from_one = |penalty: &Penalty| {
            let size = if penalty.l1 > 0.0 { penalty.l1 } else { penalty.variance };
            size.ln().abs()
        };
        let moderate = penalties
            .iter()
            .min_by(|one, other| distance_from_one(one).total_cmp(&distance_from_one(other)));
        return Ok((*moderate.unwrap_or(&penalties[0]), None));
    }
    let results = validate(corpus, &corpus.extractor.features, &splits, progress)?;
    let best = Validated::best(&results).unwrap_or(&results[0]);
    let method = match corpus.first_held_out {
        Some(_) => "the held-out items".to_owned(),
        None => format!("{}-fold cross-validation", splits.len()),
    };
    let (measure, figure) = best.figure();
    notes.push(format!("{method} chose {}: {measure} {figure:.2}", best.penalty));
    let baseline = Baseline::of(corpus, best.penalty);
    Ok((best.penalty, baseline.filter(|it| !it.is_beaten_by(best, corpus, notes))))
}
