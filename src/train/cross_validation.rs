//! Measures a way of training, on items that its models have not seen.
//!
//! Each fold is ranked by the model that training gives on the other folds alone. So the penalty,
//! the cut-offs and the weight of a neural model are all chosen anew for each.

use super::cross_validation_options::CrossValidationOptions;
use super::folds::{self, Split};
use super::options::TrainingOptions;
use super::second_stage::SecondStage;
use super::step::Step;
use super::trainer::Trainer;
use crate::base::mix;
use crate::data::Item;
use crate::eval::{
    CrossValidation, CurvePoint, EvaluationOptions, Results, System, Systems, evaluate,
};
use crate::rank::ItemRanker;
use crate::{Error, ErrorKind, Model, NamedValue, RankerBuilder, Result, Warning, WarningKind};

const SYSTEM_NAME: &str = "cross-validation";

/// One run on the items that a trainer has kept.
struct CrossValidator<'a> {
    trainer: &'a mut Trainer,
    options: CrossValidationOptions,
    items: Vec<Item>,
}

impl Trainer {
    /// As [`Self::new`], and it keeps the items for [`Self::cross_validate`].
    pub(crate) fn for_cross_validation(options: TrainingOptions) -> Result<Self> {
        let mut trainer = Self::new(options)?;
        trainer.kept_items = Some(Vec::new());
        Ok(trainer)
    }

    /// Cross-validates, once more for each share of a learning curve. It can still train afterwards.
    pub(crate) fn cross_validate(
        &mut self,
        mut options: CrossValidationOptions,
        progress: &(dyn Fn(Step) + Sync),
    ) -> Result<Results> {
        options.evaluation.threads = self.threads.0;
        options.evaluation.stop = self.corpus.extractor.options.fit.stop.clone();
        let items = self.kept_items.take().unwrap_or_default();
        CrossValidator { trainer: self, options, items }.run(progress)
    }
}

