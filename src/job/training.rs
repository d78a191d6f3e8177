//! The jobs that train: one model, cross-validation, and a comparison of templates.

use std::ffi::OsStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::evaluation;
use super::items::{Items, Purpose};
use super::monitor::Monitor;
use super::options::JobOptions;
use crate::base::options::{NamedOption, find, no_such_option};
use crate::data::Item;
use crate::eval::Results;
use crate::formats::packing::{PackedItem, Packing, sample_parses};
use crate::train::{
    CROSS_VALIDATION_OPTIONS, CrossValidationOptions, Experiment, Row, Step, Trainer,
    TrainingOptions, training_options,
};
use crate::{Error, Ranker, Result, Stop, Warning};

const SAMPLED_PARSES: usize = 1000;

/// What cross-validation found. It can go on to train on all the items, without reading them again.
pub struct Validation {
    /// The figures.
    pub results: Results,
    trainer: Trainer,
}

/// A ranker of the new model and the language models that it was trained with.
pub fn train(
    given: &JobOptions,
    items: &Items,
    held_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<Ranker> {
    let options = options(given)?;
    held_out.map_or(Ok(()), |_| options.check_for_held_out())?;
    fit(&mut read(Trainer::new, options, items, held_out, monitor)?, &[], monitor)
}

/// Ranks each fold by a model that was trained on the others.
pub fn cross_validate(
    given: &JobOptions,
    items: &Items,
    held_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<Validation> {
    let (training, validation) = validation_options(given)?;
    let mut trainer = read(Trainer::for_cross_validation, training, items, held_out, monitor)?;
    let results = trainer.cross_validate(validation, &|step| count(step, monitor))?;
    results.warnings.iter().for_each(|warning| monitor.warn(warning.clone()));
    Ok(Validation { results, trainer })
}

/// Validates each row of an experiment.
pub fn tune(
    given: &JobOptions,
    experiment: Experiment,
    items: &Items,
    held_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<Vec<Row>> {
    let options = options(given)?;
    held_out.map_or(Ok(()), |_| options.check_for_held_out())?;
    let new = |options| Trainer::for_experiment(options, experiment);
    let trainer = read(new, options, items, held_out, monitor)?;
    let (rows, warnings) = trainer.run_experiment(&|| count(Step::Fit, monitor))?;
    warnings.into_iter().for_each(|warning| monitor.warn(warning));
    Ok(rows)
}

impl Validation {
    /// As [`train`], on the same items and with the same options.
    pub fn train(&mut self, monitor: &Monitor) -> Result<Ranker> {
        fit(&mut self.trainer, &self.results.warnings, monitor)
    }
}

pub(super) fn options(given: &JobOptions) -> Result<TrainingOptions> {
    given.training_options(|options, name, value| {
        find(training_options(), "training", name)?.apply(options, value)
    })
}

pub(super) fn validation_options(
    given: &JobOptions,
) -> Result<(TrainingOptions, CrossValidationOptions)> {
    let of_evaluation = evaluation::table().filter(|option| option.name != "threads");
    let mut validation = CrossValidationOptions::default();
    let training = given.training_options(|training, name, value| {
        let mut names = Vec::new();
        let outcome = try_set(training_options(), training, name, value, &mut names)
            .or_else(|| try_set(CROSS_VALIDATION_OPTIONS, &mut validation, name, value, &mut names))
            .or_else(|| {
                try_set(of_evaluation.clone(), &mut validation.evaluation, name, value, &mut names)
            });
        outcome.unwrap_or_else(|| Err(no_such_option("cross-validation", name, names.into_iter())))
    })?;
    validation.check()?;
    Ok((training, validation))
}

/// `None` if `table` has no such option. `others` then gains the names that it has.
fn try_set<Target: 'static>(
    table: impl IntoIterator<Item = &'static NamedOption<Target>>,
    target: &mut Target,
    name: &str,
    value: &OsStr,
    others: &mut Vec<&'static str>,
) -> Option<Result<()>> {
    let mut table = table.into_iter().inspect(|option| others.push(option.name));
    Some(table.find(|option| option.name == name)?.apply(target, value))
}

/// The trainer that `new` makes, with the items and then the held-out ones.
fn read(
    new: impl FnOnce(TrainingOptions) -> Result<Trainer>,
    mut options: TrainingOptions,
    items: &Items,
    held_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<Trainer> {
    options.fit.stop = monitor.stop.clone();
    let mut trainer = new(options)?;
    let sampled = AtomicUsize::new(0);
    let add = |trainer: &mut Trainer, items: &Items| {
        let inputs = items.inputs(Purpose::Use, monitor)?;
        trainer.add_items(inputs, |input| as_list(input.read(monitor)?, &sampled, &monitor.stop))
    };
    add(&mut trainer, items)?;
    if let Some(items) = held_out {
        trainer.hold_out_the_rest();
        add(&mut trainer, items).map_err(among_held_out)?;
    }
    if let count @ 1.. = sampled.into_inner() {
        monitor.doubt(format!(
            "{count} forests stand as their gold tree and {SAMPLED_PARSES} random ones, which \
             flatters the figures of training; `realrank eval` searches them whole"
        ));
    }
    Ok(trainer)
}

/// A treebank's forest may have more trees than could ever be listed, so a large one is `sampled`.
fn as_list(read: PackedItem, sampled: &AtomicUsize, stop: &Stop) -> Result<Item> {
    match read {
        PackedItem { mut item, packing: Some(Packing::Forest(forest)) }
            if item.source_key.is_some() && forest.tree_count() > SAMPLED_PARSES as f64 =>
        {
            sampled.fetch_add(1, Ordering::Relaxed);
            sample_parses(&mut item, &forest, SAMPLED_PARSES, stop)
                .map_err(|it| item.locate(it))?;
            Ok(item)
        }
        _ => read.unpack(stop),
    }
}

fn fit(trainer: &mut Trainer, heard: &[Warning], monitor: &Monitor) -> Result<Ranker> {
    let trained = trainer.train(&|step| count(step, monitor))?;
    let new = trained.warnings.into_iter().filter(|warning| !heard.contains(warning));
    new.for_each(|warning| monitor.warn(warning));
    trained.notes.iter().for_each(|note| monitor.note(note));
    trainer.scorers().model(trained.model).build()
}

fn count(step: Step, monitor: &Monitor) {
    const NEURAL_ITEMS: &str = "neural items";
    match step {
        Step::Fit => monitor.count("fits"),
        Step::NeuralItemsAhead(count) => monitor
            .update(NEURAL_ITEMS, |progress| progress.total = Some(progress.done + count as u64)),
        Step::NeuralItem => monitor.count(NEURAL_ITEMS),
    }
}

/// An index alone would not say in which of the two sets the item is.
fn among_held_out(error: Error) -> Error {
    if error.item_index().is_some() { error.in_file("the held-out items") } else { error }
}
