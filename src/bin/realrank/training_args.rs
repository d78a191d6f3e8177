//! Arguments that `train` and `tune` share, and the corpus that they name.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use realrank::train::{Corpus, FeatureSet, Objective, Observer, Preset, Regime, Setup};
use realrank::tree::lexicon;
use realrank::{Error, ErrorKind, LfgGrammar, Result, files};

use crate::console;
use crate::item_args::ItemArgs;
use crate::parallel::for_each_in_order;
use crate::ranker_args::open_named_lms;

#[derive(clap::Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    items: ItemArgs,
    /// Lexical types: a two-column table, TDL files or a grammar's top file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Features")]
    lexicon: Vec<PathBuf>,
    /// A language model file or an ARPA file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Features")]
    lm: Vec<PathBuf>,
    /// Split strings at white space only
    #[arg(long, help_heading = "Features")]
    tokenized: bool,
    /// The templates to start from
    #[arg(long, value_enum, value_name = "SET", default_value_t, help_heading = "Features")]
    features: Preset,
    /// Switch these groups of features on
    #[arg(long, value_name = "GROUPS", value_delimiter = ',', value_parser = group_parser(), help_heading = "Features")]
    with: Vec<String>,
    /// Switch these groups off
    #[arg(long, value_name = "GROUPS", value_delimiter = ',', value_parser = group_parser(), hide_possible_values = true, help_heading = "Features")]
    without: Vec<String>,
    /// Use lexical entries in place of their types, which needs no lexicon
    #[arg(long, help_heading = "Features")]
    by_entry: bool,
    /// Tell word forms apart by their case
    #[arg(long, help_heading = "Features")]
    keep_case: bool,
    /// A JSON file of what differs between this LFG grammar and ParGram's conventions
    #[arg(long, value_name = "FILE", help_heading = "Features")]
    lfg_grammar: Option<PathBuf>,
    /// Keep only features that tell candidates apart in N items or more
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Features")]
    min_items: u32,
    /// Keep only features that occur N times or more in those items
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Features")]
    min_count: u64,
    /// Ignore the candidates' base scores, now and in ranking
    #[arg(long, help_heading = "Features")]
    no_base: bool,
    #[command(flatten)]
    fitting: FittingArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Fitting")]
struct FittingArgs {
    /// What to maximise [default: bleu for n-best lists, else likelihood]
    #[arg(long, value_enum)]
    objective: Option<Objective>,
    /// The Gaussian prior's variance, or several to choose from [default: chosen; none with --l1]
    #[arg(long, value_name = "V", value_delimiter = ',')]
    variance: Vec<f64>,
    /// An L1 penalty: its strength, several to choose from, or `auto`
    #[arg(long, value_name = "STRENGTH", value_delimiter = ',', num_args = 0..=1, default_missing_value = "auto")]
    l1: Vec<String>,
    /// Divide every feature by its standard deviation within items
    #[arg(long, alias = "standardise")]
    standardize: bool,
    /// Select features by grafting, under an L1 penalty
    #[arg(long, alias = "grafting")]
    graft: bool,
    /// Select at most N features by grafting
    #[arg(long, value_name = "N")]
    max_features: Option<usize>,
    /// Choose the penalty on these held-out items, not by folds; may be repeated
    #[arg(long, value_name = "ITEMS")]
    dev: Vec<PathBuf>,
    /// As --references, for the held-out items
    #[arg(long, value_name = "FILE", requires = "dev")]
    dev_references: Vec<PathBuf>,
    /// The number of folds
    #[arg(long, value_name = "K", default_value_t = Regime::default().folds, conflicts_with = "dev")]
    folds: usize,
    /// Deals the items to the folds
    #[arg(long, default_value_t = Regime::default().seed)]
    seed: u64,
    /// Stop the optimiser after N iterations
    #[arg(long, value_name = "N", default_value_t = Regime::default().max_iterations)]
    max_iterations: u64,
    /// Stop it when an iteration improves the objective by less than this share
    #[arg(long, value_name = "SHARE", default_value_t = Regime::default().tolerance)]
    tolerance: f64,
    /// How many threads to use; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub fn group_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(FeatureSet::group_names())
}

