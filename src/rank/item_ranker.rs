//! Ranks the items of one input. It names the place of an error, and sums up the warnings.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::choice::StarterModel;
use super::explanation::Explanation;
use super::input::{Candidates, Input, Wanted};
use super::ranker::Ranker;
use super::ranking::Ranking;
use super::warnings::WarningLog;
use crate::data::{Item, rules_out};
use crate::formats::packing::ReadyItem;
use crate::{Error, Model, Result, Warning};

/// A ranker for whole items. Threads may share it.
pub struct ItemRanker {
    ranker: Ranker,
    log: Mutex<Log>,
    note: Box<dyn Fn(&str) + Send + Sync>,
}

#[derive(Default)]
struct Log {
    warnings: WarningLog,
    starter_models: Vec<StarterModel>,
    file: Option<Arc<Path>>,
}

impl ItemRanker {
    /// `note` hears once of each of the starter's models that is used.
    pub(crate) fn new(ranker: Ranker, note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let log = Mutex::new(Log { warnings: WarningLog::new(&ranker), ..Log::default() });
        Self { ranker, log, note: Box::new(note) }
    }

    /// Whether it has a neural model, and so is faster on many items at once.
    pub fn has_neural_model(&self) -> bool {
        self.ranker.main().second.is_some()
    }

    /// The model that has ranked. Of the starter's, that of trees unless another ranked all.
    pub(crate) fn model(&self) -> Option<&Model> {
        let only = match self.log.lock().starter_models[..] {
            [only] => Some(only),
            _ => None,
        };
        self.ranker.shared.choice.cascade(only).first.model.as_ref()
    }

    /// The language models that the user gave, and whether all strings count as tokenized.
    #[cfg(feature = "train")]
    pub(crate) fn given_lms(&self) -> (&[Arc<dyn crate::features::StringScorer>], bool) {
        let built_in = matches!(self.ranker.shared.choice, super::choice::Choice::Starter { .. });
        (&self.ranker.main().first.extractor.lms[built_in.into()..], self.ranker.call.tokenized)
    }

    /// A ranking for each item, of which as much is computed as `wanted` says of it.
    pub(crate) fn rank_many(
        &self,
        items: &[ReadyItem],
        wanted: impl Fn(&ReadyItem) -> Wanted,
    ) -> Vec<Result<Ranking>> {
        let lists: Vec<_> = items.iter().map(|ready| ready.item.borrowed()).collect();
        let mut inputs = Vec::new();
        for (ready, list) in items.iter().zip(&lists) {
            let mut input = Input::new(match (&ready.forest, &ready.unpacked) {
                (Some(forest), _) => Candidates::Forest(forest),
                (_, Some(forest)) if self.has_neural_model() => Candidates::Unpacked(list, forest),
                _ => Candidates::List(list),
            });
            (input.context, input.tokenized) =
                (ready.item.context.as_deref(), ready.item.tokenized);
            input.wanted = wanted(ready);
            input.wanted.distinct_strings |= ready.is_packed_string;
            inputs.push(input);
        }
        let ranked = items.iter().map(|ready| &ready.item).zip(self.ranker.rank_many(&inputs));
        let logged = |(item, ranking): (&Item, Result<Ranking>)| {
            ranking.inspect(|ranking| self.log(item, ranking)).map_err(|it| item.locate(it))
        };
        ranked.map(logged).collect()
    }

    /// The scores of the item's `ranking`, without the share of the base scores.
    pub fn scores_without_base(&self, item: &Item, ranking: &Ranking) -> Vec<f64> {
        let first = &self.ranker.shared.choice.cascade(ranking.starter_model).first;
        let is_added = |&base: &f64| first.extractor.uses_base && !rules_out(base);
        let base = |index: usize| {
            item.candidates[index].base.filter(is_added).map_or(0.0, |it| first.base_weight * it)
        };
        let scores = ranking.scores.iter().enumerate();
        scores.map(|(index, score)| score - base(index) / ranking.divisors.of(index)).collect()
    }

    /// One explanation for each of `candidates`, in the item's `ranking`.
    pub fn explain(
        &self,
        item: &Item,
        ranking: &Ranking,
        candidates: &[usize],
    ) -> Result<Vec<Explanation>> {
        let ranker = self.ranker.with(self.ranker.call.for_input(None, item.tokenized));
        ranker.explain_ranking(&item.borrowed(), ranking, candidates).map_err(|it| item.locate(it))
    }

    /// What the ranker did not know. Fails if its model knew nothing of the whole input.
    pub(crate) fn finish(&self) -> Result<Vec<Warning>> {
        let log = self.log.lock();
        if !log.warnings.knew_nothing() {
            return Ok(log.warnings.summary());
        }
        let cause = "the model is for another grammar: it knows no feature of any structure";
        let error = Error::mismatch(cause)
            .with_remedy("train a model for this grammar with `realrank train`");
        Err(log.file.iter().fold(error, Error::in_file))
    }

    fn log(&self, item: &Item, ranking: &Ranking) {
        if ranking.scores.is_empty() {
            return;
        }
        let mut log = self.log.lock();
        log.warnings.add(ranking);
        log.file = log.file.take().or_else(|| item.file.clone());
        if let Some(model) = ranking.starter_model.filter(|it| !log.starter_models.contains(it)) {
            log.starter_models.push(model);
            let which = if log.starter_models.len() == 1 { "these" } else { "others" };
            let how = match model {
                StarterModel::TreesOf2025 => "as trees of the English Resource Grammar of 2025",
                StarterModel::TreesOf2007 => "as trees of the English Resource Grammar of 2007",
                StarterModel::Strings => {
                    "by their strings, as English; for a model of your own, run `realrank train \
                     ITEMS -o MODEL`"
                }
                StarterModel::NoneForBaseScores => {
                    "by their base scores alone; to improve on those, run `realrank train ITEMS \
                     --lm LM -o MODEL`, or try --consensus or --model starter"
                }
                // That has a warning.
                StarterModel::NoneForTheLanguage => return,
            };
            (self.note)(&format!("the built-in starter ranks {which} {how}"));
        }
    }
}
