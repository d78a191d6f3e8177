//! Finds a wrong option before the host goes to the trouble of making its items.

use std::ffi::OsStr;

use super::options::JobOptions;
use super::{evaluation, generation, labelling, lm_building, training};
use crate::base::error::excerpt;
use crate::generation::GENERATION_OPTIONS;
use crate::lm::ESTIMATE_OPTIONS;
use crate::train::treebank::LABELLING_OPTIONS;
use crate::train::{CROSS_VALIDATION_OPTIONS, training_options};
use crate::{Error, Result};

/// Gives an option a value. Only a name that no work knows is refused now.
pub fn set(options: &mut JobOptions, name: &str, value: &OsStr) -> Result<()> {
    let mut names: Vec<_> = training_options().map(|option| option.name).collect();
    names.extend(CROSS_VALIDATION_OPTIONS.iter().map(|option| option.name));
    names.extend(evaluation::table().map(|option| option.name));
    names.extend(LABELLING_OPTIONS.iter().map(|option| option.name));
    names.extend(ESTIMATE_OPTIONS.iter().map(|option| option.name));
    names.extend(GENERATION_OPTIONS.iter().map(|option| option.name));
    if !names.contains(&name) {
        let error = Error::argument(format!("a job has no option {:?}", excerpt(name)));
        let likely =
            names.iter().find(|known| strsim::osa_distance(known, name) <= known.len() / 4);
        return Err(likely
            .iter()
            .fold(error, |error, it| error.with_option_remedy(format!("is it {{{it}}}?"))));
    }
    options.add(name, value);
    Ok(())
}

/// Fails as the `work` of this name would for its options.
pub fn check(options: &JobOptions, work: &str) -> Result<()> {
    match work {
        "train" => training::options(options).map(drop),
        "cross_validate" => training::validation_options(options).map(drop),
        "evaluate" => evaluation::options(options).map(drop),
        "label" => labelling::options(options).map(drop),
        "generate" => generation::options(options).map(drop),
        "build_lm" => lm_building::options(options).map(drop),
        _ => Err(Error::argument(format!("no work with options is called {:?}", excerpt(work)))),
    }
}