/// ParGram's conventions, but for what the JSON file at `path` says.
pub fn read_grammar(path: Option<&Path>) -> Result<LfgGrammar> {
    let Some(path) = path else { return Ok(LfgGrammar::default()) };
    serde_json::from_str(&files::read_text(path)?)
        .map_err(|error| Error::new(ErrorKind::Syntax, error).in_file(path))
}

/// The sizes of the Redwoods templates, where the user gives them.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub grandparenting: Option<usize>,
    pub ngram: Option<usize>,
    pub active_edges: Option<bool>,
    pub constituent_weight: Option<u8>,
}

impl TrainingArgs {
    pub fn features(&self, sizes: Sizes) -> Result<FeatureSet> {
        let mut features =
            FeatureSet::new(self.features, read_grammar(self.lfg_grammar.as_deref())?);
        self.with.iter().try_for_each(|group| features.switch(group, true))?;
        self.without.iter().try_for_each(|group| features.switch(group, false))?;
        let templates = &mut features.derivation;
        templates.grandparenting = sizes.grandparenting.unwrap_or(templates.grandparenting);
        templates.type_ngrams = sizes.ngram.unwrap_or(templates.type_ngrams);
        templates.active_edges = sizes.active_edges.unwrap_or(templates.active_edges);
        templates.constituent_weight =
            sizes.constituent_weight.unwrap_or(templates.constituent_weight);
        templates.fold_case = !self.keep_case;
        if self.by_entry {
            templates.use_entries_for_types();
        }
        Ok(features)
    }

    /// Every path that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let others = [&self.lexicon, &self.lm, &self.fitting.dev, &self.fitting.dev_references];
        self.items.inputs().chain(others.into_iter().flatten()).chain(&self.lfg_grammar)
    }

    pub fn regime(&self) -> Result<Regime> {
        let fitting = &self.fitting;
        let graft = fitting.graft || fitting.max_features.is_some();
        let strengths = fitting.l1.iter().filter(|strength| *strength != "auto").map(|strength| {
            strength.parse().map_err(|_| {
                Error::argument(format!("--l1 takes numbers or `auto`, not {strength:?}"))
            })
        });
        Ok(Regime {
            variances: fitting.variance.clone(),
            l1: (graft || !fitting.l1.is_empty()).then(|| strengths.collect()).transpose()?,
            standardize: fitting.standardize,
            graft,
            max_features: fitting.max_features.unwrap_or(usize::MAX),
            min_items: self.min_items,
            min_count: self.min_count,
            max_iterations: fitting.max_iterations,
            tolerance: fitting.tolerance,
            folds: fitting.folds,
            seed: fitting.seed,
        })
    }

    pub fn observer(&self, features: FeatureSet, reports_bleu: bool) -> Result<Observer> {
        if let Some(threads) = self.fitting.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
            pool.build_global().map_err(|error| Error::new(ErrorKind::Io, error))?;
        }
        Observer::new(Setup {
            features,
            lexicon: lexicon::read(&self.lexicon)?,
            lms: open_named_lms(&self.lm, self.tokenized)?,
            tokenized: self.tokenized,
            uses_base: !self.no_base,
            objective: self.fitting.objective,
            reports_bleu,
        })
    }

    pub fn corpus<'a>(&self, observer: &'a Observer) -> Result<Corpus<'a>> {
        let FittingArgs { dev, dev_references, threads, .. } = &self.fitting;
        let progress = console::progress("reading", "items");
        let read = |items: &ItemArgs, corpus: &mut Corpus<'a>| {
            for_each_in_order(
                items,
                *threads,
                |item| observer.observe(item),
                |observed| {
                    progress.inc(1);
                    corpus.push(observed)
                },
            )
        };
        let mut corpus = Corpus::new(observer);
        read(&self.items, &mut corpus)?;
        if !dev.is_empty() {
            corpus.hold_out_the_rest();
            read(&self.items.with_paths(dev.clone(), dev_references.clone()), &mut corpus)?;
        }
        Ok(corpus)
    }
}
