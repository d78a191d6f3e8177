//! The job that ranks a stream of items.

use std::mem;
use std::num::NonZero;

use super::items::{Input, Items, Purpose};
use super::monitor::Monitor;
use crate::base::threads::Threads;
use crate::data::Item;
use crate::formats::packing::ReadyItem;
use crate::rank::batches::for_each_batch;
use crate::rank::{ItemRanker, Wanted};
use crate::{Error, Ranker, Ranking, Result, Subtree};

/// Which items are ranked, and how far.
#[derive(Clone, Copy, Default)]
pub struct RankingOptions<'a> {
    /// Of each ranking.
    pub wanted: Wanted,
    /// If there are any, only the items with these ids are ranked, and each must occur.
    pub ids: &'a [String],
    /// By default, one for each core.
    pub threads: Option<NonZero<usize>>,
}

/// An item with its ranking.
pub struct RankedItem {
    /// Of a forest, the candidates are its best trees.
    pub item: Item,
    /// That of its candidates.
    pub ranking: Ranking,
    /// `None` for a list.
    pub forest: Option<SearchedForest>,
}

/// What is known of a forest beyond its best trees.
pub struct SearchedForest {
    /// How many trees it has in all.
    pub tree_count: f64,
    /// Whether each string came only once.
    pub has_distinct_strings: bool,
    /// For each candidate. A packed string has none, since the user never sees its nodes.
    pub subtrees: Option<Vec<Vec<Subtree>>>,
}

/// Ranks each item and has `present` work on it, on any thread. Then hands `consume` the results
/// in order.
pub fn rank<Output: Send>(
    ranker: &Ranker,
    items: &Items,
    options: RankingOptions<'_>,
    monitor: &Monitor,
    present: impl Fn(&ItemRanker, RankedItem) -> Result<Output> + Sync,
    mut consume: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let listener = monitor.clone();
    let ranker = ItemRanker::new(ranker.until(&monitor.stop), move |note| listener.note(note));
    let is_wanted =
        |item: &Item| options.ids.is_empty() || options.ids.contains(&item.id.to_string());
    let ready = |input: Input<'_>| match input.read(monitor)? {
        read if is_wanted(&read.item) => read.ready(&monitor.stop),
        read => Ok(Item { id: read.item.id, ..Item::default() }.into()),
    };
    let work = |_, mut batch: Vec<ReadyItem>| {
        batch.retain(|ready| is_wanted(&ready.item));
        let rankings = ranker.rank_many(&batch, |_| options.wanted);
        let is_distinct = options.wanted.distinct_strings || ranker.has_neural_model();
        let presented = |(ready, ranking): (ReadyItem, Result<Ranking>)| {
            let id = ready.item.id.clone();
            Ok((id, present(&ranker, RankedItem::new(ready, ranking?, is_distinct))?))
        };
        batch.into_iter().zip(rankings).map(presented).collect()
    };
    let (inputs, mut unseen) = (items.inputs(Purpose::Rank, monitor)?, options.ids.to_vec());
    let threads = Threads(items.threads(options.threads)).count();
    let is_batched = ranker.has_neural_model() && !items.is_live();
    for_each_batch(inputs, ready, threads, is_batched, work, |(id, output)| {
        unseen.retain(|named| *named != id.to_string());
        consume(output)
    })?;
    if let Some(id) = unseen.first() {
        return Err(Error::argument(format!("no item has the id {id:?}")));
    }
    ranker.finish()?.into_iter().for_each(|warning| monitor.warn(warning));
    Ok(())
}

impl RankedItem {
    fn new(ready: ReadyItem, mut ranking: Ranking, is_distinct: bool) -> Self {
        let ReadyItem { mut item, forest, is_packed_string, .. } = ready;
        let mut subtrees = Vec::new();
        for mut tree in mem::take(&mut ranking.trees) {
            subtrees.push(mem::take(&mut tree.subtrees));
            item.candidates.push(tree.into());
        }
        let forest = forest.map(|forest| SearchedForest {
            tree_count: forest.tree_count(),
            has_distinct_strings: is_distinct || is_packed_string,
            subtrees: (!is_packed_string).then_some(subtrees),
        });
        Self { item, ranking, forest }
    }
}
