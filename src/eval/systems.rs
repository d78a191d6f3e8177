//! Runs several systems over the same items.

use std::path::PathBuf;

use super::ranked_file::RankedFile;
use crate::base::parallel::for_each_once_settled;
use crate::data::Item;
use crate::formats::items::{PendingItem, PendingItems};
use crate::rank::ItemRanker;
use crate::{Explanation, Ranking, Result};

/// Where a system's scores come from.
pub enum System {
    /// A ranker.
    Ranker(Box<ItemRanker>),
    /// What `realrank rank --json` wrote for the same items.
    File(PathBuf),
}

/// Systems with their names.
pub struct Systems {
    names: Vec<String>,
    scorers: Vec<Scorer>,
}

enum Scorer {
    Ranker(Box<ItemRanker>),
    File(RankedFile),
}

/// An item with what each system made of it.
pub struct ScoredItem<'a> {
    /// The item.
    pub item: Item,
    /// For each system, its candidates' scores.
    pub scores: Vec<Vec<f64>>,
    rankings: Vec<Option<(&'a ItemRanker, Ranking)>>,
}

impl ScoredItem<'_> {
    /// An explanation for each of `candidates`, or none at all for scores from a file.
    pub fn explain(&self, system: usize, candidates: &[usize]) -> Result<Vec<Explanation>> {
        match &self.rankings[system] {
            Some((ranker, ranking)) => ranker.explain(&self.item, ranking, candidates),
            None => Ok(Vec::new()),
        }
    }
}

impl Systems {
    /// Reads the files of those systems that are files.
    pub fn new(systems: Vec<(String, System)>) -> Result<Self> {
        let (names, systems): (_, Vec<_>) = systems.into_iter().unzip();
        let open = |system| match system {
            System::Ranker(ranker) => Ok(Scorer::Ranker(ranker)),
            System::File(path) => RankedFile::read(&path).map(Scorer::File),
        };
        Ok(Self { names, scorers: systems.into_iter().map(open).collect::<Result<_>>()? })
    }

    /// Their names, in order.
    pub fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    /// Ranks each item and runs `work` on it, on any of `threads`. Then hands `consume` the items in
    /// order, each with the result of `work`.
    pub fn score<Output: Send>(
        &self,
        items: PendingItems,
        threads: usize,
        work: impl Fn(&Item) -> Result<Output> + Sync,
        mut consume: impl FnMut(&ScoredItem<'_>, Output) -> Result<()> + Send,
    ) -> Result<()> {
        let rank = |pending: Result<PendingItem>| {
            let item = pending?.parse()?;
            Ok((self.rank(&item)?, work(&item)?, item))
        };
        let mut position = 0;
        // A file's scores go by the item's position, which is known only here.
        let add_files = |(rankings, output, item): (Vec<Option<(_, Ranking)>>, Output, Item)| {
            let scores_of = |(scorer, ranked): (&Scorer, &Option<(_, Ranking)>)| match scorer {
                Scorer::File(file) => file.scores(position, &item),
                Scorer::Ranker(_) => {
                    Ok(ranked.iter().flat_map(|(_, it)| it.scores.clone()).collect())
                }
            };
            let scores =
                self.scorers.iter().zip(&rankings).map(scores_of).collect::<Result<_>>()?;
            position += 1;
            consume(&ScoredItem { item, scores, rankings }, output)
        };
        let is_settled =
            || self.scorers.iter().filter_map(Scorer::ranker).all(ItemRanker::is_settled);
        for_each_once_settled(items, threads, is_settled, rank, add_files)?;
        self.scorers.iter().try_for_each(|scorer| match scorer {
            Scorer::Ranker(ranker) => ranker.finish(),
            Scorer::File(file) => file.check_used_up(position),
        })
    }

    /// The names and weights in the model that a system has ranked with, if any.
    pub fn features(&self, system: usize) -> Vec<(&str, f64)> {
        let model = self.scorers[system].ranker().and_then(ItemRanker::model);
        model.into_iter().flat_map(|model| model.features()).collect()
    }

    fn rank(&self, item: &Item) -> Result<Vec<Option<(&ItemRanker, Ranking)>>> {
        let mut rankings = Vec::new();
        for scorer in &self.scorers {
            rankings.push(match scorer.ranker() {
                Some(ranker) => Some((ranker, ranker.rank(item)?)),
                None => None,
            });
        }
        Ok(rankings)
    }
}

impl Scorer {
    fn ranker(&self) -> Option<&ItemRanker> {
        match self {
            Self::Ranker(ranker) => Some(ranker),
            Self::File(_) => None,
        }
    }
}
