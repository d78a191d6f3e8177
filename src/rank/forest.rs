//! Ranks a packed forest without unpacking it: a search by the first stage, and then rescoring.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cascade::{Call, Cascade, FirstPass};
use super::choice::StarterModel;
use super::input::Wanted;
use super::ranker::Ranker;
use super::ranking::Ranking;
use super::second_stage::Precision;
use crate::data::forest::TreeWriter;
use crate::search::{Scoring, TreeOrder};
use crate::{Error, ErrorKind, Forest, ForestTree, Result, StructureKind};

/// The search sums a score in another order than a list does, which changes only its last digits.
const ROUNDING: f64 = 1e-7;
const DEFAULT_TOP: usize = 10;
/// The most strings of a forest that a neural model sees, unless it is told to see more.
pub(super) const MAX_RESCORED: usize = 1000;

/// A tree with the score that it has in a list, before a neural model rescores it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredTree {
    /// Higher is better.
    pub score: f64,
    /// The tree itself.
    pub tree: ForestTree,
}

/// A forest's trees, best first. It works out each one when asked, and ends after an error.
pub struct Search {
    cascade: Arc<Cascade>,
    call: Call,
    starter_model: Option<StarterModel>,
    /// Whether the starter stands in for a missing first stage.
    is_proposing: bool,
    forest: Forest,
    /// `None` after an error.
    order: Option<TreeOrder>,
    writer: TreeWriter,
}

/// The trees of a forest that are ranked as a list.
#[derive(Default)]
struct Chosen {
    trees: Vec<ForestTree>,
    /// How many of the first ones may go on to a neural model.
    rivals: usize,
    is_cut_short: bool,
}

impl Ranker {
    /// Offers the forest's trees in the exact order of their scores, but for a neural model's.
    /// To apply that, [`rank`](Self::rank) the trees that you keep, or use [`best`](Self::best).
    /// A neural model alone has the starter search, which fails on text that is not English.
    ///
    /// With `distinct_strings`, only the best tree of each string comes. The search fails with
    /// [`ErrorKind::Limit`] when its work passes the [limit](crate::RankerBuilder::search_limit).
    pub fn search(&self, forest: &Forest, distinct_strings: bool) -> Result<Search> {
        self.main().first.check_needs_no_list("a forest")?;
        if self.main().first.is_empty() {
            let search = self.proposer()?.search(forest, distinct_strings)?;
            if search.starter_model == Some(StarterModel::NoneForTheLanguage) {
                let cause = "a neural model cannot search a forest by itself, and the starter, which \
                             would search for it, knows too few of the words";
                return Err(Error::argument(cause).with_option_remedy("add {model} or {lm}"));
            }
            return Ok(Search { is_proposing: true, ..search });
        }
        let starter_model = self.shared.choice.for_forest(forest, &self.call.stop)?;
        let (cascade, call) =
            (self.shared.choice.cascade(starter_model).clone(), self.call.clone());
        let order = Some(cascade.tree_order(forest, distinct_strings, &call)?);
        let (forest, writer) = (forest.clone(), TreeWriter::default());
        Ok(Search { cascade, call, starter_model, is_proposing: false, forest, order, writer })
    }

    pub(super) fn first_pass_over(&self, forest: &Forest, wanted: Wanted) -> Result<FirstPass> {
        self.main().first.check_needs_no_list("a forest")?;
        let (top, has_no_first_stage) =
            (wanted.top.unwrap_or(DEFAULT_TOP), self.main().first.is_empty());
        forest.check_listable(top).map_err(|it| it.with_remedy("ask for fewer of the best"))?;
        let (starter_model, Chosen { trees, rivals, is_cut_short }) =
            if has_no_first_stage && forest.tree_count() <= MAX_RESCORED as f64 {
                (None, Chosen::each_string(forest)?)
            } else {
                let search =
                    self.search(forest, wanted.distinct_strings || self.main().second.is_some())?;
                let starter_model = search.starter_model.filter(|_| !search.is_proposing);
                (starter_model, Chosen::of(search, self.shared.choice.cascade(starter_model), top)?)
            };
        let list: Vec<_> = trees.iter().map(ForestTree::candidate).collect();
        let cascade = self.shared.choice.cascade(starter_model);
        let mut ranking = self.shared.choice.score_by(starter_model, &list, &self.call)?;
        ranking.coverage.is_cut_short = is_cut_short;
        ranking.coverage.is_proposed = is_cut_short && has_no_first_stage;
        let precision = Precision::Top(wanted.top.unwrap_or(1));
        let mut pass = cascade.prepare(&list[..rivals], ranking, &self.call, precision)?;
        (pass.ranking.trees, pass.ranking.wanted_trees) = (trees, Some(top));
        Ok(pass)
    }

