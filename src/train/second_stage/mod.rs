//! Adds a neural model to a first stage.

mod encoder;
mod language_model;
mod probe_problem;
mod records;
mod score_cache;
mod state_cache;
mod weights;

use std::num::NonZero;
use std::sync::Arc;

use super::baseline;
use super::corpus::Corpus;
use super::first_stage::FirstStage;
use super::folds::Split;
use super::options::NeuralOptions;
use super::step::Step;
use super::validation::{Folds, Scored, Validated};
use crate::eval::format_p_value;
use crate::features::Neural;
use crate::model::{CascadeSettings, NeuralIdentity};
use crate::rank::second_stage::DEFAULT_BEST;
use crate::{Result, Warning, scorers};
pub use score_cache::ScoreCache;
use state_cache::StateCache;
use weights::{ShortItem, StageWeights};

/// A neural model to add to a first stage.
pub(super) struct SecondStage {
    pub(super) model: Neural,
    cache: Cache,
    /// Without what training fits.
    settings: CascadeSettings,
    most_items: usize,
}

enum Cache {
    Scores(ScoreCache),
    States(Arc<StateCache>),
}

/// What a model holds of its second stage.
pub(super) struct Fitted {
    pub(super) settings: CascadeSettings,
    /// That of a language model's ln P.
    pub(super) weight: Option<f64>,
}

/// One fit of a second stage.
struct Fitting<'a> {
    corpus: &'a Corpus,
    /// It is adjusted to suit the second.
    first: &'a mut FirstStage,
    settings: CascadeSettings,
    most_items: usize,
    progress: &'a (dyn Fn(Step) + Sync),
    notes: &'a mut Vec<String>,
}

impl SecondStage {
    pub(super) fn open(options: &NeuralOptions, threads: Option<NonZero<usize>>) -> Result<Self> {
        let model = scorers::open_neural(&options.folder, threads)?;
        let folder = options.cache.clone().or_else(records::default_folder);
        let (cache, best, items) = match model.clone() {
            Neural::LanguageModel(model) => {
                let cache = ScoreCache::new(folder.as_deref(), model);
                (Cache::Scores(cache), DEFAULT_BEST, language_model::DEFAULT_ITEMS)
            }
            Neural::Encoder(model) => {
                let cache = Arc::new(StateCache::new(folder.as_deref(), model));
                (Cache::States(cache), encoder::DEFAULT_BEST, encoder::DEFAULT_ITEMS)
            }
        };
        let settings = CascadeSettings {
            neural: NeuralIdentity { identity: model.identity(), name: options.name.clone() },
            best: options.best.map_or(best, NonZero::get),
            margin: None,
            scores_end: true,
            probe: None,
        };
        Ok(Self { model, cache, settings, most_items: options.items.map_or(items, NonZero::get) })
    }

    /// Adjusts `first` to suit the result.
    pub(super) fn fit(
        &mut self,
        corpus: &Corpus,
        first: &mut FirstStage,
        progress: &(dyn Fn(Step) + Sync),
        notes: &mut Vec<String>,
    ) -> Result<Fitted> {
        let (settings, most_items) = (self.settings.clone(), self.most_items);
        let fitting = Fitting { corpus, first, settings, most_items, progress, notes };
        match &mut self.cache {
            Cache::Scores(cache) => language_model::fit(fitting, cache),
            Cache::States(cache) => encoder::fit(fitting, cache),
        }
    }

    /// The model for ranking the training items, which computes no encoder's states twice.
    pub(super) fn remembering(&self) -> Neural {
        match &self.cache {
            Cache::Scores(_) => self.model.clone(),
            Cache::States(cache) => Neural::Encoder(cache.clone()),
        }
    }

    /// Says so if the model's results could not be saved.
    pub(super) fn warning(&self) -> Option<Warning> {
        match &self.cache {
            Cache::Scores(cache) => cache.warning(),
            Cache::States(cache) => cache.warning(),
        }
    }
}

impl Fitting<'_> {
    /// False, with a note, if the items are translations and the `weights` do not surely raise their
    /// corpus figure. A model that only prefers fluent text often lowers it.
    fn is_safe(&mut self, items: &[ShortItem], weights: &StageWeights) -> bool {
        if !self.corpus.has_gains() {
            return true;
        }
        let [with, without] = [weights, &StageWeights::UNAIDED].map(|weights| {
            let scored = Vec::from_iter(items.iter().map(|it| it.scored(self.corpus, weights)));
            Validated::of(self.corpus, self.first.penalty, &scored, 0)
        });
        let (is_better, p_value) = baseline::beats(&with, &without);
        let ((measure, before), (_, after)) = (without.figure(), with.figure());
        let verdict = if is_better { "" } else { ", which is no sure gain, so it is not used" };
        self.notes.push(format!(
            "the neural model takes {measure} from {before:.2} to {after:.2} (p = {}){verdict}",
            format_p_value(p_value)
        ));
        is_better
    }

    /// Items that teach something, spread evenly, with the scores that the first stage gives each
    /// when it is fitted to the rest of the item's split. On its own items it nearly always wins.
    fn unseen_sample(&self, splits: &[Split]) -> Result<Vec<Scored>> {
        let corpus = self.corpus;
        let mut scored: Vec<Scored> = if self.first.is_fitted {
            let mut folds = Folds::new(corpus, &corpus.extractor.features, splits)?;
            folds.score(self.first.penalty, &|| {})?.0
        } else {
            let scores =
                |at: usize| corpus.events[at].scores_or_base(self.first.weights.as_deref());
            corpus.training().map(|index| (index, scores(index))).collect()
        };
        scored.retain(|&(index, _)| corpus.events[index].is_informative());
        let (all, kept) = (scored.len(), scored.len().min(self.most_items));
        (self.progress)(Step::NeuralItemsAhead(kept));
        Ok((0..kept).map(|place| std::mem::take(&mut scored[place * all / kept])).collect())
    }
}
