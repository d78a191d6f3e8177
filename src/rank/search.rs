//! Offers the trees of a packed forest in the order of the first stage, without unpacking it.

use std::sync::Arc;

use super::cascade::{Call, Cascade};
use super::choice::StarterModel;
use super::ranker::Ranker;
use super::ranking::Ranking;
use crate::data::forest::TreeWriter;
use crate::features::NumericFeature;
use crate::search::{Scoring, TreeOrder};
use crate::{Error, ErrorKind, Forest, ForestTree, Result, StructureKind};

/// The search sums a score in another order than a list does, which changes only its last digits.
const ROUNDING: f64 = 1e-7;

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
    pub(super) starter_model: Option<StarterModel>,
    forest: Forest,
    /// `None` after an error.
    order: Option<TreeOrder>,
    pub(super) writer: TreeWriter,
}

impl Ranker {
    /// Offers the forest's trees in the exact order of their scores, but for a neural model's.
    /// To apply that, [`rank`](Self::rank) the trees that you keep, or use [`best`](Self::best).
    /// A neural model alone has no such order, and is refused.
    ///
    /// With `distinct_strings`, only the best tree of each string comes. The search fails with
    /// [`ErrorKind::Limit`] when its work passes the [limit](crate::RankerBuilder::search_limit).
    pub fn search(&self, forest: &Forest, distinct_strings: bool) -> Result<Search> {
        let search = self.search_by_first_stage(forest, distinct_strings)?;
        if self.main().first.is_empty() {
            let cause = "a neural model alone cannot offer a forest's trees one by one";
            return Err(Error::argument(cause)
                .with_option_remedy("ask for the best of the forest, or add {model} or {lm}"));
        }
        Ok(search)
    }

    pub(super) fn search_by_first_stage(
        &self,
        forest: &Forest,
        distinct_strings: bool,
    ) -> Result<Search> {
        self.main().first.check_needs_no_list("a forest")?;
        let starter_model = self.shared.choice.for_forest(forest, &self.call.stop)?;
        let (cascade, call) =
            (self.shared.choice.cascade(starter_model).clone(), self.call.clone());
        let order = Some(cascade.tree_order(forest, distinct_strings, &call)?);
        let (forest, writer) = (forest.clone(), TreeWriter::default());
        Ok(Search { cascade, call, starter_model, forest, order, writer })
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
        let weight_of = |feature: NumericFeature<'_>| first.weight_of(feature);
        let scoring = self.scoring(&weight_of, call);
        TreeOrder::new(forest, scoring, distinct_strings, first.search_limit, call.stop.clone())
    }

    pub(super) fn scoring<'a>(
        &'a self,
        weight_of: &'a dyn Fn(NumericFeature<'_>) -> Option<f64>,
        call: &Call,
    ) -> Scoring<'a> {
        Scoring {
            model: self.first.model.as_ref(),
            extractor: &self.first.extractor,
            weight_of,
            tokenized: call.tokenized,
            per_word: self.first.per_word,
            penalises_blanks: self.first.reads_strings,
        }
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
