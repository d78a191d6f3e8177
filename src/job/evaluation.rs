//! The jobs that compare systems: evaluation, and the form for human judges.

use super::items::{Input, Items, Purpose};
use super::monitor::Monitor;
use super::options::{HostSystem, JobOptions};
use crate::Result;
use crate::base::options::{NamedOption, OptionValue, parse, set, set_flag};
use crate::eval::judge::FormBuilder;
use crate::eval::{
    self, EVALUATION_OPTIONS, EvaluationOptions, Results, ScoredItem, System, Systems,
};
use crate::rank::ItemRanker;

/// What the command infers from the files that it is to write.
const KEEPING_OPTIONS: &[NamedOption<EvaluationOptions>] = &[
    NamedOption {
        name: "report",
        value: OptionValue::Flag,
        help: "Keep the errors and features that the HTML report shows",
        set: |options, flag| set_flag(&mut options.report, flag),
    },
    NamedOption {
        name: "per-item",
        value: OptionValue::Flag,
        help: "Keep each item's results",
        set: |options, flag| set_flag(&mut options.per_item, flag),
    },
];

const THREADS: NamedOption<EvaluationOptions> = NamedOption {
    name: "threads",
    value: OptionValue::One("N"),
    help: "How many threads to use; the result is the same [default: one for each core]",
    set: |options, count| set(&mut options.threads, parse(count, "a whole number above 0")?),
};

/// Measures the job's systems, and tests each pair.
pub fn evaluate(given: &JobOptions, items: &Items, monitor: &Monitor) -> Result<Results> {
    let (systems, options) = prepare(given, items, monitor)?;
    let inputs = items.inputs(Purpose::Use, monitor)?;
    let results = eval::evaluate(&systems, inputs, |input| input.read(monitor), &options)?;
    results.warnings.iter().for_each(|warning| monitor.warn(warning.clone()));
    Ok(results)
}

/// Collects the items on which the job's systems disagree. `seed` fixes what is random in the form.
pub fn prepare_form(
    given: &JobOptions,
    items: &Items,
    seed: u64,
    monitor: &Monitor,
) -> Result<FormBuilder> {
    let (systems, options) = prepare(given, items, monitor)?;
    let mut form = FormBuilder::new(systems.names(), seed)?;
    let unpack = |input: Input<'_>| Ok(input.unpack(monitor)?.into());
    let add = |scored: &ScoredItem<'_>, ()| form.add(&scored.item, &scored.scores);
    let inputs = items.inputs(Purpose::Use, monitor)?;
    let warnings = systems.score(inputs, unpack, &options, |_| Ok(()), add)?;
    warnings.into_iter().for_each(|warning| monitor.warn(warning));
    Ok(form)
}

pub(super) fn table() -> impl Iterator<Item = &'static NamedOption<EvaluationOptions>> + Clone {
    EVALUATION_OPTIONS.iter().chain(KEEPING_OPTIONS).chain([&THREADS])
}

pub(super) fn options(given: &JobOptions) -> Result<EvaluationOptions> {
    let options: EvaluationOptions = given.options(table(), "evaluation")?;
    options.checked_top()?;
    Ok(options)
}

fn prepare(
    given: &JobOptions,
    items: &Items,
    monitor: &Monitor,
) -> Result<(Systems, EvaluationOptions)> {
    let mut options = options(given)?;
    (options.threads, options.stop) = (items.threads(options.threads), monitor.stop.clone());
    let open = |(name, system): &(String, HostSystem)| {
        let speaker = if given.systems.len() > 1 { format!("{name}: ") } else { String::new() };
        Ok((name.clone(), system.open(speaker, monitor)?))
    };
    Ok((Systems::new(given.systems.iter().map(open).collect::<Result<_>>()?)?, options))
}

impl HostSystem {
    /// `speaker` goes before each of a ranker's notes.
    fn open(&self, speaker: String, monitor: &Monitor) -> Result<System> {
        Ok(match self {
            Self::Ranker(ranker) => {
                let (ranker, monitor) = (ranker.until(&monitor.stop), monitor.clone());
                System::ranker(ItemRanker::new(ranker, move |note| {
                    monitor.note(format!("{speaker}{note}"))
                }))
            }
            Self::RankedFile(path) => System::file(path)?,
            Self::Scores(scores) => System::scores(scores.clone()),
            Self::InputOrder => System::input_order(),
        })
    }
}
