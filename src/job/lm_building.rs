//! Building a language model.

use std::path::Path;

use super::items::{Items, Purpose};
use super::monitor::Monitor;
use super::options::JobOptions;
use crate::base::files::utf8;
use crate::base::limits::check_text_bytes;
use crate::formats::items::Format;
use crate::formats::profile;
use crate::lm::{ESTIMATE_OPTIONS, EstimateOptions, Estimator};
use crate::{Error, LanguageModel, Result};

/// The model of `text`, which has a sentence a line, and then of the files or profiles at `paths`, without
/// the references and gold strings of the `left_out` items.
pub fn build_lm(
    given: &JobOptions,
    text: &[u8],
    paths: &[&Path],
    left_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<LanguageModel> {
    let mut estimator = estimator(given, monitor)?;
    left_out.map_or(Ok(()), |items| leave_out(&mut estimator, items, monitor))?;
    estimate(estimator, given, text, paths, left_out.is_some(), monitor)
}

/// As [`build_lm`], for training with the `given` options on `items` and `held_out`, whose
/// sentences it leaves out.
pub fn build_training_lm(
    given: &JobOptions,
    text: &[u8],
    paths: &[&Path],
    items: &Items,
    held_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<LanguageModel> {
    let given = given.only(&["encoding", "tokenized"]);
    let mut estimator = estimator(&given, monitor)?;
    for items in [items].into_iter().chain(held_out) {
        items.check_repeatable()?;
        leave_out(&mut estimator, items, &monitor.muted())?;
    }
    estimate(estimator, &given, text, paths, true, monitor)
}

fn estimator(given: &JobOptions, monitor: &Monitor) -> Result<Estimator> {
    Estimator::new(EstimateOptions { stop: monitor.stop.clone(), ..options(given)? })
}

fn estimate(
    mut estimator: Estimator,
    given: &JobOptions,
    text: &[u8],
    paths: &[&Path],
    leaves_out: bool,
    monitor: &Monitor,
) -> Result<LanguageModel> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let added =
            check_text_bytes(line.len()).and_then(|()| estimator.add(utf8(line.trim_ascii_end())?));
        added.map_err(|error| error.at_line(number))?;
        monitor.count("sentences");
    }
    for path in paths {
        if Format::of(path) == Format::Profile {
            profile::read_sentences(path, options(given)?.encoding, |_, sentence| {
                monitor.count("sentences");
                estimator.add(&sentence)
            })?;
        } else {
            estimator.add_file(path, || monitor.count("sentences"))?;
        }
    }
    if leaves_out {
        monitor.note(format!("sentences of the text that were left out: {}", estimator.left_out()));
    }
    let (lm, warnings) = estimator.finish()?;
    warnings.iter().for_each(|warning| monitor.doubt(warning));
    Ok(lm)
}

fn leave_out(estimator: &mut Estimator, items: &Items, monitor: &Monitor) -> Result<()> {
    let (mut has_sentences, mut file) = (false, None);
    for input in items.inputs(Purpose::Use, monitor)? {
        // The gold strings of a forest have the words of its references, so it can stay packed.
        let item = input.read(monitor)?.item;
        for sentence in item.right_sentences() {
            estimator.leave_out(sentence).map_err(|error| item.locate(error))?;
            has_sentences = true;
        }
        file = file.or(item.file);
    }
    if has_sentences {
        return Ok(());
    }
    let error = Error::argument("the items to leave out have no references and no gold strings")
        .with_option_remedy("put them in the items, or name their file with {references}");
    Err(file.iter().fold(error, Error::in_file))
}

pub(super) fn options(given: &JobOptions) -> Result<EstimateOptions> {
    given.options(ESTIMATE_OPTIONS, "building a language model")
}