impl CrossValidator<'_> {
    fn run(&mut self, progress: &(dyn Fn(Step) + Sync)) -> Result<Results> {
        let (mut warnings, mut doubts) = (self.trainer.start()?, Vec::new());
        let corpus = &self.trainer.corpus;
        let fit = &corpus.extractor.options.fit;
        let splits = folds::dealt(&corpus.events[corpus.training()], fit.folds(), fit.seed);
        let teaches =
            |split: &Split| split.train.iter().any(|&it| corpus.events[it].is_informative());
        if splits.is_empty() || !splits.iter().all(teaches) {
            let cause = "cross-validation needs items with better and worse candidates in at least two folds";
            return Err(Error::argument(cause)
                .with_remedy("equal items share a fold, as do those with the same reference, gold string or group"));
        }
        let wanted = self.options.evaluation.clone();
        let figures_only = EvaluationOptions { report: false, per_item: false, ..wanted.clone() };
        // Items that cannot be measured are refused before the long work.
        self.measure(System::input_order(), &figures_only, &|| {})?;

        let models = self.train_folds(&splits, progress)?;
        doubts.extend(note_on_empty_models(&models));
        let mut results = self.test_folds(&splits, models, &wanted, progress)?;
        for (item, fold) in results.items.iter_mut().zip(self.fold_of_items(&splits)) {
            item.fold = Some(fold + 1);
        }
        let mut learning_curve = Vec::new();
        for share in self.options.partial_shares()? {
            let splits = self.with_share(&splits, share);
            match self.train_folds(&splits, progress) {
                Ok(models) => {
                    let results = self.test_folds(&splits, models, &figures_only, progress)?;
                    learning_curve.push(curve_point(share, &splits, &results));
                }
                // The same options worked on the whole folds.
                Err(error) if error.kind() == ErrorKind::Argument => doubts.push(format!(
                    "{share}% of the items are too few to train on, so the learning curve leaves that share out"
                )),
                Err(error) => return Err(error),
            }
        }
        if !self.options.learning_curve.is_empty() {
            learning_curve.push(curve_point(100.0, &splits, &results));
        }
        results.cross_validation = Some(CrossValidation { folds: splits.len(), learning_curve });
        warnings.extend(doubts.iter().map(|doubt| Warning::new(WarningKind::Job, doubt)));
        warnings.extend(self.trainer.second_stage.as_ref().and_then(SecondStage::warning));
        results.warnings.splice(..0, warnings);
        Ok(results)
    }

    /// The same tests after a random `share` of the training. A larger share includes a smaller.
    fn with_share(&self, splits: &[Split], share: f64) -> Vec<Split> {
        let seed = mix(self.trainer.corpus.extractor.options.fit.seed, 2);
        let cut = |split: &Split| {
            let mut train = split.train.clone();
            train.sort_unstable_by_key(|&event| mix(seed, event as u64));
            train.truncate((train.len() as f64 * share / 100.0).ceil() as usize);
            train.sort_unstable();
            Split { train, test: split.test.clone() }
        };
        splits.iter().map(cut).collect()
    }

    fn train_folds(
        &mut self,
        splits: &[Split],
        progress: &(dyn Fn(Step) + Sync),
    ) -> Result<Vec<Model>> {
        let train = |split: &Split| {
            self.trainer.train_on(&split.train, progress).inspect(|_| progress(Step::Fit))
        };
        splits.iter().map(train).collect()
    }

    fn test_folds(
        &mut self,
        splits: &[Split],
        models: Vec<Model>,
        options: &EvaluationOptions,
        progress: &(dyn Fn(Step) + Sync),
    ) -> Result<Results> {
        let fold_of = self.fold_of_items(splits);
        for (item, &fold) in self.items.iter_mut().zip(&fold_of) {
            add_missing_features(item, &models[fold]);
        }
        let ranker = |model| {
            let neural = self.trainer.second_stage.iter().map(SecondStage::remembering);
            let ranker = neural
                .fold(self.trainer.scorers(), RankerBuilder::rescorer)
                .model(model)
                .build()?;
            Ok(ItemRanker::new(ranker.until(&options.stop), |_| {}))
        };
        let rankers = models.into_iter().map(ranker).collect::<Result<_>>()?;
        let if_neural = |step| self.trainer.second_stage.iter().for_each(|_| progress(step));
        if_neural(Step::NeuralItemsAhead(self.items.len()));
        let count_item = || if_neural(Step::NeuralItem);
        self.measure(System::by_fold(rankers, fold_of), options, &count_item)
    }

    fn measure(
        &self,
        system: System,
        options: &EvaluationOptions,
        count_item: &(dyn Fn() + Sync),
    ) -> Result<Results> {
        let to_item = |item: &Item| {
            options.stop.check()?;
            count_item();
            Ok(item.clone())
        };
        let systems = Systems::new(vec![(SYSTEM_NAME.to_owned(), system)])?;
        evaluate(&systems, self.items.iter(), to_item, options)
    }

    /// An item without candidates is a miss for any model, and counts to the first fold.
    fn fold_of_items(&self, splits: &[Split]) -> Vec<usize> {
        let has_event = |&item: &usize| !self.items[item].candidates.is_empty();
        let item_of_event: Vec<usize> = (0..self.items.len()).filter(has_event).collect();
        let mut fold_of = vec![0; self.items.len()];
        for (fold, split) in splits.iter().enumerate() {
            for &event in &split.test {
                fold_of[item_of_event[event]] = fold;
            }
        }
        fold_of
    }
}

fn note_on_empty_models(models: &[Model]) -> Option<String> {
    let is_empty = |model: &&Model| model.features().all(|(_, weight)| weight == 0.0);
    let (empty, all) = (models.iter().filter(is_empty).count(), models.len());
    (empty > 0).then(|| {
        format!(
            "for {empty} of {all} folds, training found nothing better than the base scores alone"
        )
    })
}

/// A model requires the features that all its training candidates had. Where a test candidate lacks
/// one it is 0, as it is when training on all items.
fn add_missing_features(item: &mut Item, model: &Model) {
    for candidate in &mut item.candidates {
        for name in &model.settings().required_features {
            if !candidate.features.iter().any(|feature| feature.name == *name) {
                candidate.features.push(NamedValue { name: name.clone().into(), value: 0.0 });
            }
        }
    }
}

fn curve_point(share: f64, splits: &[Split], results: &Results) -> CurvePoint {
    let trained_on: usize = splits.iter().map(|split| split.train.len()).sum();
    CurvePoint {
        share,
        training_items: trained_on as f64 / splits.len() as f64,
        summary: results.comparison.systems[0].overall.clone(),
    }
}
