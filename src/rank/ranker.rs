//! The ranker, which takes each input through the cascade that is chosen for it.

use std::sync::Arc;
use std::time::Instant;

use super::cascade::{Call, Cascade, FirstPass};
use super::choice::Choice;
use super::input::{Candidates, Input};
use super::ranking::Ranking;
use super::second_stage::Precision;
use crate::base::Stop;
use crate::features::NumericFeature;
use crate::{Cancellation, Candidate, Forest, Model, Result, Warning};

/// This many inputs fill a neural model's passes. More at once would only take memory.
pub(super) const INPUTS_PER_BATCH: usize = 64;

/// Scores and orders candidates. It never changes, so threads may share one; clones share
/// everything.
#[derive(Clone)]
pub struct Ranker {
    pub(super) shared: Arc<Shared>,
    pub(super) call: Call,
}

pub(super) struct Shared {
    pub(super) choice: Choice,
    pub(super) warnings: Vec<Warning>,
}

impl Ranker {
    /// The log-linear model, if there is one.
    pub fn model(&self) -> Option<&Model> {
        self.main().first.model.as_ref()
    }

    /// What had to be worked round in the files that were opened for it.
    pub fn warnings(&self) -> Vec<Warning> {
        self.shared.warnings.clone()
    }

    /// Whether the model has a weight for the caller's feature `name`. If not, it counts for nothing.
    pub fn knows_feature(&self, name: &str) -> bool {
        let first = &self.main().first;
        first.check_unchanged().is_ok() && first.weight_of(NumericFeature::Caller(name)).is_some()
    }

    /// The same ranker for strings that are already split into tokens by white space.
    #[must_use]
    pub fn for_tokenized(&self) -> Self {
        self.with(self.call.for_input(None, true))
    }

    /// The same ranker for candidates that follow `context`: earlier sentences, or a prompt.
    ///
    /// Only a neural model reads it, and of a long one only the end. It replaces any context that
    /// this ranker has, and a blank one is none.
    #[must_use]
    pub fn in_context(&self, context: &str) -> Self {
        self.with(self.call.for_input(Some(context), false))
    }

    /// The same ranker, whose calls and searches fail with [`TimedOut`](crate::ErrorKind::TimedOut)
    /// once `deadline` has passed, or any earlier one that it has.
    #[must_use]
    pub fn with_deadline(&self, deadline: Instant) -> Self {
        self.until(&Stop::at(deadline))
    }

    /// The same ranker, whose calls and searches fail once `cancellation`, or any that it has
    /// already, is cancelled.
    #[must_use]
    pub fn with_cancellation(&self, cancellation: &Cancellation) -> Self {
        self.until(&Stop::when(cancellation))
    }

    /// Ranks the candidates for one input. What they share is done once.
    pub fn rank(&self, candidates: &[Candidate<'_>]) -> Result<Ranking> {
        self.rank_many(&[Input::list(candidates)]).remove(0)
    }

    /// The `top` best trees of a forest, by the full score, a neural model's too.
    pub fn best(&self, forest: &Forest, top: usize) -> Result<Ranking> {
        self.rank_many(&[Input::forest(forest).top(top)]).remove(0)
    }

    /// A result for each input, as it gets alone. They share a neural model's passes over its
    /// weights, which is faster.
    pub fn rank_many(&self, inputs: &[Input<'_>]) -> Vec<Result<Ranking>> {
        let mut results = Vec::with_capacity(inputs.len());
        for batch in inputs.chunks(INPUTS_PER_BATCH) {
            let passes = batch.iter().map(|input| self.first_pass(input)).collect();
            let sorted = |ranking: Result<Ranking>| ranking?.sorted(&self.call.stop);
            results.extend(self.main().second_pass(passes, &self.call.stop).map(sorted));
        }
        results
    }

    /// One candidate's score, as in a list of its own. A neural model always runs here, so these
    /// scores are comparable with each other. A ranker with consensus refuses.
    /// It is fastest if the candidates for one input follow each other.
    pub fn score(&self, candidate: &Candidate<'_>) -> Result<f64> {
        Ok(self.score_list(std::slice::from_ref(candidate), Precision::Full)?.scores[0])
    }

    /// A ranking without its order and probabilities.
    #[inline]
    pub(crate) fn score_list(
        &self,
        list: &[Candidate<'_>],
        precision: Precision,
    ) -> Result<Ranking> {
        if precision == Precision::Full {
            self.main().first.check_needs_no_list("one alone")?;
        }
        match self.first_pass_over_list(list, Vec::new(), &self.call, precision)? {
            FirstPass { ranking, pending: None } => Ok(ranking),
            pass => {
                let mut rescored = self.main().second_pass(vec![Ok(pass)], &self.call.stop);
                rescored.next().expect("each pass has a result")
            }
        }
    }

    pub(crate) fn until(&self, stop: &Stop) -> Self {
        self.with(Call { stop: self.call.stop.or(stop), ..self.call.clone() })
    }

    pub(crate) fn stop(&self) -> &Stop {
        &self.call.stop
    }

    pub(super) fn with(&self, call: Call) -> Self {
        Self { shared: self.shared.clone(), call }
    }

    /// The cascade that speaks for the ranker. Any other has the same neural model and options.
    pub(super) fn main(&self) -> &Arc<Cascade> {
        self.shared.choice.cascade(None)
    }

    fn first_pass(&self, input: &Input<'_>) -> Result<FirstPass> {
        let call = self.call.for_input(input.context, input.tokenized);
        let (list, beam_strings) = match input.candidates {
            Candidates::List(list) => (list, Vec::new()),
            Candidates::Unpacked(list, forest) => {
                (list, self.with(call.clone()).beam_strings(forest)?)
            }
            Candidates::Forest(it) => return self.with(call).first_pass_over(it, input.wanted),
        };
        let precision = Precision::Top(input.wanted.top.unwrap_or(1));
        self.first_pass_over_list(list, beam_strings, &call, precision)
    }

    #[inline]
    fn first_pass_over_list(
        &self,
        list: &[Candidate<'_>],
        beam_strings: Vec<String>,
        call: &Call,
        precision: Precision,
    ) -> Result<FirstPass> {
        self.main().first.with_strings(list, &call.stop, |list| {
            let mut ranking = self.shared.choice.score(list, call)?;
            ranking.beam_strings = beam_strings;
            self.shared
                .choice
                .cascade(ranking.starter_model)
                .prepare(list, ranking, call, precision)
        })
    }
}

impl std::fmt::Debug for Ranker {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Ranker")
            .field("model", &self.model())
            .field("lms", &self.main().first.extractor.lms)
            .finish_non_exhaustive()
    }
}
