//! Chooses a penalty, and fits the weights of the log-linear model.

use super::corpus::Corpus;
use super::fit_options::Penalty;
use super::fitting::fit;
use super::folds;
use super::problem::Problem;
use super::validation::{Validated, validate};
use crate::Result;
use crate::eval::{format_p_value, wilcoxon};

/// A reranker must beat the decoder on unseen sentences at this two-tailed level.
const SIGNIFICANCE: f64 = 0.1;

pub(super) struct FirstStage {
    pub(super) penalty: Penalty,
    /// One for each feature of the corpus. `None` if the base score alone is as good.
    pub(super) weights: Option<Vec<f64>>,
}

/// `progress` is called after each fit, and `notes` receives an account of the work.
pub(super) fn fit_first_stage(
    corpus: &Corpus,
    progress: &(dyn Fn() + Sync),
    notes: &mut Vec<String>,
) -> Result<FirstStage> {
    let (penalty, beats_base) = choose_penalty(corpus, progress, notes)?;
    if !beats_base {
        return Ok(FirstStage { penalty, weights: None });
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
    Ok(FirstStage { penalty, weights: Some(weights) })
}

/// The penalty, and whether weights fitted with it are better than the base score alone.
fn choose_penalty(
    corpus: &Corpus,
    progress: &(dyn Fn() + Sync),
    notes: &mut Vec<String>,
) -> Result<(Penalty, bool)> {
    let options = &corpus.extractor.options.fit;
    let penalties = options.penalties()?;
    if let [only] = penalties[..] {
        return Ok((only, true));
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
        return Ok((*moderate.unwrap_or(&penalties[0]), true));
    }
    let results = validate(corpus, &corpus.extractor.features, &splits, progress)?;
    let best = Validated::best(&results).unwrap_or(&results[0]);
    let method = match corpus.first_held_out {
        Some(_) => "the held-out items".to_owned(),
        None => format!("{}-fold cross-validation", splits.len()),
    };
    let figure = match best.bleu.filter(|_| corpus.is_for_bleu()) {
        Some(bleu) => format!("BLEU {bleu:.2}"),
        None => format!("exact match {:.2}", best.exact_match.unwrap_or(0.0)),
    };
    notes.push(format!("{method} chose {}: {figure}", best.penalty));
    let has_decoder = corpus.is_for_bleu() && corpus.has_base(&corpus.items[0]);
    Ok((best.penalty, !has_decoder || beats_decoder(corpus, best, notes)))
}

fn beats_decoder(corpus: &Corpus, best: &Validated, notes: &mut Vec<String>) -> bool {
    let tested = corpus.first_held_out.unwrap_or(0)..corpus.events.len();
    let scored: Vec<_> = tested.map(|index| (index, corpus.events[index].base.clone())).collect();
    let decoder = Validated::of(corpus, best.penalty, &scored, 0);
    let p_value = wilcoxon(&best.per_item, &decoder.per_item);
    let is_better = best.bleu > decoder.bleu && p_value < SIGNIFICANCE;
    let verdict = if is_better {
        "reranking is better"
    } else {
        "nothing better was found, so the model keeps the decoder's order"
    };
    notes.push(format!(
        "the decoder's own choices have BLEU {:.2} (p = {}): {verdict}",
        decoder.bleu.unwrap_or(0.0),
        format_p_value(p_value)
    ));
    is_better
}
