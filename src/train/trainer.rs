//! A training run as one value, which owns its items' events. No thread outlasts a call.

use super::ceiling;
use super::corpus::{BYTES_PER_FEATURE, Corpus};
use super::event_extractor::EventExtractor;
use super::experiment::{Experiment, Row};
use super::feature_set::FeatureOptions;
use super::first_stage::{FirstStage, fit_first_stage};
use super::options::TrainingOptions;
use super::second_stage::{Fitted, SecondStage};
use super::step::Step;
use crate::base::memory;
use crate::base::parallel::for_each_in_order;
use crate::base::threads::Threads;
use crate::data::Item;
use crate::eval::LeakCheck;
use crate::features::{Feature, FeatureKind, NumericFeature};
use crate::{Error, Model, Ranker, RankerBuilder, Result, Warning, WarningKind};

/// The most that finding an item's features takes, for each of its bytes.
const EXTRACTION_BYTES_PER_BYTE: usize = 8;

/// Takes items, and then trains a model or runs an experiment on them.
pub struct Trainer {
    pub(super) corpus: Corpus,
    pub(super) second_stage: Option<SecondStage>,
    /// With the features as they were before it widened them.
    experiment: Option<(Experiment, FeatureOptions)>,
    pub(super) threads: Threads,
    /// For cross-validation, all but the held-out items. Each that has candidates is also an event.
    pub(super) kept_items: Option<Vec<Item>>,
    /// From opening the files.
    warnings: Vec<Warning>,
}

/// A model, with an account of how it came about.
#[non_exhaustive]
pub struct Trained {
    /// The model, with the lexicon inside.
    pub model: Model,
    /// What is doubtful in the options and the items.
    pub warnings: Vec<Warning>,
    /// What was chosen and why the optimiser stopped, in sentences.
    pub notes: Vec<String>,
}

impl Trainer {
    /// Opens the files that the options name.
    pub fn new(mut options: TrainingOptions) -> Result<Self> {
        options.check()?;
        let threads = Threads(options.threads);
        if let Some(neural) = options.neural.as_mut().filter(|neural| neural.name.is_empty()) {
            neural.name = neural.folder.to_string_lossy().into_owned();
        }
        let second_stage =
            options.neural.as_ref().map(|it| SecondStage::open(it, threads.0)).transpose()?;
        let (extractor, warnings) = EventExtractor::new(options)?;
        Ok(Self {
            corpus: Corpus::new(extractor),
            second_stage,
            experiment: None,
            threads,
            kept_items: None,
            warnings,
        })
    }

    /// As [`Self::new`], with features wide enough for every row of the experiment.
    pub fn for_experiment(mut options: TrainingOptions, experiment: Experiment) -> Result<Self> {
        let features = options.features.clone();
        options.features = experiment.widest(&features);
        options.reports_bleu = true;
        Ok(Self { experiment: Some((experiment, features)), ..Self::new(options)? })
    }

    /// Adds the item that `to_item` makes of each of `inputs`, on all threads. Fails for an item of
    /// another kind than the first, and if a language model has seen these items.
    pub fn add_items<Input>(
        &mut self,
        inputs: impl Iterator<Item = Input> + Send,
        to_item: impl Fn(Input) -> Result<Item> + Sync,
    ) -> Result<()> {
        let extractor = self.corpus.extractor.clone();
        let threads = self.threads.count();
        let mut kept_items =
            self.kept_items.as_mut().filter(|_| self.corpus.first_held_out.is_none());
        let keeps_items = kept_items.is_some();
        let extract = |input| {
            let item = to_item(input)?;
            memory::check_for_item(threads * EXTRACTION_BYTES_PER_BYTE * item.bytes())?;
            Ok((keeps_items.then(|| item.clone()), extractor.extract(item)?))
        };
        let first_new = self.corpus.items.len();
        for_each_in_order(inputs, threads, extract, |(item, event)| {
            if let Some((kept, item)) = kept_items.as_mut().zip(item) {
                self.corpus.room.take(item.bytes())?;
                kept.push(item);
            }
            self.corpus.push(event)
        })?;
        self.corpus.leave_out_given_away();
        let mut leak_check = LeakCheck::new(extractor.given_lms());
        self.corpus.items.iter().skip(first_new).for_each(|item| leak_check.add(item));
        leak_check.finish(&extractor.options.fit.stop)
    }

