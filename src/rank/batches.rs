//! A stream of items in batches that fill a neural model's passes, and are small in memory.

use std::iter;

use super::ranker::INPUTS_PER_BATCH;
use crate::base::parallel::for_each_in_order;
use crate::formats::packing::ReadyItem;
use crate::{Forest, Result};

/// A batch ends with the item that takes it beyond this.
const MAX_BYTES: usize = 8 << 20;

/// Gives `work` the item that `to_item` makes of each of `inputs`, on any of `threads`, and then
/// `consume` its results in order. `work` takes the position of a first item and, if `is_batched`,
/// more than one. An error comes after the results before it.
pub(crate) fn for_each_batch<Input, Output: Send>(
    inputs: impl Iterator<Item = Input> + Send,
    to_item: impl Fn(Input) -> Result<ReadyItem> + Sync,
    threads: usize,
    is_batched: bool,
    work: impl Fn(usize, Vec<ReadyItem>) -> Vec<Result<Output>> + Sync,
    mut consume: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let consume_all = |all: Vec<Result<Output>>| all.into_iter().try_for_each(|it| consume(it?));
    if !is_batched {
        let work = |(position, input)| Ok(work(position, vec![to_item(input)?]));
        return for_each_in_order(inputs.enumerate(), threads, work, consume_all);
    }
    let (mut items, mut position) = (inputs.map(&to_item).peekable(), 0);
    let batches = iter::from_fn(|| {
        let (first_position, mut batch, mut bytes) = (position, Vec::new(), 0);
        while batch.len() < INPUTS_PER_BATCH
            && bytes < MAX_BYTES
            && let Some(Ok(ready)) = items.next_if(Result::is_ok)
        {
            bytes += ready.item.size_in_memory();
            bytes += ready.forest.as_ref().map_or(0, Forest::size_in_memory);
            batch.push(ready);
        }
        position += batch.len();
        if batch.is_empty() {
            items.next()?.err().map(Err)
        } else {
            Some(Ok((first_position, batch)))
        }
    });
    let work = |batch: Result<_>| batch.map(|(first, items)| work(first, items));
    for_each_in_order(batches, threads, work, consume_all)
}
