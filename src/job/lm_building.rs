//! Building a language model.

use std::path::Path;

use super::items::{Items, Purpose};
use super::monitor::Monitor;
use super::options::JobOptions;
use crate::base::files::utf8;
use crate::base::limits::check_text_bytes;
use crate::lm::{ESTIMATE_OPTIONS, EstimateOptions, Estimator};
use crate::{Error, LanguageModel, Result};

/// The model of `text`, which has a sentence a line, and then of the files at `paths`, without
/// the references and gold strings of the `left_out` items.
pub fn build_lm(
    given: &JobOptions,
    text: &[u8],
    paths: &[&Path],
    left_out: Option<&Items>,
    monitor: &Monitor,
) -> Result<LanguageModel> {
    let mut options = options(given)?;
    options.stop = monitor.stop.clone();
    let mut estimator = Estimator::new(options)?;
    if let Some(items) = left_out {
        leave_out(&mut estimator, items, monitor)?;
    }
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let added =
            check_text_bytes(line.len()).and_then(|()| estimator.add(utf8(line.trim_ascii_end())?));
        added.map_err(|error| error.at_line(number))?;
        monitor.count("sentences");
    }
    for path in paths {
        estimator.add_file(path, || monitor.count("sentences"))?;
    }
    if left_out.is_some() {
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
