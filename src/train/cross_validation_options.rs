//! What cross-validation is told, besides the options of training.

use std::ffi::OsStr;

use crate::base::options::{NamedOption, OptionValue, parse};
use crate::eval::EvaluationOptions;
use crate::{Error, Result};

const DEFAULT_SHARES: [f64; 5] = [10.0, 25.0, 50.0, 75.0, 100.0];

/// The options of cross-validation.
#[derive(Clone, Debug, Default)]
pub struct CrossValidationOptions {
    /// How the choices are measured. Its threads are those of training.
    pub evaluation: EvaluationOptions,
    /// The shares of the training items, in percent, for a learning curve. It ends at 100.
    pub learning_curve: Vec<f64>,
}

/// The options of cross-validation by name, but for those of its evaluation.
pub const CROSS_VALIDATION_OPTIONS: &[NamedOption<CrossValidationOptions>] = &[NamedOption {
    name: "learning-curve",
    value: OptionValue::List("PERCENTS"),
    help: "Cross-validate with these shares of the training items too [auto: 10,25,50,75,100]",
    set: add_shares,
}];

fn add_shares(options: &mut CrossValidationOptions, share: &OsStr) -> Result<()> {
    let shares = &mut options.learning_curve;
    match &*share.to_string_lossy() {
        "auto" | "true" => shares.extend(DEFAULT_SHARES),
        "false" => shares.clear(),
        share => shares.push(parse(share.trim_end_matches('%').as_ref(), "a number or `auto`")?),
    }
    Ok(())
}

impl CrossValidationOptions {
    /// Refuses values that are impossible, and options that do not go together.
    pub(crate) fn check(&self) -> Result<()> {
        self.partial_shares().and(self.evaluation.checked_top()).map(drop)
    }

    /// The shares of the learning curve that are below 100, smallest first.
    pub(super) fn partial_shares(&self) -> Result<Vec<f64>> {
        let mut shares = self.learning_curve.clone();
        // Below 1, the user most likely meant a fraction.
        if let Some(share) = shares.iter().find(|share| !(1.0..=100.0).contains(*share)) {
            return Err(Error::argument(format!("{share} is not a share from 1 to 100"))
                .with_option_remedy("{learning-curve} is in percent"));
        }
        shares.retain(|&share| share < 100.0);
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        Ok(shares)
    }
}
