//! How weights are fitted.

use std::fmt;

use crate::base::Stop;
use crate::{Error, Result};

/// The variances that are tried unless the user names some.
const VARIANCES: [f64; 8] = [0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];
/// The L1 strengths that are tried unless the user names some.
const L1_STRENGTHS: [f64; 13] =
    [256.0, 128.0, 64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625];

/// What the objective pays for its weights: `Σ w² / (2 variance) + l1 Σ |w|`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penalty {
    /// Of the Gaussian prior; infinite for none.
    pub variance: f64,
    /// Zero for none.
    pub l1: f64,
}

impl fmt::Display for Penalty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.variance.is_finite(), self.l1 > 0.0) {
            (true, true) => write!(out, "variance {}, L1 {}", self.variance, self.l1),
            (false, true) => write!(out, "L1 {}", self.l1),
            (_, false) => write!(out, "variance {}", self.variance),
        }
    }
}

/// The options of the optimisation. The default is a Gaussian prior chosen by cross-validation.
#[derive(Clone, Debug)]
pub struct FitOptions {
    /// The variances to choose from. If empty, a range from 0.003 to 10; with `l1`, no prior.
    pub variances: Vec<f64>,
    /// The L1 strengths to choose from, or `None` for no L1 penalty. If empty, 256 to 1/16.
    pub l1: Option<Vec<f64>>,
    /// Divides counts by their standard deviation within items, as numeric features always are.
    pub standardize: bool,
    /// Adds features in rounds, by the size of their gradient. It needs `l1`.
    pub graft: bool,
    /// Stops grafting at this many features.
    pub max_features: usize,
    /// A count must tell candidates apart in this many items.
    pub min_items: u32,
    /// A count must occur this often in those items.
    pub min_count: u64,
    /// The optimiser stops here at the latest.
    pub max_iterations: u64,
    /// The optimiser stops when an iteration improves the objective by less than this share.
    pub tolerance: f64,
    /// The number of folds, if the user has given it.
    pub folds: Option<usize>,
    /// Deals the groups of items to the folds.
    pub seed: u64,
    /// Lets another thread stop the work.
    pub stop: Stop,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            variances: Vec::new(),
            l1: None,
            standardize: false,
            graft: false,
            max_features: usize::MAX,
            min_items: 1,
            min_count: 1,
            max_iterations: 2000,
            tolerance: 1e-6,
            folds: None,
            seed: 0,
            stop: Stop::default(),
        }
    }
}

impl FitOptions {
    pub(super) fn folds(&self) -> usize {
        self.folds.unwrap_or(10)
    }

    pub(super) fn use_grafting(&mut self) {
        self.graft = true;
        self.l1.get_or_insert_default();
    }

    /// Every penalty to choose from, strongest first, so that each fit can start from the last.
    pub(super) fn penalties(&self) -> Result<Vec<Penalty>> {
        let named_strengths = self.l1.as_deref().unwrap_or_default();
        if self.variances.iter().any(|variance| variance.is_nan() || *variance < 1e-12) {
            return Err(Error::argument("a variance must be positive"));
        } else if named_strengths.iter().any(|strength| !strength.is_finite() || *strength <= 0.0) {
            return Err(Error::argument("an L1 strength must be positive"));
        } else if self.folds() < 2 {
            return Err(Error::argument("cross-validation needs at least two folds"));
        } else if !(0.0..f64::INFINITY).contains(&self.tolerance) {
            return Err(Error::argument("the tolerance must be 0 or more"));
        } else if self.graft && self.l1.is_none() {
            return Err(Error::argument("grafting needs an L1 penalty"));
        }
        let (variances, strengths): (&[f64], &[f64]) =
            match (&self.variances[..], self.l1.as_deref()) {
                ([], None) => (&VARIANCES, &[0.0]),
                (variances, None) => (variances, &[0.0]),
                ([], Some(strengths)) => (&[f64::INFINITY], strengths),
                (variances, Some(strengths)) => (variances, strengths),
            };
        let strengths = if strengths.is_empty() { &L1_STRENGTHS } else { strengths };
        let grid = variances
            .iter()
            .flat_map(|&variance| strengths.iter().map(move |&l1| Penalty { variance, l1 }));
        let mut grid: Vec<Penalty> = grid.collect();
        grid.sort_by(|one, other| {
            other.l1.total_cmp(&one.l1).then(one.variance.total_cmp(&other.variance))
        });
        grid.dedup();
        Ok(grid)
    }

    /// Whether the penalties are a default range, which need not be followed far past its best.
    pub(super) fn is_default_range(&self) -> bool {
        self.l1.as_ref().map_or(self.variances.is_empty(), |strengths| {
            strengths.is_empty() && self.variances.len() < 2
        })
    }
}
