//! The interface of a slow language model, which need not read every string to the end.

use std::sync::Arc;

use crate::Result;
use crate::base::Stop;

/// The strings of one list that compete for its first place.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "neural-scoring"), expect(dead_code))]
pub(crate) struct RescoreRequest {
    /// The text before each string.
    pub(crate) context: Option<Arc<str>>,
    /// All the strings, end to end.
    text: String,
    pub(crate) hypotheses: Vec<Hypothesis>,
    /// Whether a string without a final mark pays for ending where it does.
    pub(crate) scores_end: bool,
    /// How many of the best strings are computed in full, if the rest of any other may be
    /// estimated. That needs positive weights.
    pub(crate) exact_top: Option<usize>,
}

/// A string whose score is `first_stage + weight × ln P`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "neural-scoring"), expect(dead_code))]
pub(crate) struct Hypothesis {
    /// Where the string starts and ends in its request's text.
    span: (usize, usize),
    pub(crate) first_stage: f64,
    pub(crate) weight: f64,
}

/// What a rescorer makes of one string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rescored {
    /// From an encoder, the score that training has made of its states.
    pub(crate) ln_prob: f64,
    /// How many tokens at its end were not computed. The winner has none.
    pub(crate) estimated_tokens: usize,
}

/// A neural model as the second stage of a ranker, and as training uses it.
pub(crate) trait Rescorer: std::fmt::Debug + Send + Sync {
    /// A hash of its contents, by which a model knows the one that it was trained with.
    fn identity(&self) -> u64;

    /// For each request, a result for each hypothesis, or an error that names the hypothesis.
    /// Requests may share work, but none changes a bit of another's results.
    fn rescore(&self, requests: &[&RescoreRequest], stop: &Stop) -> Vec<Result<Vec<Rescored>>>;

    /// `None` unless it reads from left to right.
    fn prefix_scorer<'a>(
        &'a self,
        _context: Option<&str>,
        _stop: &'a Stop,
    ) -> Result<Option<Box<dyn PrefixScorer + 'a>>> {
        Ok(None)
    }
}

/// A language model in the middle of a search.
pub(crate) trait PrefixScorer {
    /// The ln P that a sentence starts with each text. What an earlier text shared with it is not
    /// computed again.
    fn ln_probs(&mut self, texts: &[&str]) -> Result<Vec<f64>>;

    /// Fails if the model cannot read all of `text`. The network does not run.
    fn check_length(&self, text: &str) -> Result<()>;
}

impl RescoreRequest {
    /// One with no strings yet, each of which will be computed to its end.
    pub(crate) fn new(context: Option<Arc<str>>, scores_end: bool) -> Self {
        Self { context, scores_end, ..Self::default() }
    }

    /// One for the ln P of each of `strings`.
    #[cfg(any(feature = "neural-scoring", feature = "train"))]
    pub(crate) fn in_full(strings: &[&str], context: Option<&str>, scores_end: bool) -> Self {
        let mut request = Self::new(context.map(Into::into), scores_end);
        strings.iter().for_each(|string| request.add(string, 0.0, 1.0));
        request
    }

    pub(crate) fn add(&mut self, string: &str, first_stage: f64, weight: f64) {
        let span = (self.text.len(), self.text.len() + string.len());
        self.text.push_str(string);
        self.hypotheses.push(Hypothesis { span, first_stage, weight });
    }

    pub(crate) fn string(&self, hypothesis: &Hypothesis) -> &str {
        &self.text[hypothesis.span.0..hypothesis.span.1]
    }
}
