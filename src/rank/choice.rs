//! The one place that decides which model ranks an input.
//!
//! The starter goes by trees if every candidate has a derivation and it knows most of their rules,
//! and else by strings. Where it cannot help, it abstains. Each rule and word counts once, so a
//! forest gets the same model as its list, in any order and with any repeats.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cascade::{Call, Cascade};
use super::ranking::{CoverageTotals, Ranking};
use super::starter::language::English;
use crate::base::{Stop, Symbol};
use crate::features::AnyWalker;
use crate::tree::spelling::Matching;
use crate::{Candidate, ErrorKind, Forest, Result};

/// The phrasal rules of today's English Resource Grammar end in this, and none of 2007 does.
const RULE_ENDING_OF_2025: &str = "_c";
/// More than twice the rules that the starter knows, so further ones could change nothing.
const MAX_RULES: usize = 4096;
const USUAL_RULES: usize = 100;

pub(super) enum Choice {
    One(Arc<Cascade>),
    Starter {
        trees: Arc<Cascade>,
        strings: Arc<Cascade>,
        /// The ranker's other parts, if it has any.
        without_starter: Arc<Cascade>,
        english: English,
        /// Unless it was, base scores are left alone.
        was_named: bool,
    },
}

/// What the starter has ranked an input by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StarterModel {
    TreesOf2025,
    TreesOf2007,
    Strings,
    NoneForTheLanguage,
    NoneForBaseScores,
}

impl Choice {
    pub(super) fn cascade(&self, model: Option<StarterModel>) -> &Arc<Cascade> {
        use StarterModel::{NoneForBaseScores, NoneForTheLanguage, Strings};
        match (self, model) {
            (Self::Starter { strings, .. }, Some(Strings)) => strings,
            (
                Self::Starter { without_starter, .. },
                Some(NoneForTheLanguage | NoneForBaseScores),
            ) => without_starter,
            (Self::Starter { trees: cascade, .. } | Self::One(cascade), _) => cascade,
        }
    }

    /// A list's first-stage scores by the model that fits it. Reading derivations is half the work
    /// of scoring them, so their rules are counted while the model of trees does that.
    #[inline]
    pub(super) fn score(&self, list: &[Candidate<'_>], call: &Call) -> Result<Ranking> {
        let Self::Starter { trees, english, was_named, .. } = self else {
            return self.score_by(None, list, call);
        };
        if !was_named && list.iter().any(|candidate| candidate.base.is_some()) {
            return self.score_by(Some(StarterModel::NoneForBaseScores), list, call);
        }
        let has_derivations = list.iter().all(Candidate::has_derivation);
        if has_derivations {
            let mut rules = Rules::new(trees);
            let by_trees = trees.first.score(list, call, |walker| rules.add_all(walker));
            let starter_model = Some(rules.model());
            match by_trees {
                Err(error) if error.kind() != ErrorKind::Mismatch => return Err(error),
                _ if starter_model == Some(StarterModel::Strings) => {}
                by_trees => return Ok(Ranking { starter_model, ..by_trees? }),
            }
        }
        let mut ranking = self.score_by(Some(StarterModel::Strings), list, call)?;
        // A lone candidate has no order to keep, and its score may be compared with other calls'.
        let may_be_foreign = list.len() > 1 && ranking.coverage.words[0].unknown > 0.0;
        if may_be_foreign && english.rejects_list(list, &call.stop)? {
            return self.score_by(Some(StarterModel::NoneForTheLanguage), list, call);
        }
        ranking.coverage.knows_a_rule = has_derivations.then_some(false);
        Ok(ranking)
    }

    /// A list's first-stage scores, once the choice is made.
    #[inline]
    pub(super) fn score_by(
        &self,
        starter_model: Option<StarterModel>,
        list: &[Candidate<'_>],
        call: &Call,
    ) -> Result<Ranking> {
        let mut ranking = self.cascade(starter_model).first.score(list, call, |_| {})?;
        ranking.starter_model = starter_model;
        // The reason for abstaining is all that the user needs to hear.
        let is_foreign = starter_model == Some(StarterModel::NoneForTheLanguage);
        if is_foreign || starter_model == Some(StarterModel::NoneForBaseScores) {
            ranking.coverage = CoverageTotals { is_foreign, ..CoverageTotals::default() };
            ranking.unknown_features.clear();
        }
        Ok(ranking)
    }

    /// `None` for a ranker that has no choice to make.
    pub(super) fn for_forest(&self, forest: &Forest, stop: &Stop) -> Result<Option<StarterModel>> {
        let Self::Starter { trees, english, .. } = self else { return Ok(None) };
        let mut rules = Rules::new(trees);
        for text in forest.rule_names() {
            rules.add(Symbol { text, hash: Matching::NAMES.name_hash(text) });
        }
        Ok(Some(if forest.has_derivations() && rules.model() != StarterModel::Strings {
            rules.model()
        } else if english.rejects_forest(forest, stop)? {
            StarterModel::NoneForTheLanguage
        } else {
            StarterModel::Strings
        }))
    }
}

/// The different rules of one input.
struct Rules<'a> {
    trees: &'a Cascade,
    seen: FxHashSet<u64>,
    known: usize,
    is_of_2025: bool,
}

impl<'a> Rules<'a> {
    fn new(trees: &'a Cascade) -> Self {
        let seen = FxHashSet::with_capacity_and_hasher(USUAL_RULES, Default::default());
        Self { trees, seen, known: 0, is_of_2025: false }
    }

    fn add_all(&mut self, walker: &dyn AnyWalker) {
        walker.for_each_rule(&mut |rule| {
            self.add(rule);
            ControlFlow::Continue(())
        });
    }

    fn add(&mut self, rule: Symbol<'_>) {
        if self.seen.len() < MAX_RULES && self.seen.insert(rule.hash) {
            let model = self.trees.first.model.as_ref();
            self.known += usize::from(model.is_some_and(|model| model.knows_rule(rule.hash)));
            self.is_of_2025 = self.is_of_2025
                || Matching::NAMES.canonical_name(rule.text).ends_with(RULE_ENDING_OF_2025);
        }
    }

    fn model(&self) -> StarterModel {
        match (2 * self.known > self.seen.len() || self.seen.is_empty(), self.is_of_2025) {
            (false, _) => StarterModel::Strings,
            (true, true) => StarterModel::TreesOf2025,
            (true, false) => StarterModel::TreesOf2007,
        }
    }
}