    /// Threads that need it at once each open their own, since none may wait for another.
    fn proposer(&self) -> Result<Self> {
        let first = &self.main().first;
        let kept = self.shared.proposer.try_lock().and_then(|kept| kept.clone());
        let builder = Self::builder().starter().per_word(first.per_word);
        let starter = kept.map_or_else(|| builder.search_limit(first.search_limit).build(), Ok)?;
        if let Some(mut kept) = self.shared.proposer.try_lock() {
            kept.get_or_insert_with(|| starter.clone());
        }
        Ok(starter.with(self.call.clone()))
    }
}

impl Chosen {
    /// The trees that would pass to the neural model in a list of all, and at least the `top` best.
    fn of(mut search: Search, cascade: &Cascade, top: usize) -> Result<Self> {
        let (mut chosen, mut passed) = (Self::default(), Vec::new());
        if let Some(passing) = cascade.second.as_ref().map(|second| second.passing) {
            let most = passing.strings.unwrap_or(0).max(MAX_RESCORED);
            for found in search.by_ref() {
                let ScoredTree { score, tree } = found?;
                chosen.trees.push(tree);
                let passes = passing.admits(&passed, score);
                chosen.is_cut_short = passes && passed.len() == most;
                if !passes || chosen.is_cut_short {
                    break;
                }
                passed.push(score);
            }
        }
        for found in search.take(top.saturating_sub(chosen.trees.len())) {
            chosen.trees.push(found?.tree);
        }
        Ok(Self { rivals: passed.len(), ..chosen })
    }

    fn each_string(forest: &Forest) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let trees = Vec::from_iter(forest.unpack()?.filter(|it| seen.insert(it.string.clone())));
        Ok(Self { rivals: trees.len(), trees, is_cut_short: false })
    }
}

impl Cascade {
    fn tree_order(
        &self,
        forest: &Forest,
        distinct_strings: bool,
        call: &Call,
    ) -> Result<TreeOrder> {
        let first = &self.first;
        call.stop.check()?;
        first.check_unchanged()?;
        match first.extractor.templates.set().map(|templates| templates.kinds()) {
            Some(kinds) if !kinds.contains(&StructureKind::Derivation) => {
                let cause = format!("the model needs {}, which no forest has", kinds[0].noun());
                return Err(Error::mismatch(cause));
            }
            Some(_) if !forest.has_derivations() => {
                let cause = "the model needs derivations, but the forest has only words";
                return Err(Error::mismatch(cause));
            }
            _ => {}
        }
        let scoring = Scoring {
            model: first.model.as_ref(),
            extractor: &first.extractor,
            weight_of: &|feature| first.weight_of(feature),
            tokenized: call.tokenized,
            per_word: first.per_word,
            penalises_blanks: first.reads_strings,
        };
        TreeOrder::new(forest, scoring, distinct_strings, first.search_limit, call.stop.clone())
    }
}

impl Search {
    /// The next tree, with what the ranker did not know of it.
    pub(crate) fn next_with_ranking(&mut self) -> Result<Option<(ForestTree, Ranking)>> {
        let Some(mut order) = self.order.take() else { return Ok(None) };
        let next = order.next()?.map(|(choices, searched_score)| {
            let tree = self.writer.write(&self.forest, &choices);
            let mut ranking = self.cascade.first.score(&[tree.candidate()], &self.call, |_| {})?;
            check_agreement(searched_score, ranking.scores[0])?;
            // The user did not ask for a starter that proposes, and need not hear what it lacks.
            if self.is_proposing {
                ranking = Ranking { scores: ranking.scores, ..Ranking::default() };
            }
            ranking.coverage.is_proposed = self.is_proposing;
            ranking.coverage.is_foreign =
                self.starter_model == Some(StarterModel::NoneForTheLanguage);
            Ok::<_, Error>((tree, ranking))
        });
        let next = next.transpose()?;
        self.order = Some(order);
        Ok(next)
    }
}

/// An order by other scores than the list's must not pass for exact.
fn check_agreement(searched: f64, listed: f64) -> Result<()> {
    if (searched - listed).abs() <= ROUNDING * listed.abs().max(1.0) {
        return Ok(());
    }
    let cause = format!(
        "a fault in realrank, please report it: the search gave {searched} to a tree that scores \
         {listed}"
    );
    Err(Error::new(ErrorKind::Internal, cause))
}

impl Iterator for Search {
    type Item = Result<ScoredTree>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_with_ranking().transpose()?;
        Some(next.map(|(tree, ranking)| ScoredTree { score: ranking.scores[0], tree }))
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Search").field("model", &self.cascade.first.model).finish_non_exhaustive()
    }
}
