//! Learns how much to trust a neural language model against the first stage.
//!
//! The first stage's scores come from the two halves of the input: random folds share documents and
//! authors, and make the first stage look better than it is on new text.

use super::score_cache::ScoreCache;
use super::weights::{ShortItem, StageWeights, gaps_of_winners, too_few_items};
use super::{Fitted, Fitting};
use crate::features::FeatureKind;
use crate::rank::second_stage::DEFAULT_MARGIN_NATS;
use crate::rank::shortlist::{Passing, Shortlist};
use crate::train::corpus::Corpus;
use crate::train::first_stage::FirstStage;
use crate::train::folds;
use crate::train::step::Step;
use crate::{Candidate, Result};

/// The neural model is slow, and this many items settle the four or so weights that are fitted.
pub(super) const DEFAULT_ITEMS: usize = 600;
/// The margin may keep the winner from the neural model in one of this many items.
const ITEMS_PER_LOST_WINNER: usize = 200;
/// The least margin, in nats of ln P.
const MIN_MARGIN_NATS: f64 = 3.0;
/// The first stage errs more on other text than on the kind that it was trained on, and the neural
/// model does not. Leaning this far towards the neural model costs nothing on the first stage's own.
const TRUST_IN_FIRST_STAGE: f64 = 2.0 / 3.0;
/// For the same reason the margin is this much wider than the training items need.
const MARGIN_HEADROOM: f64 = 1.25;

pub(super) fn fit(mut fitting: Fitting<'_>, cache: &mut ScoreCache) -> Result<Fitted> {
    let sample = fitting.unseen_sample(&folds::halves(fitting.corpus))?;
    let Fitting { corpus, progress, .. } = fitting;
    let corrected = corrected_features(corpus, fitting.first);
    let mut items = Vec::new();
    for (index, scores) in &sample {
        corpus.extractor.options.fit.stop.check()?;
        let short = shorten(corpus, *index, scores, fitting.settings.best, &corrected, cache);
        items.extend(short.map_err(|error| corpus.items[*index].locate(error))?);
        progress(Step::NeuralItem);
    }
    if items.is_empty() {
        return Err(too_few_items());
    }
    let mut fitted = StageWeights::fit(&items, fitting.first)?;
    fitted.first_stage *= TRUST_IN_FIRST_STAGE;
    fitted.corrections.iter_mut().for_each(|weight| *weight *= TRUST_IN_FIRST_STAGE);
    if !fitting.is_safe(&items, &fitted) {
        return Ok(Fitted { settings: fitting.settings, weight: Some(0.0) });
    }
    let Fitting { first, mut settings, notes, .. } = fitting;
    if let Some(weights) = &mut first.weights {
        weights.iter_mut().for_each(|weight| *weight *= fitted.first_stage);
        for (&feature, correction) in corrected.iter().zip(&fitted.corrections) {
            weights[feature] += correction;
        }
    }
    let margin = fit_margin(&items, &fitted);
    settings.margin = Some(margin);
    notes.push(format!(
        "on the {} best strings of {} items, the neural model has weight {:.3} and the first \
         stage {:.3}; the margin is {margin:.3}",
        settings.best,
        items.len(),
        fitted.neural,
        fitted.first_stage
    ));
    Ok(Fitted { settings, weight: Some(fitted.neural) })
}

/// The item cut to its `best` strings by `scores`, or `None` if that teaches nothing.
fn shorten(
    corpus: &Corpus,
    index: usize,
    scores: &[f64],
    best: usize,
    corrected: &[usize],
    cache: &mut ScoreCache,
) -> Result<Option<ShortItem>> {
    let item = &corpus.items[index];
    let stop = &corpus.extractor.options.fit.stop;
    let strings = Candidate::strings(&item.borrowed(), stop)?;
    let passing = Passing { strings: Some(best), margin: None };
    let shortlist = Shortlist::new(&strings, scores, passing, stop)?;
    let kept = Vec::from_iter((0..scores.len()).filter(|&it| shortlist.places[it].is_some()));
    let mut short = ShortItem::new(corpus, index, scores, &kept, corrected);
    if !short.event.is_informative() {
        return Ok(None);
    }
    let printed = shortlist.leaders.iter().flat_map(|&index| item.candidates[index].running_text());
    let printed: Vec<_> = printed.collect();
    let passed: Vec<&str> = printed.iter().map(AsRef::as_ref).collect();
    let ln_probs = cache.ln_probs(&passed, item.context.as_deref(), stop);
    let ln_probs = ln_probs.map_err(|error| shortlist.locate(error))?;
    short.neural = shortlist.places.iter().flatten().map(|&place| ln_probs[place]).collect();
    Ok(Some(short))
}

/// The n-gram scores and the word count, which say in part what the neural model says better.
fn corrected_features(corpus: &Corpus, first: &FirstStage) -> Vec<usize> {
    let Some(weights) = &first.weights else { return Vec::new() };
    let is_corrected = |&feature: &usize| {
        let kind = corpus.features[feature].kind;
        weights[feature] != 0.0 && matches!(kind, FeatureKind::LnProb(_) | FeatureKind::WordCount)
    };
    (0..weights.len()).filter(is_corrected).collect()
}

/// The margin that all but a few of the cascade's winners are within. It stays near the default
/// where there are too few items to tell how far behind a winner can be.
fn fit_margin(items: &[ShortItem], weights: &StageWeights) -> f64 {
    let gaps = gaps_of_winners(items, weights);
    let fitted = MARGIN_HEADROOM * gaps[gaps.len() - 1 - gaps.len() / ITEMS_PER_LOST_WINNER];
    let least_nats =
        if gaps.len() < ITEMS_PER_LOST_WINNER { DEFAULT_MARGIN_NATS } else { MIN_MARGIN_NATS };
    fitted.max(least_nats * weights.neural.abs())
}
