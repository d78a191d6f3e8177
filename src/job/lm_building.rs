//! Building a language model.

use std::path::Path;

use super::monitor::Monitor;
use super::options::JobOptions;
use crate::base::files::utf8;
use crate::base::limits::check_text_bytes;
use crate::lm::{ESTIMATE_OPTIONS, EstimateOptions, Estimator};
use crate::{LanguageModel, Result};

/// The model of `text`, which has a sentence a line, and then of the files at `paths`.
pub fn build_lm(
    given: &JobOptions,
    text: &[u8],
    paths: &[&Path],
    monitor: &Monitor,
) -> Result<LanguageModel> {
    let mut options = options(given)?;
    options.stop = monitor.stop.clone();
    let mut estimator = Estimator::new(options)?;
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
    let (lm, warnings) = estimator.finish()?;
    warnings.iter().for_each(|warning| monitor.doubt(warning));
    Ok(lm)
}

pub(super) fn options(given: &JobOptions) -> Result<EstimateOptions> {
    given.options(ESTIMATE_OPTIONS, "building a language model")
}
