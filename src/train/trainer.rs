//! Chooses a penalty, fits the weights and makes the model.

use super::grafting::fit;
use super::problem::Problem;
use super::{Corpus, Penalty, Regime, Validated, folds, validate};
use crate::eval::wilcoxon;
use crate::features::Measure;
use crate::model::Settings;
use crate::{Model, Result};

/// A reranker must beat the decoder on unseen sentences at this two-tailed level.
const SIGNIFICANCE: f64 = 0.1;

/// Fitted weights, with an account of how they came about.
pub struct Trained<'a> {
    pub(super) corpus: &'a Corpus<'a>,
    pub(super) settings: Settings,
    pub(super) features: Vec<(String, f64)>,
    /// The penalty that was used.
    pub penalty: Penalty,
    /// What was chosen and why the optimiser stopped, in sentences.
    pub notes: Vec<String>,
}

impl Trained<'_> {
    /// The model, with the lexicon inside.
    pub fn model(&self) -> Result<Model> {
        let lexicon = &self.corpus.setup.lexicon;
        Model::assemble(self.settings.clone(), &self.features, lexicon)
    }
}

/// Trains on the corpus. `progress` is called after each fit.
pub fn train<'a>(
    corpus: &'a Corpus<'a>,
    regime: &Regime,
    progress: &(dyn Fn() + Sync),
) -> Result<Trained<'a>> {
    corpus.check_trainable()?;
    let mut notes = Vec::new();
    let (penalty, beats_base) = choose_penalty(corpus, regime, progress, &mut notes)?;
    // A name that the model knows is not reported as unknown, even if it has no effect.
    let known =
        corpus.caller_features().into_keys().map(|name| (Measure::Caller(name).name(false), 0.0));
    let mut features: Vec<(String, f64)> = known.collect();
    let mut settings = corpus.settings();
    if beats_base {
        let events = &corpus.events[corpus.training()];
        let problem = Problem::new(
            events.iter(),
            &corpus.names,
            &corpus.covered_by(&corpus.setup.features),
            regime,
        );
        let mut parameters = Vec::new();
        let outcome = fit(&problem, penalty, regime, &mut parameters);
        let weighted = corpus
            .names
            .iter()
            .zip(problem.weights(&parameters))
            .filter(|&(_, weight)| weight != 0.0);
        let unfitted = features.len();
        features.extend(weighted.map(|(name, weight)| (name.clone(), weight)));
        notes.push(format!(
            "trained {} features on {} of {} items with {penalty}: objective {:.3}",
            features.len() - unfitted,
            problem.event_count(),
            events.len(),
            outcome.objective
        ));
        notes.push(format!(
            "the optimiser stopped after {} iterations because {}",
            outcome.iterations, outcome.stop
        ));
    } else {
        settings.required_features.clear();
    }
    if !corpus.unknown_entries.is_empty() && settings.templates.uses_lexical_types() {
        notes.push(format!(
            "{} lexical entries are not in the lexicon, and stood for themselves",
            corpus.unknown_entries.len()
        ));
    }
    Ok(Trained { corpus, settings, features, penalty, notes })
}

/// The penalty, and whether weights fitted with it are better than the base score alone.
fn choose_penalty(
    corpus: &Corpus<'_>,
    regime: &Regime,
    progress: &(dyn Fn() + Sync),
    notes: &mut Vec<String>,
) -> Result<(Penalty, bool)> {
    let penalties = regime.penalties()?;
    let split_count = folds::splits(corpus, regime.folds, regime.seed).len();
    if penalties.len() == 1 || split_count == 0 {
        let strength = |penalty: &Penalty| {
            if penalty.l1 > 0.0 { penalty.l1 } else { penalty.variance }.ln().abs()
        };
        let moderate =
            penalties.iter().min_by(|one, other| strength(one).total_cmp(&strength(other)));
        if penalties.len() > 1 {
            notes.push("one group of items is too few for cross-validation".to_owned());
        }
        return Ok((*moderate.unwrap_or(&penalties[0]), true));
    }
    let results = validate(corpus, &corpus.setup.features, regime, progress)?;
    let best = Validated::best(&results).unwrap_or(&results[0]);
    let method = match corpus.first_held_out {
        Some(_) => "the held-out items".to_owned(),
        None => format!("{split_count}-fold cross-validation"),
    };
    let figure = match best.bleu.filter(|_| corpus.is_for_bleu()) {
        Some(bleu) => format!("BLEU {bleu:.2}"),
        None => format!("exact match {:.2}", best.exact_match.unwrap_or(0.0)),
    };
    notes.push(format!("{method} chose {}: {figure}", best.penalty));
    let has_decoder = corpus.is_for_bleu()
        && corpus.setup.uses_base
        && corpus.items[0].candidates[0].base.is_some();
    Ok((best.penalty, !has_decoder || beats_decoder(corpus, best, notes)))
}

fn beats_decoder(corpus: &Corpus<'_>, best: &Validated, notes: &mut Vec<String>) -> bool {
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
        "the decoder's own choices have BLEU {:.2} (p = {p_value:.3}): {verdict}",
        decoder.bleu.unwrap_or(0.0)
    ));
    is_better
}
