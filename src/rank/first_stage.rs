//! The log-linear score of each candidate: its base score, its counts and its numeric features.

use std::collections::BTreeSet;

use super::cascade::Call;
use super::consensus::Consensus;
use super::coverage::{self, Coverage};
use super::per_word::Divisors;
use super::ranking::{Ranking, Words};
use super::required::Required;
use crate::base::{Pool, Stop, memory};
use crate::features::{AnyWalker, KnownFeatures, LexicalTypes, NumericFeature, Sums};
use crate::model::{Chunk, EMPTY_STRING_PENALTY, Extractor, Model, RULED_OUT_PENALTY, Workspace};
use crate::{Candidate, Error, Result, kinds};

pub(super) struct FirstStage {
    pub(super) model: Option<Model>,
    /// Its first language models are those that the model has weights for.
    pub(super) extractor: Extractor,
    /// The weight of each of the others.
    pub(super) added_lm_weight: f64,
    pub(super) base_weight: f64,
    pub(super) consensus: Option<Consensus>,
    pub(super) required: Required,
    pub(super) per_word: bool,
    /// Whether this stage or the next does.
    pub(super) reads_strings: bool,
    pub(super) search_limit: u64,
    pub(super) workspaces: Pool<(Workspace<false>, Sums)>,
}

