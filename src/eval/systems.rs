//! Runs several systems over the same items.

use std::collections::BTreeMap;
use std::path::Path;

use super::leaks::GivenLm;
use super::options::EvaluationOptions;
use super::ranked_file::RankedFile;
use super::searched::{LISTED_TREES, stand_in};
use super::ties::scores_in_order;
use crate::base::threads::Threads;
use crate::data::Item;
use crate::formats::packing::ReadyItem;
use crate::rank::batches::for_each_batch;
use crate::rank::{ItemRanker, Wanted};
use crate::{Error, Explanation, Ranking, Result, Stop, Warning};

/// Where a system's scores come from.
pub struct System(Source);

enum Source {
    /// An item goes to the ranker that `ranker_of` has at its position, or else to the first.
    Rankers {
        rankers: Vec<ItemRanker>,
        ranker_of: Vec<usize>,
    },
    File(RankedFile),
    Scores(Vec<Vec<f64>>),
    InputOrder,
}

/// Systems with their names.
pub struct Systems {
    names: Vec<String>,
    systems: Vec<System>,
}

/// An item with what each system made of it.
pub struct ScoredItem<'a> {
    /// The item.
    pub item: Item,
    /// For each system, its candidates' scores.
    pub scores: Vec<Vec<f64>>,
    /// The number of trees, if the item only stands in for a forest that was searched.
    pub(super) searched_trees: Option<f64>,
    rankings: Vec<Option<RankerAtWork<'a>>>,
}

type RankerAtWork<'a> = (&'a ItemRanker, Ranking);
/// What one system makes of one item.
type Scored<'a> = (Vec<f64>, Option<RankerAtWork<'a>>);

impl ScoredItem<'_> {
    /// An explanation for each of `candidates`, or none at all if the system is not a ranker.
    pub fn explain(&self, system: usize, candidates: &[usize]) -> Result<Vec<Explanation>> {
        match &self.rankings[system] {
            Some((ranker, ranking)) => ranker.explain(&self.item, ranking, candidates),
            None => Ok(Vec::new()),
        }
    }
}

impl System {
    /// A ranker.
    pub fn ranker(ranker: ItemRanker) -> Self {
        Self::by_fold(vec![ranker], Vec::new())
    }

    /// A ranker for each fold, and the fold of each item.
    pub(crate) fn by_fold(rankers: Vec<ItemRanker>, fold_of: Vec<usize>) -> Self {
        Self(Source::Rankers { rankers, ranker_of: fold_of })
    }

    /// Reads what `realrank rank --json` wrote for the same items.
    pub fn file(path: &Path) -> Result<Self> {
        RankedFile::read(path).map(Source::File).map(Self)
    }

    /// For each item, its candidates' scores.
    pub fn scores(scores: Vec<Vec<f64>>) -> Self {
        Self(Source::Scores(scores))
    }

    /// The order in which the decoder or generator gave the candidates.
    pub fn input_order() -> Self {
        Self(Source::InputOrder)
    }

    fn rankers(&self) -> &[ItemRanker] {
        match &self.0 {
            Source::Rankers { rankers, .. } => rankers,
            _ => &[],
        }
    }

    /// As [`Self::score`] for each of `items`. With one ranker, they share a neural model's passes.
    fn score_together(
        &self,
        first_position: usize,
        items: &[ReadyItem],
        top: usize,
    ) -> Result<Vec<Scored<'_>>> {
        if let [ranker] = self.rankers() {
            return scored_by(ranker, items, top);
        }
        (first_position..).zip(items).map(|(position, it)| self.score(position, it, top)).collect()
    }

    /// The scores of an item that has `position` items before it.
    fn score(&self, position: usize, ready: &ReadyItem, top: usize) -> Result<Scored<'_>> {
        let item = &ready.item;
        let scores = match &self.0 {
            Source::Rankers { rankers, ranker_of } => {
                let ranker = &rankers[ranker_of.get(position).copied().unwrap_or(0)];
                return Ok(scored_by(ranker, std::slice::from_ref(ready), top)?.remove(0));
            }
            Source::File(file) => file.scores(position, item)?,
            Source::Scores(lists) => checked_scores(lists.get(position), item)?,
            Source::InputOrder => scores_in_order(item.candidates.len()),
        };
        Ok((scores, None))
    }

    fn finish(&self, items: usize) -> Result<Vec<Warning>> {
        match &self.0 {
            Source::Rankers { rankers, ranker_of } if ranker_of.is_empty() => rankers[0].finish(),
            Source::File(file) => file.check_used_up(items).map(|()| Vec::new()),
            Source::Scores(lists) if lists.len() != items => Err(Error::mismatch(format!(
                "a system has {} lists of scores for {items} items",
                lists.len()
            ))),
            // That a fold's model does not know all of its test items is what is being measured.
            _ => Ok(Vec::new()),
        }
    }
}

/// The measures look at the `top` best. Trees that tie share a place, so a forest gives more.
fn scored_by<'a>(
    ranker: &'a ItemRanker,
    items: &[ReadyItem],
    top: usize,
) -> Result<Vec<Scored<'a>>> {
    let trees = if ranker.has_neural_model() { top } else { top.max(LISTED_TREES) };
    let wanted = |ready: &ReadyItem| Wanted {
        top: ready.forest.as_ref().map(|_| trees),
        ..Wanted::default()
    };
    let scored = |ranking: Ranking| (ranking.scores.clone(), Some((ranker, ranking)));
    ranker.rank_many(items, wanted).into_iter().map(|ranking| ranking.map(scored)).collect()
}