    /// The items added from now on only choose the penalty, in place of cross-validation.
    pub fn hold_out_the_rest(&mut self) {
        self.corpus.first_held_out = Some(self.corpus.events.len());
    }

    /// Trains a model on the items.
    pub fn train(&mut self, progress: &(dyn Fn(Step) + Sync)) -> Result<Trained> {
        let (corpus, mut warnings, mut notes) = (&self.corpus, self.start()?, Vec::new());
        let (first, second) = self.threads.install(|| -> Result<_> {
            let mut first = fit_first_stage(corpus, &|| progress(Step::Fit), &mut notes)?;
            let fit =
                |second: &mut SecondStage| second.fit(corpus, &mut first, progress, &mut notes);
            let second = self.second_stage.as_mut().map(fit).transpose()?;
            Ok((first, second))
        })?;
        let untyped = corpus.grammar.untyped_entries.len();
        if untyped > 0 && corpus.needs_lexical_types() {
            let message = format!(
                "{untyped} lexical entries are not in the lexicon, and stood for themselves"
            );
            warnings.push(Warning::new(WarningKind::Job, message));
        }
        warnings.extend(self.second_stage.as_ref().and_then(SecondStage::warning));
        Ok(Trained { model: self.assemble(&first, second)?, warnings, notes })
    }

    /// The parts that a ranker needs beside the trained model.
    pub(crate) fn scorers(&self) -> RankerBuilder {
        let lms = self.corpus.extractor.open_lms.iter().cloned();
        let neural = self.second_stage.iter().map(|second| second.model.clone());
        neural.fold(lms.fold(Ranker::builder(), RankerBuilder::lm), RankerBuilder::rescorer)
    }

    /// Runs the experiment that it was made for. Also returns what the user should hear.
    pub fn run_experiment(&self, progress: &(dyn Fn() + Sync)) -> Result<(Vec<Row>, Vec<Warning>)> {
        let no_experiment = || Error::argument("the trainer was not made for an experiment");
        let (experiment, features) = self.experiment.as_ref().ok_or_else(no_experiment)?;
        let warnings = self.start()?;
        Ok((self.threads.install(|| experiment.run(&self.corpus, features, progress))?, warnings))
    }

    /// Checks the items, and returns the warnings so far.
    pub(super) fn start(&self) -> Result<Vec<Warning>> {
        self.corpus.check_trainable()?;
        let corpus = &self.corpus;
        // A neural model can tell apart what ties in the first stage.
        let ceiling = self.second_stage.is_none().then(|| ceiling::doubt(corpus)).flatten();
        let of_items = [corpus.note_on_left_out(), corpus.note_on_incomplete(), ceiling];
        let doubts = corpus.idle_options().into_iter().chain(of_items.into_iter().flatten());
        let doubts = doubts.map(|doubt| Warning::new(WarningKind::Job, doubt));
        Ok(self.warnings.iter().cloned().chain(doubts).collect())
    }

    pub(super) fn assemble(&self, first: &FirstStage, second: Option<Fitted>) -> Result<Model> {
        let corpus = &self.corpus;
        memory::check_available(2 * corpus.features.len() * BYTES_PER_FEATURE)?;
        let mut settings = corpus.settings();
        let names = settings.templates.numeric_names();
        // A name that the model knows is not reported as unknown, even if it has no effect.
        let known = |name| (NumericFeature::Caller(name).to_feature(names), 0.0);
        let mut features: Vec<(Feature, f64)> =
            corpus.caller_features().into_keys().map(known).collect();
        match &first.weights {
            Some(weights) => {
                let weighted =
                    corpus.features.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0);
                features.extend(weighted.map(|(feature, &weight)| (feature.clone(), weight)));
            }
            None => settings.required_features.clear(),
        }
        // What was fitted is the change from a weight of 1.
        for (_, weight) in features.iter_mut().filter(|(it, _)| it.kind == FeatureKind::Base) {
            *weight += 1.0;
        }
        let given_base_weight = corpus.extractor.options.base_weight;
        features.extend(given_base_weight.map(|it| (NumericFeature::Base.to_feature(names), it)));
        if let Some(second) = second {
            let ln_prob = NumericFeature::NeuralLnProb.to_feature(names);
            features.extend(second.weight.map(|weight| (ln_prob, weight)));
            settings.cascade = Some(second.settings);
        }
        let rules = corpus.grammar.rules.iter().copied().collect();
        Model::assemble(settings, &features, rules, &corpus.extractor.lexicon)
    }
}
