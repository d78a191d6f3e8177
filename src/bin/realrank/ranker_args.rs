//! Arguments that name a ranker, and the ranker that they open.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use realrank::data::Item;
use realrank::tree::lexicon;
use realrank::{
    Error, Explanation, FileKind, ImportOptions, LanguageModel, Model, Ranker, RankerBuilder,
    Ranking, Result,
};

use crate::{console, starter};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Ranker")]
pub struct RankerArgs {
    /// A model file, a .mem file or a list of weights [default: the built-in starter]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Lexical types for a .mem file: a table, TDL files or a grammar's top file; may be repeated
    #[arg(long, value_name = "FILE", requires = "model")]
    lexicon: Vec<PathBuf>,
    /// A language model file or an ARPA file; may be repeated
    #[arg(long, value_name = "FILE")]
    lm: Vec<PathBuf>,
    /// The weight of ln P from a language model that the model was not trained with
    #[arg(long, value_name = "W", allow_negative_numbers = true, requires = "lm")]
    lm_weight: Option<f64>,
    /// Split strings at white space only
    #[arg(long)]
    tokenized: bool,
    /// A neural language model that rescores the best strings: a folder or a Hugging Face name
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    neural: Option<String>,
    /// The weight of its ln P [default: as trained, else 1]
    #[arg(long, value_name = "W", requires = "neural")]
    neural_weight: Option<f64>,
    /// How many distinct strings it sees [default: as trained, else 12, or all without a model]
    #[arg(long, value_name = "K", requires = "neural")]
    neural_best: Option<usize>,
}

impl RankerArgs {
    pub fn open(&self) -> Result<Rankers> {
        let (ranker, fallback) =
            if self.model.is_none() && self.lm.is_empty() && self.neural.is_none() {
                starter::open(self.tokenized).map(|(ranker, fallback)| (ranker, Some(fallback)))?
            } else {
                (self.open_named()?, None)
            };
        Ok(Rankers {
            ranker,
            fallback,
            unknown_entries: Mutex::default(),
            unknown_features: Mutex::default(),
        })
    }

    fn open_named(&self) -> Result<Ranker> {
        let mut parts = Ranker::builder().tokenized(self.tokenized);
        if let Some(path) = &self.model {
            parts = parts.model(open_model(path, &self.lexicon)?);
        }
        for path in &self.lm {
            parts = parts.lm(open_lm(path, self.tokenized)?);
        }
        let parts = self.lm_weight.into_iter().fold(parts, RankerBuilder::lm_weight);
        self.with_neural(parts)?
            .build()
            .map_err(|error| self.model.iter().fold(error, Error::in_file))
    }

    #[cfg(feature = "neural")]
    fn with_neural(&self, parts: RankerBuilder) -> Result<RankerBuilder> {
        let Some(name) = &self.neural else { return Ok(parts) };
        let parts = parts
            .neural(realrank::lm::neural::NeuralModel::open(crate::neural_hub::resolve(name)?)?);
        let parts = self.neural_weight.into_iter().fold(parts, RankerBuilder::neural_weight);
        Ok(self.neural_best.into_iter().fold(parts, RankerBuilder::neural_best))
    }

    #[cfg(not(feature = "neural"))]
    fn with_neural(&self, parts: RankerBuilder) -> Result<RankerBuilder> {
        self.neural.as_ref().map_or(Ok(parts), |_| Err(no_neural_support()))
    }
}

#[cfg(not(feature = "neural"))]
pub fn no_neural_support() -> Error {
    Error::argument(
        "this realrank has no neural model; install it with `--features neural`, or from the Python wheel",
    )
}

/// Opens a model file, or imports a model's text.
pub fn open_model(path: &Path, lexicons: &[PathBuf]) -> Result<Model> {
    if FileKind::of(path).is_none() {
        let options =
            ImportOptions { lexicon: lexicon::read(lexicons)?, ..ImportOptions::default() };
        return Ok(Model::import(path, &options)?.0);
    }
    if !lexicons.is_empty() {
        let cause = "a model file carries its own lexicon; --lexicon is for importing and training";
        return Err(Error::argument(cause).in_file(path));
    }
    Model::open(path)
}

/// Opens a language model file, or imports an ARPA file.
pub fn open_lm(path: &Path, tokenized: bool) -> Result<LanguageModel> {
    let (lm, warnings) = LanguageModel::open_any(path, tokenized)?;
    warnings.iter().for_each(console::note);
    Ok(lm)
}

/// Language models with the names that a model will remember them by.
pub fn open_named_lms(paths: &[PathBuf], tokenized: bool) -> Result<Vec<(String, LanguageModel)>> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    paths.iter().map(|path| Ok((name(path), open_lm(path, tokenized)?))).collect()
}

/// A ranker for whole items. When it is dropped it reports the names that it did not know.
pub struct Rankers {
    ranker: Ranker,
    fallback: Option<starter::Fallback>,
    unknown_entries: Mutex<BTreeSet<String>>,
    unknown_features: Mutex<BTreeSet<String>>,
}

impl Rankers {
    pub fn model(&self) -> Option<&Model> {
        self.ranker.model()
    }

    pub fn rank(&self, item: &Item) -> Result<Ranking> {
        let ranking = self.with_ranker(item, |ranker| ranker.rank(&item.borrowed()))?;
        self.unknown_entries.lock().extend(ranking.unknown_entries.iter().cloned());
        self.unknown_features.lock().extend(ranking.unknown_features.iter().cloned());
        Ok(ranking)
    }

    /// One explanation for each of `candidates`.
    pub fn explain(&self, item: &Item, candidates: &[usize]) -> Result<Vec<Explanation>> {
        self.with_ranker(item, |ranker| ranker.explain(&item.borrowed(), candidates))
    }

    fn with_ranker<Output>(
        &self,
        item: &Item,
        work: impl Fn(&Ranker) -> Result<Output>,
    ) -> Result<Output> {
        let work = |ranker: &Ranker| {
            if item.tokenized { work(&ranker.for_tokenized()) } else { work(ranker) }
        };
        let outcome = match (work(&self.ranker), &self.fallback) {
            (Err(error), Some(fallback)) => fallback.retry(error, work),
            (outcome, _) => outcome,
        };
        outcome.map_err(|error| item.locate(error))
    }
}

impl Drop for Rankers {
    fn drop(&mut self) {
        report(
            "lexical entries that the lexicon lacks, and that stood for themselves",
            self.unknown_entries.get_mut(),
        );
        report(
            "features that the model does not know, and that counted for nothing",
            self.unknown_features.get_mut(),
        );
    }
}

fn report(what: &str, names: &BTreeSet<String>) {
    const SHOWN: usize = 5;
    if !names.is_empty() {
        let shown: Vec<String> =
            names.iter().take(SHOWN).map(|name| console::printable(name)).collect();
        let more = if names.len() > SHOWN { ", …" } else { "" };
        console::note(format_args!("{what}: {} ({}{more})", names.len(), shown.join(", ")));
    }
}
