//! Puts a ranker together, and refuses parts that do not belong together.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::{panic, thread};

use super::cascade::{Call, Cascade};
use super::choice::Choice;
use super::consensus::{Consensus, ConsensusOptions};
use super::first_stage::FirstStage;
use super::ranker::{Ranker, Shared};
use super::required::Required;
use super::second_stage::{CascadeOptions, CascadeWeights, SecondStage};
use super::starter::language::English;
use super::starter::{self, Starter};
use crate::base::Pool;
use crate::base::limits::MAX_SEARCH_STEPS;
use crate::features::{Neural, NumericFeature, StringScorer};
use crate::lm::LanguageModel;
use crate::model::{BaseScore, Extractor, Model, Settings, TrainedLm, WordCount};
use crate::{Error, Result, Warning, scorers};

/// The parts of a [`Ranker`]: a model, language models, consensus, or several of these.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RankerBuilder {
    pub(super) model: Option<Source<Model>>,
    /// Overrules `model`.
    pub(super) is_starter: bool,
    /// Whether the starter only stands in for a ranker that was not named.
    pub(super) is_default: bool,
    pub(super) lexicons: Vec<PathBuf>,
    pub(super) encoding: Option<String>,
    pub(super) lms: Vec<Source<LanguageModel>>,
    pub(super) lm_weight: Option<f64>,
    pub(super) consensus: ConsensusOptions,
    pub(super) base_weight: Option<f64>,
    pub(super) tokenized: bool,
    pub(super) per_word: bool,
    pub(super) search_limit: Option<u64>,
    pub(super) neural: Option<Source<Neural>>,
    pub(super) cascade: CascadeOptions,
    pub(super) threads: Option<NonZero<usize>>,
}

/// A part that is open, or the path to open it from.
#[derive(Clone, Debug)]
pub(super) enum Source<Part> {
    Open(Part),
    Path(PathBuf),
}

impl Ranker {
    /// Starts putting a ranker together.
    pub fn builder() -> RankerBuilder {
        RankerBuilder::default()
    }
}

