//! Ranks a packed forest: it chooses the trees that have a chance, and those are ranked as a list.

use rustc_hash::FxHashSet;

use super::cascade::{Call, Cascade, FirstPass};
use super::input::Wanted;
use super::ranker::Ranker;
use super::search::{ScoredTree, Search};
use super::second_stage::{DEFAULT_BEST, Precision, SecondStage};
use crate::data::forest::Choice;
use crate::features::NumericFeature;
use crate::search::Beam;
use crate::{Forest, ForestTree, Result};

const DEFAULT_TOP: usize = 10;
/// The most strings of a forest that a neural model rescores, unless it is told to see more.
pub(super) const MAX_RESCORED: usize = 1000;

/// The trees of a forest that are ranked as a list.
#[derive(Default)]
struct Chosen {
    trees: Vec<ForestTree>,
    /// How many of the first ones may go on to a neural model.
    rivals: usize,
    /// Whether a further string has a chance by the first stage.
    has_more: bool,
    /// Whether a further string would pass in a list.
    is_cut_short: bool,
    /// Those of the rivals, if a beam search found them.
    beam_strings: Vec<String>,
}

impl Ranker {
    pub(super) fn first_pass_over(&self, forest: &Forest, wanted: Wanted) -> Result<FirstPass> {
        let top = wanted.top.unwrap_or(DEFAULT_TOP);
        forest.check_listable(top).map_err(|it| it.with_remedy("ask for fewer of the best"))?;
        let distinct_strings = wanted.distinct_strings || self.main().second.is_some();
        let mut search = self.search_by_first_stage(forest, distinct_strings)?;
        let cascade = self.shared.choice.cascade(search.starter_model);
        let mut chosen = self.rivals_in(forest, &mut search)?;
        chosen.fill_up(&mut search, top)?;

        let list: Vec<_> = chosen.trees.iter().map(ForestTree::candidate).collect();
        let mut ranking = self.shared.choice.score_by(search.starter_model, &list, &self.call)?;
        (ranking.coverage.is_cut_short, ranking.beam_strings) =
            (chosen.is_cut_short, chosen.beam_strings);
        let precision = Precision::Top(wanted.top.unwrap_or(1));
        let mut pass = cascade.prepare(&list[..chosen.rivals], ranking, &self.call, precision)?;
        (pass.ranking.trees, pass.ranking.wanted_trees) = (chosen.trees, Some(top));
        Ok(pass)
    }

    /// What a beam finds, or nothing if the forest would be ranked as the list of its trees is.
    pub(super) fn beam_strings(&self, forest: &Forest) -> Result<Vec<String>> {
        let mut search = self.search_by_first_stage(forest, true)?;
        Ok(self.rivals_in(forest, &mut search)?.beam_strings)
    }

    /// The trees for the neural model, if there is one.
    fn rivals_in(&self, forest: &Forest, search: &mut Search) -> Result<Chosen> {
        let cascade = self.shared.choice.cascade(search.starter_model);
        let Some(second) = &cascade.second else { return Ok(Chosen::default()) };
        let chosen = Chosen::passing(search, second)?;
        if chosen.has_more
            && let Some(found) = cascade.beam(second, forest, &chosen.trees[0], &self.call)?
        {
            let trees = found.iter().map(|choices| search.writer.write(forest, choices));
            return Ok(chosen.after_beam(trees.collect()));
        }
        Ok(chosen)
    }
}

impl Chosen {
    /// The trees that would pass to the neural model in a list of all, and the one after them.
    fn passing(search: &mut Search, second: &SecondStage) -> Result<Self> {
        let (mut chosen, mut passed, passing) = (Self::default(), Vec::new(), second.passing);
        let most = passing.strings.unwrap_or(0).max(MAX_RESCORED);
        for found in search {
            let ScoredTree { score, tree } = found?;
            chosen.trees.push(tree);
            let passes = passing.admits(&passed, score);
            if !passes || passed.len() == most {
                chosen.has_more = passing.is_within_margin(passed[0], score);
                chosen.is_cut_short = passes;
                break;
            }
            passed.push(score);
        }
        Ok(Self { rivals: passed.len(), ..chosen })
    }

    /// The beam's trees are the rivals, with the first stage's best, which it may have lost.
    fn after_beam(self, mut trees: Vec<ForestTree>) -> Self {
        let found = FxHashSet::from_iter(trees.iter().map(|tree| tree.string.clone()));
        let rivals = trees.len() + usize::from(!found.contains(&self.trees[0].string));
        trees.extend(self.trees.into_iter().filter(|tree| !found.contains(&tree.string)));
        let beam_strings = trees[..rivals].iter().map(|tree| tree.string.clone()).collect();
        Self { trees, rivals, beam_strings, ..Self::default() }
    }

    fn fill_up(&mut self, search: &mut Search, top: usize) -> Result<()> {
        while self.trees.len() < top
            && let Some(found) = search.next()
        {
            let tree = found?.tree;
            if !self.beam_strings.contains(&tree.string) {
                self.trees.push(tree);
            }
        }
        Ok(())
    }
}

impl Cascade {
    /// `None` if the neural model does not read from left to right.
    fn beam(
        &self,
        second: &SecondStage,
        forest: &Forest,
        first_stage_best: &ForestTree,
        call: &Call,
    ) -> Result<Option<Vec<Vec<Choice>>>> {
        let neural = second.rescorer.prefix_scorer(call.context.as_deref(), &call.stop)?;
        let Some(mut neural) = neural else { return Ok(None) };
        // It is rescored whatever the beam finds, and a beam takes minutes to reach the window's end.
        neural.check_length(&first_stage_best.candidate().running_text().unwrap_or_default())?;
        let weight_of = |feature: NumericFeature<'_>| {
            let correction =
                if matches!(feature, NumericFeature::LnProb(0)) { second.weights.lm } else { 0.0 };
            Some(self.first.weight_of(feature)? + correction)
        };
        let beam = Beam {
            first_stage: self.scoring(&weight_of, call),
            neural: &mut *neural,
            neural_weight: second.weights.neural,
            width: second.passing.strings.unwrap_or(DEFAULT_BEST),
        };
        beam.search(forest, self.first.search_limit, call.stop.clone()).map(Some)
    }
}