impl FirstStage {
    /// The scores of a list. `see` is shown its structures as they are read.
    pub(super) fn score(
        &self,
        candidates: &[Candidate<'_>],
        call: &Call,
        see: impl FnMut(&dyn AnyWalker),
    ) -> Result<Ranking> {
        self.check_unchanged()?;
        self.required.check(candidates, &call.stop)?;
        let mut ranking = self.workspaces.with(
            |(workspace, sums)| self.sum_features(candidates, call, workspace, sums, see),
            |(workspace, _)| workspace.is_worth_keeping(),
        )?;
        // A list may take long enough for a file to be overwritten meanwhile.
        if candidates.len() > 1 {
            self.check_unchanged()?;
        }
        if self.per_word {
            ranking.divisors = Divisors::of_words(candidates, call)?;
            for (index, score) in ranking.scores.iter_mut().enumerate() {
                *score /= ranking.divisors.of(index);
            }
        }
        // It is a mean already, and so is not divided by the words.
        if let Some(consensus) = self.consensus {
            let values = consensus.values(candidates, &call.stop)?;
            for (score, value) in ranking.scores.iter_mut().zip(values) {
                *score += consensus.weight * value;
            }
        }
        ranking.check_finite()?;
        Ok(ranking)
    }

    /// Fails if a candidate's score depends on the rest of its list, which `input` does not give.
    #[inline]
    pub(super) fn check_needs_no_list(&self, input: &str) -> Result<()> {
        if self.consensus.is_none() {
            return Ok(());
        }
        let cause =
            format!("consensus compares the candidates of a list, and cannot score {input}");
        Err(Error::argument(cause).with_remedy("rank them together, as a list"))
    }

    /// Gives `work` the list, with a tree's words for each string that is needed and missing.
    #[inline]
    pub(super) fn with_strings<Output>(
        &self,
        candidates: &[Candidate<'_>],
        stop: &Stop,
        work: impl FnOnce(&[Candidate<'_>]) -> Result<Output>,
    ) -> Result<Output> {
        if !self.reads_strings || candidates.iter().all(|candidate| candidate.string.is_some()) {
            return work(candidates);
        }
        Candidate::check_list(candidates, stop)?;
        let mut sentences = memory::with_capacity(candidates.len())?;
        for (index, candidate) in candidates.iter().enumerate() {
            stop.check_at(index)?;
            let structure = candidate.structure.filter(|_| candidate.string.is_none());
            let sentence = structure.map_or(Ok(None), kinds::sentence);
            sentences.push(sentence.map_err(|error| error.in_candidate(index))?);
        }
        let mut complete = memory::with_capacity(candidates.len())?;
        for (&candidate, sentence) in candidates.iter().zip(&sentences) {
            complete.push(match sentence {
                Some(words) => Candidate { string: Some(words), is_spaced: true, ..candidate },
                None => candidate,
            });
        }
        work(&complete)
    }

    /// Whether it gives every tree of a forest the same score.
    pub(super) fn is_empty(&self) -> bool {
        self.model.is_none() && self.extractor.lms.is_empty()
    }

    /// Fails if one of its files has been cut or overwritten.
    #[inline]
    pub(super) fn check_unchanged(&self) -> Result<()> {
        self.model.iter().try_for_each(Model::check_unchanged)?;
        self.extractor.check_unchanged()
    }

    pub(super) fn lexicon(&self) -> LexicalTypes<'_> {
        self.model.as_ref().map_or(LexicalTypes::NONE, Model::lexical_types)
    }

    #[inline]
    pub(super) fn penalises(&self, candidate: &Candidate<'_>) -> bool {
        self.reads_strings && candidate.is_blank()
    }

    #[inline]
    pub(super) fn weight_of(&self, feature: NumericFeature<'_>) -> Option<f64> {
        let trained_lms = self.model.as_ref().map_or(0, |model| model.settings().lms.len());
        match feature {
            NumericFeature::LnProb(lm) if lm >= trained_lms => Some(self.added_lm_weight),
            _ => self.model.as_ref()?.numeric_weight(feature),
        }
    }

    fn sum_features(
        &self,
        candidates: &[Candidate<'_>],
        call: &Call,
        workspace: &mut Workspace<false>,
        sums: &mut Sums,
        mut see: impl FnMut(&dyn AnyWalker),
    ) -> Result<Ranking> {
        let mut ranking = Ranking::default();
        ranking.coverage.words = vec![Words::default(); self.extractor.lms.len()];
        let (mut coverage, mut unknown_features) = (Coverage::default(), BTreeSet::new());
        let score_chunk = |chunk: &Chunk<'_, '_, false>| {
            memory::reserve(&mut ranking.scores, candidates.len() - chunk.candidates.start)?;
            let weighed_by = self.model.as_ref().filter(|_| self.extractor.counts_something());
            if let Some(model) = weighed_by {
                let features = weigh(chunk, model, sums);
                if let Some(walker) = chunk.walker {
                    see(walker);
                    coverage.add(model, walker);
                    coverage.features += features;
                }
            }
            for (place, index) in chunk.candidates.clone().enumerate() {
                let mut score = chunk.base(index).map_or(0.0, |base| self.base_weight * base);
                if let Some(model) = weighed_by {
                    score += chunk.tally.total(chunk.earlier_candidates + place, sums) as f64
                        * model.header().weight_unit;
                }
                chunk.for_each_numeric(index, |feature, value| {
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
                    ranking.coverage.empty_strings += 1;
                }
                if candidates[index].is_ruled_out() {
                    score += RULED_OUT_PENALTY;
                }
                ranking.scores.push(score);
            }
            add_words(chunk, candidates.len(), &mut ranking.coverage.words);
            Ok(())
        };
        let Call { tokenized, stop, .. } = call;
        self.extractor.extract(
            candidates,
            self.lexicon(),
            *tokenized,
            stop,
            workspace,
            score_chunk,
        )?;
        if let Some(model) = &self.model {
            coverage.check(model)?;
        }
        ranking.coverage.features = coverage.features;
        ranking.coverage.knows_a_rule = coverage.knows_a_rule();
        ranking.unknown_entries = coverage.untyped_entries.into_iter().collect();
        // Who ranks by consensus without a model does not expect a decoder's features to count.
        if self.model.is_some() || self.consensus.is_none() {
            ranking.unknown_features = unknown_features.into_iter().collect();
        }
        Ok(ranking)
    }
}

/// Brings `sums` up to date with the chunk, and returns how many of its features the model knows.
fn weigh(chunk: &Chunk<'_, '_, false>, model: &Model, sums: &mut Sums) -> KnownFeatures {
    if chunk.earlier_candidates == 0 {
        sums.restart();
    }
    let weights = model.count_weights();
    let newly_weighed = chunk.tally.weigh(weights, sums);
    match chunk.candidates.len() {
        // What is new in a lone candidate depends on earlier calls, and a warning must not.
        1 => chunk.tally.known_features(chunk.earlier_candidates, weights, sums),
        _ => newly_weighed,
    }
}

/// Adds the chunk's share of the mean numbers of words in a list of `candidates`.
fn add_words(chunk: &Chunk<'_, '_, false>, candidates: usize, words_by_lm: &mut [Words]) {
    for (lm, words) in words_by_lm.iter_mut().enumerate() {
        let (mut all, mut unknown) = (0, 0);
        for index in chunk.candidates.clone() {
            let score = chunk.string_score(lm, index);
            all += u64::from(score.words);
            unknown += u64::from(score.unknown_words);
        }
        words.all += all as f64 / candidates as f64;
        words.unknown += unknown as f64 / candidates as f64;
    }
}