impl RankerBuilder {
    /// Sets the log-linear model.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(Source::Open(model)), is_starter: false, ..self }
    }

    /// Ranks with the built-in English models, in place of a model. They take derivations of the
    /// English Resource Grammar by their trees, and any other list by its strings. One that is not
    /// English keeps its order.
    pub fn starter(self) -> Self {
        Self { is_starter: true, ..self }
    }

    /// Adds a language model. Those that the model was trained with may come in any order.
    pub fn lm(mut self, lm: LanguageModel) -> Self {
        self.lms.push(Source::Open(lm));
        self
    }

    /// Weights the natural-log probability from each language model that the model was not trained
    /// with. Such a language model needs it; without a model it is 1.
    pub fn lm_weight(self, weight: f64) -> Self {
        Self { lm_weight: Some(weight), ..self }
    }

    /// Ranks by each candidate's expected chrF against its list, from 0 to 100. Without a model,
    /// base scores then weight the list, in place of being added.
    pub fn consensus(mut self, consensus: bool) -> Self {
        self.consensus.is_asked_for = consensus;
        self
    }

    /// Adds consensus with this weight, in place of the trained one. Without a model it is 1.
    pub fn consensus_weight(mut self, weight: f64) -> Self {
        self.consensus.weight = Some(weight);
        self
    }

    /// Weights the base scores, in place of the trained weight or 1.
    pub fn base_weight(self, weight: f64) -> Self {
        Self { base_weight: Some(weight), ..self }
    }

    /// Splits strings at white space only, rather than as each language model's file says.
    pub fn tokenized(self, tokenized: bool) -> Self {
        Self { tokenized, ..self }
    }

    /// Divides each score by the number of words and punctuation marks, for candidates that differ
    /// in content.
    pub fn per_word(self, per_word: bool) -> Self {
        Self { per_word, ..self }
    }

    /// Sets how many steps a search of a forest may take, in place of [`MAX_SEARCH_STEPS`].
    pub fn search_limit(self, steps: u64) -> Self {
        Self { search_limit: Some(steps), ..self }
    }

    /// Sets the neural model, which rescores the best strings on the threads that it has. An
    /// encoder needs a model that was trained with it.
    #[cfg(feature = "neural-scoring")]
    pub fn neural(self, neural: crate::neural::NeuralModel) -> Self {
        self.rescorer(neural.0)
    }

    #[cfg(any(feature = "neural-scoring", feature = "train"))]
    pub(crate) fn rescorer(self, neural: Neural) -> Self {
        Self { neural: Some(Source::Open(neural)), ..self }
    }

    /// Weights the neural model's natural-log probability, in place of the trained weight or 1.
    pub fn neural_weight(mut self, weight: f64) -> Self {
        self.cascade.weight = Some(weight);
        self
    }

    /// Sets how many distinct strings the neural model sees at most, in place of the trained number.
    /// Untrained, it is 12 with a model and all without one. It is also the width of the beam that
    /// searches a forest with more strings.
    pub fn neural_best(mut self, strings: usize) -> Self {
        self.cascade.best = Some(strings);
        self
    }

    /// Sets how far behind the first stage's best score those strings may be, in place of the
    /// trained margin. Infinity also has each of them computed in full, even one without a rival.
    pub fn neural_margin(mut self, margin: f64) -> Self {
        self.cascade.margin = Some(margin);
        self
    }

    /// The command's default: the starter if nothing is named, which then leaves base scores alone.
    #[doc(hidden)]
    pub fn or_starter(self) -> Self {
        if self.has_parts() { self } else { Self { is_default: true, ..self.starter() } }
    }

    fn has_parts(&self) -> bool {
        self.is_starter
            || self.model.is_some()
            || !self.lms.is_empty()
            || self.neural.is_some()
            || self.consensus.is_on()
    }

    /// Opens what was named by its path. Fails if a language model is missing, left over or not
    /// the one from training.
    pub fn build(self) -> Result<Ranker> {
        if !self.has_parts() {
            return Err(Error::argument("a ranker needs a model, a language model or consensus"));
        }
        let model = self.open_model()?;
        let (lms, warnings) = self.open_lms()?;
        let tokenized = self.tokenized || model.as_ref().is_some_and(|it| it.settings().tokenized);
        let choice = if self.is_starter {
            let (Starter { of_trees, of_strings, lm }, neural) = self.open_starter_and_neural()?;
            let all_lms = [std::slice::from_ref(&lm), &lms].concat();
            let with = |model, weights| {
                self.combine(Some(model), all_lms.clone(), neural.clone(), weights)
            };
            Choice::Starter {
                trees: with(of_trees, starter::WEIGHTS_FOR_TREES)?,
                strings: with(of_strings, starter::WEIGHTS_FOR_STRINGS)?,
                without_starter: self.combine(None, lms, neural, CascadeWeights::of(None))?,
                english: English(lm),
                was_named: !self.is_default,
            }
        } else {
            let weights = CascadeWeights::of(model.as_ref());
            let cascade = self.combine(model, lms, self.open_neural()?, weights);
            Choice::One(cascade.map_err(|error| match &self.model {
                Some(Source::Path(path)) => error.in_file(path),
                _ => error,
            })?)
        };
        let shared = Arc::new(Shared { choice, warnings });
        Ok(Ranker { shared, call: Call { tokenized, ..Call::default() } })
    }

    fn open_model(&self) -> Result<Option<Model>> {
        match self.model.as_ref().filter(|_| !self.is_starter) {
            Some(Source::Path(path)) => {
                Model::open_any(path, &self.lexicons, self.encoding.as_deref()).map(Some)
            }
            _ if !self.lexicons.is_empty() => Err(Error::argument("nothing takes the lexicon")
                .with_option_remedy("{lexicon} goes with the path of a .mem file as {model}")),
            Some(Source::Open(model)) => Ok(Some(model.clone())),
            None => Ok(None),
        }
    }

    fn open_neural(&self) -> Result<Option<Neural>> {
        match &self.neural {
            Some(Source::Open(neural)) => Ok(Some(neural.clone())),
            Some(Source::Path(folder)) => scorers::open_neural(folder, self.threads).map(Some),
            None => Ok(None),
        }
    }

    /// Each takes as long as the other, and who asks for a neural model has asked for threads.
    fn open_starter_and_neural(&self) -> Result<(Starter, Option<Neural>)> {
        if !matches!(self.neural, Some(Source::Path(_))) || self.threads == NonZero::new(1) {
            return Ok((Starter::open()?, self.open_neural()?));
        }
        thread::scope(|scope| {
            let starter = thread::Builder::new().spawn_scoped(scope, Starter::open)?;
            let neural = self.open_neural()?;
            Ok((starter.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?, neural))
        })
    }

    /// The language models, and what had to be mended in them.
    fn open_lms(&self) -> Result<(Vec<LanguageModel>, Vec<Warning>)> {
        let (mut lms, mut warnings) = (Vec::new(), Vec::new());
        for source in &self.lms {
            match source {
                Source::Open(lm) => lms.push(lm.clone()),
                Source::Path(path) => {
                    let (lm, mended) = scorers::open_ngram(path, self.tokenized)?;
                    lms.push(lm);
                    warnings.extend(mended);
                }
            }
        }
        Ok((lms, warnings))
    }

    fn combine(
        &self,
        model: Option<Model>,
        lms: Vec<LanguageModel>,
        neural: Option<Neural>,
        weights: CascadeWeights,
    ) -> Result<Arc<Cascade>> {
        model.iter().try_for_each(Model::check_unchanged)?;
        lms.iter().try_for_each(LanguageModel::check_unchanged)?;
        let no_settings = Settings::default();
        let settings = model.as_ref().map_or(&no_settings, Model::settings);
        let second = SecondStage::new(neural, model.as_ref(), weights, self.cascade)?;
        let lms = in_trained_order(lms, &settings.lms)?;
        let added_lm_weight =
            self.added_lm_weight(model.is_some(), lms.len() > settings.lms.len())?;
        let counts_words = model
            .as_ref()
            .is_some_and(|model| model.numeric_weight(NumericFeature::WordCount).is_some());
        let base_weight = self.checked_base_weight(model.as_ref())?;
        let consensus = Consensus::new(self.consensus, model.as_ref(), base_weight)?;
        let is_base_in_votes = consensus.is_some_and(|it| it.base_weight_in_votes.is_some());
        let is_base_ignored = settings.base == BaseScore::Ignored && self.base_weight.is_none();
        let extractor = Extractor {
            templates: settings.templates.clone(),
            string_templates: settings.string_templates.clone(),
            lms,
            word_count: WordCount::new(counts_words, settings.lms.len()),
            uses_base: !is_base_ignored && !is_base_in_votes,
        };
        let first = FirstStage {
            required: Required::of(settings),
            reads_strings: extractor.reads_strings()
                || self.per_word
                || consensus.is_some()
                || second.is_some(),
            model,
            extractor,
            added_lm_weight,
            base_weight,
            consensus,
            per_word: self.per_word,
            search_limit: self.search_limit.unwrap_or(MAX_SEARCH_STEPS),
            workspaces: Pool::new(),
        };
        Ok(Arc::new(Cascade { first, second }))
    }

    fn checked_base_weight(&self, model: Option<&Model>) -> Result<f64> {
        let trained = || model?.numeric_weight(NumericFeature::Base);
        match self.base_weight.or_else(trained).unwrap_or(1.0) {
            weight if weight.is_finite() => Ok(weight),
            weight => Err(Error::argument(format!("the weight of the base scores is {weight}"))),
        }
    }

    fn added_lm_weight(&self, has_model: bool, has_added_lm: bool) -> Result<f64> {
        match (self.lm_weight, has_added_lm) {
            (Some(weight), _) if !weight.is_finite() => {
                Err(Error::argument(format!("the language model's weight is {weight}")))
            }
            (Some(_), false) => Err(Error::argument("no language model takes the weight")
                .with_option_remedy("{lm-weight} is for one that the model was not trained with")),
            (None, true) if has_model => {
                Err(Error::mismatch("the model was not trained with this language model")
                    .with_option_remedy("give it a weight with {lm-weight}, or train with it"))
            }
            (weight, _) => Ok(weight.unwrap_or(1.0)),
        }
    }
}

/// The language models from training, in its order and with its conventions, and then the others.
fn in_trained_order(
    mut given: Vec<LanguageModel>,
    trained: &[TrainedLm],
) -> Result<Vec<Arc<dyn StringScorer>>> {
    let mut ordered = Vec::new();
    for wanted in trained {
        let Some(place) = given.iter().position(|lm| lm.identity() == wanted.identity) else {
            let cause = format!("the model was trained with the language model {wanted}");
            return Err(match given.first() {
                None => Error::mismatch(format!("{cause}, which is missing"))
                    .with_option_remedy("give it with {lm}"),
                Some(other) => Error::mismatch(format!(
                    "{cause}, but was given another (identity {:016x})",
                    other.identity()
                )),
            });
        };
        ordered.push(given.remove(place).scorer(&wanted.conventions));
    }
    ordered.extend(given.iter().map(|lm| lm.scorer(&lm.conventions())));
    Ok(ordered)
}
