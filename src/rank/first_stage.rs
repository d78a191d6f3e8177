//! The log-linear score of each candidate: its base score, its counts and its numeric features.

use std::collections::BTreeSet;

use super::coverage::{self, Coverage};
use super::ranker::Ranker;
use super::ranking::{Ranking, Words};
use crate::base::memory;
use crate::features::{KnownFeatures, NumericFeature, Sums};
use crate::model::{EMPTY_STRING_PENALTY, Model, Run, Workspace};
use crate::{Candidate, Result};

impl Ranker {
    pub(super) fn first_stage(
        &self,
        candidates: &[Candidate<'_>],
        workspace: &mut Workspace<false>,
        sums: &mut Sums,
    ) -> Result<Ranking> {
        let mut ranking = Ranking::default();
        ranking.fit.words = vec![Words::default(); self.parts.extractor.lms.len()];
        let (mut coverage, mut unknown_features) = (Coverage::default(), BTreeSet::new());
        let score_run = |run: &Run<'_, '_, false>| {
            memory::reserve(&mut ranking.scores, candidates.len() - run.candidates.start)?;
            let weighed_by = self.model().filter(|_| self.parts.extractor.counts_something());
            if let Some(model) = weighed_by {
                let features = weigh(run, model, sums);
                if let Some(walker) = run.walker {
                    coverage.add(model, walker);
                    coverage.features += features;
                }
            }
            for (place, index) in run.candidates.clone().enumerate() {
                let mut score = run.base(index).unwrap_or(0.0);
                if let Some(model) = weighed_by {
                    score += run.tally.total(run.earlier_candidates + place, sums) as f64
                        * model.header().weight_unit;
                }
                run.for_each_numeric(index, |feature, value| {
                    match (self.weight_of(feature), feature) {
                        (Some(weight), _) => score += weight * value,
                        (None, NumericFeature::Caller(name)) => {
                            coverage::insert(&mut unknown_features, name)
                        }
                        (None, _) => {}
                    }
                });
                if self.penalises(&candidates[index]) {
                    score += EMPTY_STRING_PENALTY;
                    ranking.fit.empty_strings += 1;
                }
                ranking.scores.push(score);
            }
            add_words(run, candidates.len(), &mut ranking.fit.words);
            Ok(())
        };
        self.parts.extractor.extract(
            candidates,
            self.lexicon(),
            self.tokenized,
            workspace,
            score_run,
        )?;
        if let Some(model) = self.model() {
            coverage.check(model)?;
        }
        ranking.fit.features = coverage.features;
        ranking.fit.knows_a_rule = coverage.knows_a_rule();
        ranking.unknown_entries = coverage.untyped_entries.into_iter().collect();
        ranking.unknown_features = unknown_features.into_iter().collect();
        Ok(ranking)
    }
}

/// Brings `sums` up to date with the run, and returns how many of its features the model knows.
fn weigh(run: &Run<'_, '_, false>, model: &Model, sums: &mut Sums) -> KnownFeatures {
    if run.earlier_candidates == 0 {
        sums.restart();
    }
    let weights = model.count_weights();
    let newly_weighed = run.tally.weigh(weights, sums);
    match run.candidates.len() {
        // What is new in a lone candidate depends on earlier calls, and a warning must not.
        1 => run.tally.known_features(run.earlier_candidates, weights, sums),
        _ => newly_weighed,
    }
}

/// Adds the run's share of the mean numbers of words in a list of `candidates`.
fn add_words(run: &Run<'_, '_, false>, candidates: usize, words_by_lm: &mut [Words]) {
    for (lm, words) in words_by_lm.iter_mut().enumerate() {
        let (mut all, mut unknown) = (0, 0);
        for index in run.candidates.clone() {
            let score = run.string_score(lm, index);
            all += u64::from(score.words);
            unknown += u64::from(score.unknown_words);
        }
        words.all += all as f64 / candidates as f64;
        words.unknown += unknown as f64 / candidates as f64;
    }
}
