//! Sentence probabilities from a causal language model.
//!
//! A sentence is scored after a newline and its context. Sentences that start alike share the work
//! for their common prefix, and no probability that is computed depends on the other sentences.

use std::fmt;

use rayon::prelude::*;

use super::loaded::Loaded;
use super::passes::Passes;
use super::prefixes::Prefixes;
use super::pruner::Pruner;
use super::sequences::Sequences;
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::base::Stop;
use crate::features::{Hypothesis, PrefixScorer, RescoreRequest, Rescored, Rescorer};

/// How many sentences are tokenized between two looks at the clock.
const SENTENCES_PER_CHECK: usize = 256;

pub(super) struct CausalModel {
    pub(super) loaded: Loaded,
    pub(super) vocabulary: Vocabulary,
}

impl CausalModel {
    fn start_pruner<'a>(&self, request: &'a RescoreRequest, stop: &'a Stop) -> Result<Pruner<'a>> {
        let opening = self.vocabulary.opening(request.context.as_deref())?;
        let encode = |hypothesis: &Hypothesis| {
            self.vocabulary.encode(request.string(hypothesis), &opening, request.scores_end)
        };
        let mut sentences = Sequences::default();
        for hypotheses in request.hypotheses.chunks(SENTENCES_PER_CHECK) {
            stop.check()?;
            // Collected in order, so that the error does not depend on which thread was first.
            for tokens in hypotheses.par_iter().map(encode).collect::<Vec<_>>() {
                sentences.push(&tokens.map_err(|error| error.in_candidate(sentences.len()))?)?;
            }
        }
        Pruner::new(request, &opening.tokens, sentences, stop)
    }

    fn checked(&self, results: Vec<Rescored>) -> Result<Vec<Rescored>> {
        let is_sound = results.iter().all(|result| result.ln_prob.is_finite());
        if is_sound { Ok(results) } else { Err(self.loaded.damaged()) }
    }
}

impl Rescorer for CausalModel {
    fn identity(&self) -> u64 {
        self.loaded.identity()
    }

    fn rescore(&self, requests: &[&RescoreRequest], stop: &Stop) -> Vec<Result<Vec<Rescored>>> {
        let results = self.loaded.run(|| {
            let mut pruners: Vec<_> =
                requests.par_iter().map(|it| self.start_pruner(it, stop)).collect();
            let mut started: Vec<&mut Pruner<'_>> = pruners.iter_mut().flatten().collect();
            Passes::new(&self.loaded.network, &self.vocabulary.ends, stop).run(&mut started)?;
            Ok(pruners.into_iter().map(|pruner| self.checked(pruner?.into_results())).collect())
        });
        results.unwrap_or_else(|error| vec![Err(error); requests.len()])
    }

    fn prefix_scorer<'a>(
        &'a self,
        context: Option<&str>,
        stop: &'a Stop,
    ) -> Result<Option<Box<dyn PrefixScorer + 'a>>> {
        Ok(Some(Box::new(Prefixes::new(self, context, stop)?)))
    }
}

impl fmt::Debug for CausalModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.loaded.fmt(out)
    }
}
