//! Numbers the character n-grams of some texts, one order after another.
//!
//! The k-th occurrence of an n-gram in a text has a number of its own. A text is then a set of
//! numbers, and the clipped matches of two texts are the numbers that they share.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::chrf::ngram_count;
use crate::base::{Stop, memory};
use crate::{Error, Result};

const NONE: u32 = u32::MAX;
/// What the table of n-grams takes for each, while it grows.
const BYTES_PER_NGRAM: usize = 64;

/// Texts without their white space, end to end.
pub(crate) struct Texts {
    characters: Vec<char>,
    /// Where each starts, and where the last ends.
    bounds: Vec<usize>,
}

impl Texts {
    pub(crate) fn new<'a>(strings: impl Iterator<Item = &'a str>, stop: &Stop) -> Result<Self> {
        // sacreBLEU splits as Python does, which takes four control characters for white space.
        let is_space = |it: char| it.is_whitespace() || ('\x1c'..='\x1f').contains(&it);
        let (mut characters, mut bounds) = (Vec::new(), vec![0]);
        for (index, string) in strings.enumerate() {
            stop.check_at(index)?;
            memory::reserve(&mut characters, string.len())?;
            characters.extend(string.chars().filter(|&it| !is_space(it)));
            if characters.len() >= NONE as usize {
                return Err(Error::limit(format!(
                    "chrF takes fewer than {NONE} characters a list"
                )));
            }
            memory::reserve(&mut bounds, 1)?;
            bounds.push(characters.len());
        }
        Ok(Self { characters, bounds })
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn range(&self, text: usize) -> Range<usize> {
        self.bounds[text]..self.bounds[text + 1]
    }
}

/// The numbered occurrences of one order.
pub(super) struct Occurrences<'a> {
    texts: &'a Texts,
    order: usize,
    /// For each character, that of the n-gram which starts there.
    numbers: Vec<u32>,
    /// Every number is below this.
    pub(super) count: usize,
}

impl Occurrences<'_> {
    pub(super) fn of(&self, text: usize) -> &[u32] {
        let range = self.texts.range(text);
        &self.numbers[range.start..][..ngram_count(range.len(), self.order)]
    }
}

pub(super) struct Ngrams<'a> {
    texts: &'a Texts,
    order: usize,
    /// For each character, the first occurrence of the n-gram which starts there.
    firsts: Vec<u32>,
    /// By the n-gram's start, as the order before has numbered it, and its last character.
    first_of: FxHashMap<u64, u32>,
    links: Vec<Link>,
}

/// Chains the occurrences of an n-gram.
#[derive(Clone, Copy)]
struct Link {
    next: u32,
    /// Of a first occurrence: the last text that had the n-gram, and how far along that has come.
    text: u32,
    latest: u32,
}

impl<'a> Ngrams<'a> {
    pub(super) fn new(texts: &'a Texts) -> Result<Self> {
        let firsts = memory::filled(0, texts.characters.len())?;
        Ok(Self { texts, order: 0, firsts, first_of: FxHashMap::default(), links: Vec::new() })
    }

    /// The unigrams first.
    pub(super) fn next_order(&mut self, stop: &Stop) -> Result<Occurrences<'a>> {
        let (texts, order) = (self.texts, self.order);
        let mut numbers = memory::filled(0, texts.characters.len())?;
        self.first_of.clear();
        self.links.clear();
        for text in 0..texts.len() {
            let range = texts.range(text);
            let count = ngram_count(range.len(), order);
            self.reserve(count)?;
            for (start, number) in range.clone().zip(&mut numbers[range][..count]) {
                stop.check_at(start)?;
                *number = self.number(text as u32, start, texts.characters[start + order]);
            }
        }
        self.order += 1;
        Ok(Occurrences { texts, order, numbers, count: self.links.len() })
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        if self.first_of.len() + more > self.first_of.capacity() {
            memory::check_available((self.first_of.len() + more) * BYTES_PER_NGRAM)?;
        }
        memory::reserve(&mut self.links, more)
    }

    #[inline]
    fn number(&mut self, text: u32, start: usize, last: char) -> u32 {
        let links = &mut self.links;
        let key = u64::from(self.firsts[start]) << 32 | u64::from(last);
        let first = *self.first_of.entry(key).or_insert_with(|| new_link(links));
        self.firsts[start] = first;
        let Link { text: last_text, latest, .. } = links[first as usize];
        let mut occurrence = first;
        if last_text == text {
            if links[latest as usize].next == NONE {
                links[latest as usize].next = new_link(links);
            }
            occurrence = links[latest as usize].next;
        }
        (links[first as usize].text, links[first as usize].latest) = (text, occurrence);
        occurrence
    }
}

fn new_link(links: &mut Vec<Link>) -> u32 {
    links.push(Link { next: NONE, text: NONE, latest: NONE });
    links.len() as u32 - 1
}
