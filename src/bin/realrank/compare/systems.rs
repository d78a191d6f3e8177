//! Runs several systems over the same items.

use realrank::data::Item;
use realrank::{Explanation, Result};

use super::ranked_file::RankedFile;
use super::system_args::Source;
use crate::console;
use crate::item_args::ItemArgs;
use crate::parallel::for_each_in_order;
use crate::ranker_args::Rankers;

pub struct Systems {
    names: Vec<String>,
    scorers: Vec<Scorer>,
}

enum Scorer {
    Ranker(Box<Rankers>),
    File(RankedFile),
}

impl Systems {
    pub fn open(sources: Vec<(String, Source)>) -> Result<Self> {
        let (names, sources): (_, Vec<_>) = sources.into_iter().unzip();
        let open = |source: &Source| match source {
            Source::Ranker(args) => args.open().map(Box::new).map(Scorer::Ranker),
            Source::File(path) => RankedFile::read(path).map(Scorer::File),
        };
        Ok(Self { names, scorers: sources.iter().map(open).collect::<Result<_>>()? })
    }

    pub fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    /// Ranks each item and runs `work` on it on any core. Then hands `consume` the items in order,
    /// each with the scores of every system and the result of `work`.
    pub fn score<Output: Send>(
        &self,
        items: &ItemArgs,
        work: impl Fn(&Item) -> Result<Output> + Sync,
        mut consume: impl FnMut(&Item, &[Vec<f64>], Output) -> Result<()> + Send,
    ) -> Result<()> {
        let progress = console::progress("ranking", "items");
        let mut position = 0;
        for_each_in_order(
            items,
            None,
            |item| Ok((self.rank(&item)?, work(&item)?, item)),
            |(mut scores, output, item)| {
                for (system, file) in self.files() {
                    scores[system] = file.scores(position, &item)?;
                }
                position += 1;
                progress.inc(1);
                consume(&item, &scores, output)
            },
        )?;
        self.files().try_for_each(|(_, file)| file.check_used_up(position))
    }

    /// The names and weights in a system's model, if it has one.
    pub fn features(&self, system: usize) -> Vec<(&str, f64)> {
        let model = self.ranker(system).and_then(Rankers::model);
        model.into_iter().flat_map(|model| model.features()).collect()
    }

    /// An explanation for each of `candidates`, or none at all for scores from a file.
    pub fn explain(
        &self,
        system: usize,
        item: &Item,
        candidates: &[usize],
    ) -> Result<Vec<Explanation>> {
        self.ranker(system).map_or(Ok(Vec::new()), |ranker| ranker.explain(item, candidates))
    }

    /// Leaves the scores of files empty: they go by the item's position, which is known later.
    fn rank(&self, item: &Item) -> Result<Vec<Vec<f64>>> {
        let scores = |system| match self.ranker(system) {
            Some(ranker) => Ok(ranker.rank(item)?.scores),
            None => Ok(Vec::new()),
        };
        (0..self.scorers.len()).map(scores).collect()
    }

    fn ranker(&self, system: usize) -> Option<&Rankers> {
        match &self.scorers[system] {
            Scorer::Ranker(ranker) => Some(ranker),
            Scorer::File(_) => None,
        }
    }

    fn files(&self) -> impl Iterator<Item = (usize, &RankedFile)> {
        self.scorers.iter().enumerate().filter_map(|(system, scorer)| match scorer {
            Scorer::File(file) => Some((system, file)),
            Scorer::Ranker(_) => None,
        })
    }
}
