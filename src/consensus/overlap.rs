//! How many n-grams a text shares with each of some references, all at once.
//!
//! An occurrence that many references have is a row of bytes, 1 for each of them, and rows add up
//! in vector instructions. One that few have is a list of those few.

use super::chrf::ORDERS;
use super::ngrams::{Ngrams, Occurrences, Texts};
use crate::Result;
use crate::base::{Stop, memory};

/// The bytes that every processor adds at once.
const LANES: usize = 16;

type Block = [u8; LANES];

pub(crate) struct Overlap<'a> {
    orders: Vec<Index<'a>>,
    /// By order and reference.
    matches: [Vec<u32>; ORDERS],
    row_sum: Vec<Block>,
}

/// The references that have each occurrence of one order.
struct Index<'a> {
    occurrences: Occurrences<'a>,
    holders: Vec<Holders>,
    rows: Vec<Block>,
    lists: Vec<u32>,
}

/// Where a row starts in `rows`, or a shorter list in `lists`.
#[derive(Clone, Copy, Default)]
struct Holders {
    start: u32,
    count: u32,
}

impl Holders {
    fn is_row(self, blocks_per_row: usize) -> bool {
        self.count as usize >= blocks_per_row
    }
}

impl<'a> Overlap<'a> {
    /// The `references` are the first so many of `texts`.
    pub(crate) fn new(texts: &'a Texts, references: usize, stop: &Stop) -> Result<Self> {
        let (mut ngrams, blocks) = (Ngrams::new(texts)?, references.div_ceil(LANES).max(1));
        let index = |_| Index::new(ngrams.next_order(stop)?, references, blocks, stop);
        Ok(Self {
            orders: (0..ORDERS).map(index).collect::<Result<_>>()?,
            matches: std::array::from_fn(|_| vec![0; blocks * LANES]),
            row_sum: vec![Block::default(); blocks],
        })
    }

    /// The clipped matches of any of the texts, by order and reference.
    pub(crate) fn matches(&mut self, text: usize) -> &[Vec<u32>; ORDERS] {
        for (index, matches) in self.orders.iter().zip(&mut self.matches) {
            matches.fill(0);
            // No more rows at a time than a byte can count.
            for occurrences in index.occurrences.of(text).chunks(u8::MAX.into()) {
                self.row_sum.fill(Block::default());
                index.add(occurrences, &mut self.row_sum, matches);
                for (matched, &more) in matches.iter_mut().zip(self.row_sum.as_flattened()) {
                    *matched += u32::from(more);
                }
            }
        }
        &self.matches
    }
}

impl<'a> Index<'a> {
    fn new(
        occurrences: Occurrences<'a>,
        references: usize,
        blocks: usize,
        stop: &Stop,
    ) -> Result<Self> {
        let mut holders = memory::filled(Holders::default(), occurrences.count)?;
        for reference in 0..references {
            occurrences.of(reference).iter().for_each(|&it| holders[it as usize].count += 1);
        }
        // A list is filled backwards, and so starts at its end for now.
        let (mut row_blocks, mut listed) = (0, 0);
        for holders in &mut holders {
            if holders.is_row(blocks) {
                holders.start = row_blocks;
                row_blocks += blocks as u32;
            } else {
                listed += holders.count;
                holders.start = listed;
            }
        }
        let mut rows = memory::filled(Block::default(), row_blocks as usize)?;
        let mut lists = memory::filled(0, listed as usize)?;
        for reference in 0..references {
            stop.check_at(reference)?;
            for &occurrence in occurrences.of(reference) {
                let holders = &mut holders[occurrence as usize];
                if holders.is_row(blocks) {
                    rows[holders.start as usize + reference / LANES][reference % LANES] = 1;
                } else {
                    holders.start -= 1;
                    lists[holders.start as usize] = reference as u32;
                }
            }
        }
        Ok(Self { occurrences, holders, rows, lists })
    }

    fn add(&self, occurrences: &[u32], row_sum: &mut [Block], matches: &mut [u32]) {
        for &occurrence in occurrences {
            let holders = self.holders[occurrence as usize];
            let start = holders.start as usize;
            if holders.is_row(row_sum.len()) {
                for (sum, block) in row_sum.iter_mut().zip(&self.rows[start..]) {
                    *sum = std::array::from_fn(|lane| sum[lane] + block[lane]);
                }
            } else {
                for &reference in &self.lists[start..][..holders.count as usize] {
                    matches[reference as usize] += 1;
                }
            }
        }
    }
}
