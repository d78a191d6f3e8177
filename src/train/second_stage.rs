//! Learns how much to trust the neural model against the first stage.
//!
//! The first stage nearly always wins on the items that it was fitted to, so the comparison uses
//! its scores from cross-validation. The folds are the two halves of the input: random ones share
//! documents and authors, and make the first stage look better than it is on new text.

use super::columns::Columns;
use super::event::Event;
use super::grafting::fit;
use super::neural_cache::NeuralCache;
use super::problem::Problem;
use super::validation::Folds;
use super::{Penalty, Regime, Trained, folds};
use crate::data::Item;
use crate::features::Measure;
use crate::model::{Cascade, LmIdentity};
use crate::neural::NeuralModel;
use crate::rank::cascade::{DEFAULT_BEST, Shortlist};
use crate::{Candidate, Error, Result};

/// A handful of weights need no more, and the neural model is slow.
const DEFAULT_ITEMS: usize = 600;
/// The first stage must keep its sign, or the cut would keep the worst strings.
const MIN_FIRST_STAGE_WEIGHT: f64 = 0.01;

/// A neural model to add to a trained model.
pub struct SecondStage {
    /// How many distinct strings of an item it rescores.
    pub best: usize,
    /// At most this many items, spread evenly, are used to weight it.
    pub items: usize,
    neural: LmIdentity,
    cache: NeuralCache,
}

impl SecondStage {
    /// `name` is for messages. Scores are kept in `cache_folder`, so an interrupted run resumes.
    pub fn new(name: &str, neural: &NeuralModel, cache_folder: &std::path::Path) -> Result<Self> {
        Ok(Self {
            best: DEFAULT_BEST,
            items: DEFAULT_ITEMS,
            neural: LmIdentity { identity: neural.identity(), name: name.to_owned() },
            cache: NeuralCache::open(cache_folder, neural)?,
        })
    }

    /// Weights the neural model, and adjusts the first stage to suit. `progress` counts items.
    pub fn add_to(
        mut self,
        trained: &mut Trained<'_>,
        regime: &Regime,
        progress: &dyn Fn(),
    ) -> Result<()> {
        let corpus = trained.corpus;
        let splits = folds::halves(corpus);
        let (mut scored, _) = Folds::new(corpus, &corpus.setup.features, splits, regime)
            .score(trained.penalty, &|| {});
        scored.retain(|&(index, _)| corpus.events[index].is_informative());
        let refitted = refitted_features(trained);
        let sample = scored.len().min(self.items);
        let mut events = Vec::new();
        for (index, scores) in (0..sample).map(|place| &scored[place * scored.len() / sample]) {
            let item = &corpus.items[*index];
            let event = self.rescored(item, &corpus.events[*index], scores, &refitted);
            events.extend(event.map_err(|error| item.locate(error))?);
            progress();
        }
        if events.is_empty() {
            return Err(Error::argument(
                "too few items to weight the neural model by cross-validation",
            ));
        }
        let weights = fit_weights(&events, 2 + refitted.len());
        let (first_weight, neural_weight) = (weights[0].max(MIN_FIRST_STAGE_WEIGHT), weights[1]);
        for (name, weight) in &mut trained.features {
            let place = refitted.iter().position(|&feature| corpus.names[feature] == *name);
            *weight = *weight * first_weight + place.map_or(0.0, |place| weights[2 + place]);
        }
        trained.features.push((Measure::NeuralLnProb.name(false), neural_weight));
        trained.notes.push(format!(
            "on the {} best strings of {} items, the neural model has weight {neural_weight:.3} and \
             the first stage {first_weight:.3}",
            self.best,
            events.len()
        ));
        trained.settings.cascade = Some(Cascade { neural: self.neural, best: self.best });
        Ok(())
    }

    /// The item cut to its best strings, or `None` if that teaches nothing. Its features are the
    /// first stage's score, the neural score and then each of `refitted`.
    fn rescored(
        &mut self,
        item: &Item,
        whole: &Event,
        scores: &[f64],
        refitted: &[usize],
    ) -> Result<Option<Event>> {
        fn kept<Value: Copy>(values: &[Value], places: &[Option<usize>]) -> Vec<Value> {
            values.iter().zip(places).filter_map(|(&value, place)| place.and(Some(value))).collect()
        }
        let shortlist = Shortlist::new(&Candidate::strings(&item.borrowed())?, scores, self.best);
        let places = &shortlist.places;
        let mut event = Event {
            base: kept(&whole.base, places),
            gold: kept(&whole.gold, places),
            gains: whole.gains.as_ref().map(|gains| kept(gains, places)),
            ..Event::default()
        };
        if !event.is_informative() {
            return Ok(None);
        }
        let ln_probs =
            self.cache.ln_probs(&shortlist.strings).map_err(|error| shortlist.locate(error))?;
        let without_base = |scores: &[f64]| -> Vec<f64> {
            kept(scores, places).iter().zip(&event.base).map(|(score, base)| score - base).collect()
        };
        let neural = places.iter().flatten().map(|&place| ln_probs[place]).collect();
        let mut features = vec![without_base(scores), neural];
        for &only in refitted {
            features.push(without_base(&whole.scores_under(|feature| f64::from(feature == only))));
        }
        let mut columns = Columns::default();
        let numbers: Vec<u32> = features.iter().map(|_| columns.new_feature()).collect();
        for candidate in 0..event.base.len() {
            numbers
                .iter()
                .zip(&features)
                .for_each(|(&number, values)| columns.add(number, values[candidate]));
            columns.end_candidate();
        }
        event.patterns = columns.finish();
        Ok(Some(event))
    }
}

/// The n-gram scores and the word count, which say in part what the neural model says better.
fn refitted_features(trained: &Trained<'_>) -> Vec<usize> {
    let is_refitted = |name: &&String| {
        matches!(Measure::named(name), Some(Measure::LnProb(_) | Measure::WordCount))
    };
    let names = trained.features.iter().map(|(name, _)| name).filter(is_refitted);
    names.filter_map(|name| trained.corpus.names.iter().position(|known| known == name)).collect()
}

fn fit_weights(events: &[Event], features: usize) -> Vec<f64> {
    let regime = Regime { standardize: true, ..Regime::default() };
    let (names, covered) = (vec![String::new(); features], vec![true; features]);
    let problem = Problem::new(events.iter(), &names, &covered, &regime);
    let mut parameters = Vec::new();
    fit(&problem, Penalty { variance: 10.0, l1: 0.0 }, &regime, &mut parameters);
    problem.weights(&parameters)
}
