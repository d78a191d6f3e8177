//! A first stage and perhaps a second. It scores, explains and searches, and never chooses.

use std::sync::Arc;

use super::first_stage::FirstStage;
use super::ranking::Ranking;
use super::second_stage::{PendingRescore, Precision, SecondStage};
use crate::base::Stop;
use crate::{Candidate, Result};

pub(super) struct Cascade {
    pub(super) first: FirstStage,
    pub(super) second: Option<SecondStage>,
}

/// What may differ between calls with the same cascade.
#[derive(Clone, Default)]
pub(super) struct Call {
    pub(super) tokenized: bool,
    /// The text before each candidate.
    pub(super) context: Option<Arc<str>>,
    pub(super) stop: Stop,
}

/// A list that has been through the first stage.
pub(super) struct FirstPass {
    pub(super) ranking: Ranking,
    /// `None` if the scores are final.
    pub(super) pending: Option<Box<PendingRescore>>,
}

impl Call {
    pub(super) fn for_input(&self, context: Option<&str>, tokenized: bool) -> Self {
        let context = match context {
            Some(text) => (!text.trim().is_empty()).then(|| text.into()),
            None => self.context.clone(),
        };
        Self { tokenized: self.tokenized || tokenized, context, stop: self.stop.clone() }
    }
}

impl Cascade {
    /// Takes the first stage's `ranking`, of a list that starts with the `rivals` for the second.
    #[inline]
    pub(super) fn prepare(
        &self,
        rivals: &[Candidate<'_>],
        mut ranking: Ranking,
        call: &Call,
        precision: Precision,
    ) -> Result<FirstPass> {
        let Some(second) = &self.second else { return Ok(FirstPass { ranking, pending: None }) };
        let lms = &self.first.extractor.lms;
        let pending = second.prepare(rivals, &mut ranking, lms, call, precision)?;
        Ok(FirstPass { ranking, pending: pending.map(Box::new) })
    }

    /// Takes lists through the second stage, where they share the neural model's passes.
    pub(super) fn second_pass(
        &self,
        passes: Vec<Result<FirstPass>>,
        stop: &Stop,
    ) -> impl Iterator<Item = Result<Ranking>> {
        let pending = passes.iter().flatten().filter_map(|pass| pass.pending.as_ref());
        let requests: Vec<_> = pending.map(|pending| &pending.request).collect();
        let second = self.second.as_ref().filter(|_| !requests.is_empty());
        let rescored = second.map(|second| second.rescorer.rescore(&requests, stop));
        let mut rescored = rescored.into_iter().flatten();
        passes.into_iter().map(move |pass| {
            let FirstPass { mut ranking, pending } = pass?;
            if let Some(pending) = pending {
                pending.finish(
                    rescored.next().expect("each request has one"),
                    &mut ranking,
                    stop,
                )?;
            }
            Ok(ranking)
        })
    }
}
