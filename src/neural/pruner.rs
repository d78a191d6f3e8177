//! Finds the best strings of a list without computing all of the others.
//!
//! It works in rounds. Each computes the most promising string to its end, and a few more tokens of
//! the others. A string drops out once its known tokens, and the best that can be expected of the
//! rest, leave it behind a finished one. What a round computes depends on its own list alone.
//!
//! The winner is settled first, so it is the same however many of the best are to be exact. Then
//! the strings that have lost run again, for the places behind it.

use super::forecast::Forecast;
use super::prefix_tree::PrefixTree;
use super::sequences::Sequences;
use super::tokenizer::Token;
use crate::Result;
use crate::base::Stop;
use crate::features::{Hypothesis, RescoreRequest, Rescored};

/// This few nodes are computed in one round. Leaving some out would hardly pay for a second pass.
const FEW_NODES: usize = 16;
/// How far the first round follows a string beyond the token in which it leaves the leader.
const FIRST_STEP: usize = 2;
/// How many tokens a later round adds, at least.
const STEP: usize = 3;
/// A string drops out only if it is this many nats behind, so that close rivals are exact.
const SAFE_DISTANCE: f64 = 1.0;

pub(super) struct Pruner<'a> {
    pub(super) tree: PrefixTree,
    request: &'a RescoreRequest,
    stop: &'a Stop,
    sentences: Sequences<Token>,
    /// For each sentence, as the last round that it took part in left it.
    results: Vec<Rescored>,
    /// The unfinished sentences that can still get one of the places.
    running: Vec<usize>,
    finished_scores: Vec<f64>,
    winner: Option<Winner>,
    forecast: Forecast,
}

struct Winner {
    score: f64,
    /// Each sentence's result when the winner was settled.
    results: Vec<Rescored>,
}

impl<'a> Pruner<'a> {
    /// `sentences` are the tokens of the hypotheses.
    pub(super) fn new(
        request: &'a RescoreRequest,
        opening: &[Token],
        sentences: Sequences<Token>,
        stop: &'a Stop,
    ) -> Result<Self> {
        let unread = |tokens: &[Token]| Rescored { ln_prob: 0.0, estimated_tokens: tokens.len() };
        let results: Vec<Rescored> = sentences.iter().map(unread).collect();
        Ok(Self {
            tree: PrefixTree::new(opening, &sentences, stop)?,
            request,
            stop,
            sentences,
            running: unfinished(&results),
            results,
            finished_scores: Vec::new(),
            winner: None,
            forecast: Forecast::default(),
        })
    }

    pub(super) fn is_over(&self) -> bool {
        self.running.is_empty()
    }

    /// The nodes that the next round must compute, in ascending order.
    pub(super) fn next_round(&self) -> Result<Vec<usize>> {
        let all = self.needed(|_| usize::MAX)?;
        match self.leader() {
            Some(leader) if self.request.exact_top.is_some() && all.len() > FEW_NODES => {
                self.needed(|sentence| match self.known(sentence) {
                    _ if sentence == leader => usize::MAX,
                    0 => self.tree.shared_start(sentence, leader) + 1 + FIRST_STEP,
                    // Steps grow, so that long strings do not take many rounds.
                    known => known + STEP.max(known / 4),
                })
            }
            _ => Ok(all),
        }
    }

    /// Takes in what a round has added to the tree, and drops the sentences that have lost.
    pub(super) fn end_round(&mut self) -> Result<()> {
        self.take_in_tokens()?;
        self.drop_losers()?;
        let wants_more = self.request.exact_top.is_some_and(|top| top > 1);
        if self.is_over() && wants_more && self.winner.is_none() {
            self.winner =
                Some(Winner { score: self.score_of_place(1), results: self.results.clone() });
            self.running = unfinished(&self.results);
            return self.end_round();
        }
        Ok(())
    }

    pub(super) fn into_results(self) -> Vec<Rescored> {
        self.results
    }

    fn take_in_tokens(&mut self) -> Result<()> {
        let mut still_running = Vec::new();
        for (step, &sentence) in self.running.iter().enumerate() {
            self.stop.check_at(step)?;
            let (tokens, was_known) = (&self.sentences[sentence], self.known(sentence));
            let (mut sum, mut known) = (0.0, 0);
            for ln_prob in self.tree.ln_probs(sentence) {
                (sum, known) = (sum + ln_prob, known + 1);
                if known > was_known && self.request.exact_top.is_some() {
                    self.forecast.learn(&tokens[..known], ln_prob);
                }
            }
            self.results[sentence] =
                Rescored { ln_prob: sum, estimated_tokens: tokens.len() - known };
            let score = self.score(sentence, sum);
            match &self.winner {
                _ if known < tokens.len() => still_running.push(sentence),
                // It has lost by its estimate, and so keeps that.
                Some(winner) if score > winner.score => {
                    self.results[sentence] = winner.results[sentence];
                }
                _ => self.finished_scores.push(score),
            }
        }
        self.running = still_running;
        Ok(())
    }

    fn drop_losers(&mut self) -> Result<()> {
        let places = self.request.exact_top.filter(|_| self.winner.is_some()).unwrap_or(1);
        let score_to_beat = self.score_of_place(places);
        for (step, sentence) in std::mem::take(&mut self.running).into_iter().enumerate() {
            self.stop.check_at(step)?;
            let rest = self.forecast.guess(&self.sentences[sentence], self.known(sentence));
            let at_best = self.results[sentence].ln_prob + rest.at_best + SAFE_DISTANCE;
            self.results[sentence].ln_prob += rest.likely;
            if self.score(sentence, at_best) >= score_to_beat {
                self.running.push(sentence);
            }
        }
        Ok(())
    }

    /// Among the finished sentences, from 1. Any score will do for a place that is still free.
    fn score_of_place(&mut self, place: usize) -> f64 {
        if place > self.finished_scores.len() {
            return f64::NEG_INFINITY;
        }
        *self.finished_scores.select_nth_unstable_by(place - 1, |one, other| other.total_cmp(one)).1
    }

    /// The nodes that the running sentences need for as many tokens as `goal` gives each.
    fn needed(&self, goal: impl Fn(usize) -> usize) -> Result<Vec<usize>> {
        let mut is_needed = vec![false; self.tree.nodes.len()];
        for (step, &sentence) in self.running.iter().enumerate() {
            self.stop.check_at(step)?;
            self.tree.needed_for(sentence, goal(sentence)).for_each(|node| is_needed[node] = true);
        }
        Ok((0..is_needed.len()).filter(|&node| is_needed[node]).collect())
    }

    /// The most promising running sentence. Tokens break ties, so the list's order does not matter.
    fn leader(&self) -> Option<usize> {
        let promise = |sentence: usize| self.score(sentence, self.results[sentence].ln_prob);
        self.running.iter().copied().max_by(|&one, &other| {
            let by_tokens = || self.sentences[other].cmp(&self.sentences[one]);
            promise(one).total_cmp(&promise(other)).then_with(by_tokens)
        })
    }

    fn known(&self, sentence: usize) -> usize {
        self.sentences[sentence].len() - self.results[sentence].estimated_tokens
    }

    fn score(&self, sentence: usize, ln_prob: f64) -> f64 {
        let Hypothesis { first_stage, weight, .. } = self.request.hypotheses[sentence];
        first_stage + weight * ln_prob
    }
}

fn unfinished(results: &[Rescored]) -> Vec<usize> {
    (0..results.len()).filter(|&sentence| results[sentence].estimated_tokens > 0).collect()
}
