//! The interface of an encoder, which gives a string a vector, and the weights that score one.

use std::fmt::{self, Debug};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rescorer::{RescoreRequest, Rescored, Rescorer};
use crate::base::{Stop, memory};
use crate::{Error, Result};

/// So many strings keep all threads busy, and their states take a few megabytes.
const STRINGS_PER_BATCH: usize = 512;

/// A neural model of either kind.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "neural-scoring"), expect(dead_code))]
pub(crate) enum Neural {
    LanguageModel(Arc<dyn Rescorer>),
    Encoder(Arc<dyn Encoder>),
}

/// A frozen network whose hidden states are features.
pub(crate) trait Encoder: Debug + Send + Sync {
    /// A hash of its contents, by which a model knows the one that it was trained with.
    fn identity(&self) -> u64;

    fn layers(&self) -> usize;

    /// How many numbers a state has.
    fn width(&self) -> usize;

    /// For each string, the sum of its tokens' states after each of `layers`, which count from 0.
    /// No higher layer runs, and no string changes a bit of another's result.
    fn encode(
        &self,
        strings: &[&str],
        layers: Range<usize>,
        stop: &Stop,
    ) -> Result<Vec<Result<States>>>;
}

/// [`Encoder::width`] numbers for one layer after another.
pub(crate) type States = Vec<f32>;

/// A linear model of an encoder's states, summed over a string's tokens and over some layers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Probe {
    /// Empty if training found the encoder of no help.
    pub(crate) layers: Range<usize>,
    pub(crate) weights: Vec<f32>,
}

#[derive(Debug)]
struct ProbedEncoder {
    encoder: Arc<dyn Encoder>,
    probe: Probe,
}

impl Neural {
    pub(crate) fn identity(&self) -> u64 {
        match self {
            Self::LanguageModel(model) => model.identity(),
            Self::Encoder(encoder) => encoder.identity(),
        }
    }
}

impl Probe {
    /// `None` if the encoder is not to run.
    pub(crate) fn on(&self, encoder: Arc<dyn Encoder>) -> Result<Option<Arc<dyn Rescorer>>> {
        if self.layers.is_empty() {
            return Ok(None);
        }
        if self.layers.end > encoder.layers() || self.weights.len() != encoder.width() {
            return Err(Error::bad_file("its weights for the encoder do not fit that encoder"));
        }
        Ok(Some(Arc::new(ProbedEncoder { encoder, probe: self.clone() })))
    }

    fn score(&self, states: &[f32]) -> Rescored {
        let terms = states.iter().zip(self.weights.iter().cycle());
        let score = terms.map(|(&value, &weight)| f64::from(value) * f64::from(weight)).sum();
        Rescored { ln_prob: score, estimated_tokens: 0 }
    }
}

/// Its layers, counted from 1.
impl fmt::Display for Probe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layers.len() {
            0 => write!(out, "none"),
            1 => write!(out, "{}", self.layers.end),
            _ => write!(out, "{} to {}", self.layers.start + 1, self.layers.end),
        }
    }
}

impl ProbedEncoder {
    fn scores(&self, requests: &[&RescoreRequest], stop: &Stop) -> Result<Vec<Result<Rescored>>> {
        let count = requests.iter().map(|request| request.hypotheses.len()).sum();
        let (mut strings, mut scores) =
            (memory::with_capacity(count)?, memory::with_capacity(count)?);
        for request in requests {
            strings.extend(request.hypotheses.iter().map(|hypothesis| request.string(hypothesis)));
        }
        for batch in strings.chunks(STRINGS_PER_BATCH) {
            let states = self.encoder.encode(batch, self.probe.layers.clone(), stop)?;
            scores.extend(states.into_iter().map(|states| Ok(self.probe.score(&states?))));
        }
        Ok(scores)
    }
}

impl Rescorer for ProbedEncoder {
    fn identity(&self) -> u64 {
        self.encoder.identity()
    }

    fn rescore(&self, requests: &[&RescoreRequest], stop: &Stop) -> Vec<Result<Vec<Rescored>>> {
        let scores = match self.scores(requests, stop) {
            Ok(scores) => scores,
            Err(error) => return vec![Err(error); requests.len()],
        };
        let mut rest = &scores[..];
        let of_request = |request: &&RescoreRequest| {
            let own = rest.split_off(..request.hypotheses.len()).unwrap_or_default();
            let located = |(index, score): (_, &Result<_>)| {
                score.clone().map_err(|it| it.in_candidate(index))
            };
            own.iter().enumerate().map(located).collect()
        };
        requests.iter().map(of_request).collect()
    }
}
