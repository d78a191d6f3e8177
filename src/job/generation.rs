//! The job that makes a generation treebank from sentences and a grammar.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::monitor::Monitor;
use super::options::JobOptions;
use crate::base::files::{writable_file, write_file};
use crate::base::threads::Threads;
use crate::formats::jsonl;
use crate::generation::{
    Ace, Coverage, GENERATION_OPTIONS, GenerationOptions, Input, Journal, read_inputs,
};
use crate::train::treebank::{Labelling, LabellingOptions};
use crate::{Cancellation, Error, Result, Stop};

const UNIT: &str = "sentences";

/// An input, with its key in the journal.
type Keyed = (u64, Input);

/// Has ACE parse each of the `sentences`, which are a text file or a profile, and generate from its
/// meaning. Writes the labelled items to `output`. After an interruption, the same call goes on.
pub fn generate(
    given: &JobOptions,
    sentences: &Path,
    output: &Path,
    monitor: &Monitor,
) -> Result<()> {
    let options = options(given)?;
    let identity = options.identity()?;
    check_outputs(sentences, output, &options)?;
    let inputs = read_inputs(sentences, options.encoding)?;
    let inputs: Vec<Keyed> = inputs.into_iter().map(|input| (input.key(identity), input)).collect();
    Ace::new(&options, &monitor.stop).check()?;
    let journal = Journal::open(output)?;
    run_ace(&inputs, &options, &journal, monitor)?;
    write_file(output, |out| write_items(&inputs, &options, &journal, out, monitor))?;
    journal.remove()
}

pub(super) fn options(given: &JobOptions) -> Result<GenerationOptions> {
    let options = given.options(GENERATION_OPTIONS, "generating")?;
    options.grammar()?;
    Ok(options)
}

/// Fails now, and not after hours, if an output cannot be written or would replace another file of the job's.
fn check_outputs(sentences: &Path, output: &Path, options: &GenerationOptions) -> Result<()> {
    let mut files =
        Vec::from_iter([sentences, options.grammar()?].into_iter().flat_map(std::fs::canonicalize));
    for path in [output].into_iter().chain(options.failures.as_deref()) {
        let Some(file) = writable_file(path)? else { continue };
        if files.contains(&file) {
            return Err(Error::argument(
                "this is also an input or an output; write to another file",
            )
            .in_file(path));
        }
        files.push(file);
    }
    Ok(())
}

/// Adds to the journal what it lacks. A sentence may take a thousand times as long as the next, so
/// the threads keep no order.
fn run_ace(
    inputs: &[Keyed],
    options: &GenerationOptions,
    journal: &Journal,
    monitor: &Monitor,
) -> Result<()> {
    let done_before = inputs.iter().filter(|(key, _)| journal.has(*key)).count();
    if done_before > 0 {
        monitor.note(format!("going on after the {done_before} sentences of an earlier run"));
    }
    let mut seen = HashSet::new();
    let open =
        Vec::from_iter(inputs.iter().filter(|(key, _)| !journal.has(*key) && seen.insert(key)));
    monitor.update(UNIT, |progress| {
        (progress.done, progress.total) =
            ((inputs.len() - open.len()) as u64, Some(inputs.len() as u64));
    });
    let (threads, open) = (Threads(options.threads), Mutex::new(open.into_iter()));
    let (failure, has_failed) = (Mutex::new(None), Cancellation::default());
    let stop = monitor.stop.or(&Stop::when(&has_failed));
    let work = || -> Result<()> {
        let mut ace = Ace::new(options, &stop);
        for (key, input) in std::iter::from_fn(|| open.lock().next()) {
            journal.add(*key, &ace.regenerate(input)?)?;
            monitor.count(UNIT);
        }
        Ok(())
    };
    threads.install(|| {
        (0..threads.count()).into_par_iter().with_max_len(1).for_each(|_| {
            if let Err(error) = work() {
                failure.lock().get_or_insert(error);
                has_failed.cancel();
            }
        });
        failure.lock().take().map_or(Ok(()), Err)
    })
}

fn write_items(
    inputs: &[Keyed],
    options: &GenerationOptions,
    journal: &Journal,
    out: &mut dyn Write,
    monitor: &Monitor,
) -> Result<()> {
    let mut labelling = Labelling::new(LabellingOptions { by: None, keep_all: options.keep_all });
    let mut coverage = Coverage::default();
    for (key, input) in inputs {
        monitor.stop.check()?;
        let mut outcome = journal.get(*key)?;
        let mut item = input.item(&mut outcome);
        if labelling.add(&mut item, &monitor.stop)? {
            jsonl::write_item(&item, out)?;
        }
        coverage.add(input, &outcome, &item);
    }
    monitor.note(coverage.account());
    if let Some(path) = &options.failures {
        write_file(path, |out| Ok(out.write_all(coverage.failures.as_bytes())?))?;
    }
    labelling.report(|note| monitor.note(note), |doubt| monitor.doubt(doubt));
    if labelling.has_kept_any() {
        return Ok(());
    }
    Err(Error::argument(
        "no sentence came back among other candidates, so there is nothing to train on",
    )
    .with_option_remedy(
        "{failures} lists the causes, and {keep-all} writes the items all the same",
    ))
}
