//! Arguments that `train` and `tune` share.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use realrank::train::{
    FeatureOptions, FitOptions, Objective, Preset, Trainer, TrainingOptions, group_names,
};
use realrank::{Error, LfgGrammar, Result};

use crate::item_args::ItemArgs;
use crate::{choices, console};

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
    #[arg(long, value_parser = choices::presets(), value_name = "SET", default_value = "default", help_heading = "Features")]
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
    #[arg(long, value_parser = choices::objectives())]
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
    #[arg(long, value_name = "K", default_value_t = FitOptions::default().folds, conflicts_with = "dev")]
    folds: usize,
    /// Deals the items to the folds
    #[arg(long, default_value_t = FitOptions::default().seed)]
    seed: u64,
    /// Stop the optimiser after N iterations
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().max_iterations)]
    max_iterations: u64,
    /// Stop it when an iteration improves the objective by less than this share
    #[arg(long, value_name = "SHARE", default_value_t = FitOptions::default().tolerance)]
    tolerance: f64,
    /// How many threads to use; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub fn group_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(group_names())
}

impl TrainingArgs {
    pub fn options(&self) -> Result<TrainingOptions> {
        let features = FeatureOptions {
            preset: self.features,
            with: self.with.clone(),
            without: self.without.clone(),
            by_entry: self.by_entry,
            keep_case: self.keep_case,
            lfg_grammar: LfgGrammar::read(self.lfg_grammar.as_deref())?,
            ..FeatureOptions::default()
        };
        Ok(TrainingOptions {
            features,
            lexicons: self.lexicon.clone(),
            encoding: self.items.encoding(),
            lms: self.lm.clone(),
            tokenized: self.tokenized,
            ignores_base: self.no_base,
            objective: self.fitting.objective,
            fit: self.fit_options()?,
            threads: self.fitting.threads,
            ..TrainingOptions::default()
        })
    }

    fn fit_options(&self) -> Result<FitOptions> {
        let fitting = &self.fitting;
        let graft = fitting.graft || fitting.max_features.is_some();
        let mut strengths = Vec::new();
        for strength in fitting.l1.iter().filter(|strength| *strength != "auto") {
            let wrong =
                |_| Error::argument(format!("--l1 takes numbers or `auto`, not {strength:?}"));
            strengths.push(strength.parse().map_err(wrong)?);
        }
        Ok(FitOptions {
            variances: fitting.variance.clone(),
            l1: (graft || !fitting.l1.is_empty()).then_some(strengths),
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

    /// Gives `trainer` the items, and then the held-out ones.
    pub fn read_into(&self, trainer: &mut Trainer) -> Result<()> {
        let progress = console::progress("reading", "items");
        let read = |items: &ItemArgs, trainer: &mut Trainer| {
            let pending = items.pending()?.inspect(|_| progress.inc(1));
            trainer.add_items(pending, |pending| pending?.parse())
        };
        read(&self.items, trainer)?;
        let FittingArgs { dev, dev_references, .. } = &self.fitting;
        if !dev.is_empty() {
            trainer.hold_out_the_rest();
            read(&self.items.with_paths(dev.clone(), dev_references.clone()), trainer)?;
        }
        Ok(())
    }
}