fn checked_scores(scores: Option<&Vec<f64>>, item: &Item) -> Result<Vec<f64>> {
    let cause = match scores {
        None => "a system has no scores for it".to_owned(),
        Some(scores) if scores.len() != item.candidates.len() => {
            format!("a system has {} scores for {} candidates", scores.len(), item.candidates.len())
        }
        Some(scores) if scores.iter().any(|score| !score.is_finite()) => {
            "a system's score is not a finite number".to_owned()
        }
        Some(scores) => return Ok(scores.clone()),
    };
    Err(item.locate(Error::mismatch(cause)))
}

impl Systems {
    /// Fails unless there are some, each with a name of its own.
    pub fn new(systems: Vec<(String, System)>) -> Result<Self> {
        let (names, systems): (Vec<_>, Vec<_>) = systems.into_iter().unzip();
        if names.is_empty() {
            return Err(Error::argument("there are no systems to evaluate"));
        }
        match names.iter().enumerate().find(|&(place, name)| names[..place].contains(name)) {
            Some((_, name)) => Err(Error::argument(format!("two systems are called {name}"))),
            None => Ok(Self { names, systems }),
        }
    }

    /// Their names, in order.
    pub fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    /// Scores the item that `to_item` makes of each of `inputs` and runs `work` on it, on any
    /// thread. Then hands `consume` the items in order, each with the result of `work`. Only
    /// rankers can be given a forest. Returns their warnings.
    pub(crate) fn score<Input, Output: Send>(
        &self,
        inputs: impl Iterator<Item = Input> + Send,
        to_item: impl Fn(Input) -> Result<ReadyItem> + Sync,
        options: &EvaluationOptions,
        work: impl Fn(&ScoredItem<'_>) -> Result<Output> + Sync,
        mut consume: impl FnMut(&ScoredItem<'_>, Output) -> Result<()> + Send,
    ) -> Result<Vec<Warning>> {
        let (top, threads) = (options.checked_top()?.get(), Threads(options.threads).count());
        let score = |first_position, items| match self.score_together(
            first_position,
            items,
            top,
            &options.stop,
        ) {
            Ok(scored) => scored.into_iter().map(|it| Ok((work(&it)?, it))).collect(),
            Err(error) => vec![Err(error)],
        };
        let is_batched =
            self.systems.iter().flat_map(System::rankers).any(ItemRanker::has_neural_model);
        let mut count = 0;
        for_each_batch(inputs, to_item, threads, is_batched, score, |(output, scored)| {
            count += 1;
            consume(&scored, output)
        })?;
        let mut warnings = Vec::new();
        for (name, system) in self.names.iter().zip(&self.systems) {
            let speaker = if self.names.len() > 1 { format!("{name}: ") } else { String::new() };
            let named = |it: Warning| Warning::new(it.kind, format!("{speaker}{it}"));
            warnings.extend(system.finish(count)?.into_iter().map(named));
        }
        Ok(warnings)
    }

    fn score_together(
        &self,
        first_position: usize,
        items: Vec<ReadyItem>,
        top: usize,
        stop: &Stop,
    ) -> Result<Vec<ScoredItem<'_>>> {
        let mut by_system = Vec::new();
        for system in &self.systems {
            by_system.push(system.score_together(first_position, &items, top)?.into_iter());
        }
        let with_scores = |ReadyItem { mut item, forest, .. }| {
            let (mut scores, rankings): (_, Vec<_>) =
                by_system.iter_mut().filter_map(Iterator::next).unzip();
            if let Some(forest) = &forest {
                let searched = rankings.iter().flatten().map(|(_, ranking)| ranking);
                scores =
                    stand_in(&mut item, forest, searched, stop).map_err(|it| item.locate(it))?;
            }
            Ok(ScoredItem {
                item,
                scores,
                searched_trees: forest.map(|it| it.tree_count()),
                rankings,
            })
        };
        items.into_iter().map(with_scores).collect()
    }

    /// Their language models, but for those of folds, which training has checked.
    pub(super) fn given_lms(&self) -> Vec<GivenLm> {
        let mut given = Vec::new();
        for (name, system) in self.names.iter().zip(&self.systems) {
            let [ranker] = system.rankers() else { continue };
            let (lms, tokenized) = ranker.given_lms();
            let owner = if self.names.len() > 1 { format!(" of {name}") } else { String::new() };
            for (lm, number) in lms.iter().zip(1..) {
                let name = match lms.len() {
                    1 => format!("the language model{owner}"),
                    _ => format!("language model {number}{owner}"),
                };
                given.push(GivenLm { name, scorer: lm.clone(), tokenized });
            }
        }
        given
    }

    pub(super) fn are_rankers(&self) -> bool {
        self.systems.iter().all(|system| !system.rankers().is_empty())
    }

    pub(super) fn keeps_order(&self, system: usize) -> bool {
        matches!(self.systems[system].0, Source::InputOrder)
    }

    /// The names and weights in the model that a system has ranked with; with folds, their means.
    pub(super) fn features(&self, system: usize) -> Vec<(&str, f64)> {
        let rankers = self.systems[system].rankers();
        let mut means = BTreeMap::new();
        for model in rankers.iter().filter_map(ItemRanker::model) {
            for (name, weight) in model.features() {
                *means.entry(name).or_default() += weight / rankers.len() as f64;
            }
        }
        means.into_iter().collect()
    }
}
