//! Whether a tally keeps only its features' keys, to score, or their names too.

use super::{Key, Symbol};

pub(crate) trait Naming: Default {
    type Feature: Copy + Default;
    const EMPTY: Self::Feature;

    fn prepend(&mut self, symbol: Symbol<'_>, rest: Self::Feature) -> Self::Feature;
    fn key(feature: Self::Feature) -> Key;
    fn clear(&mut self);
}

#[derive(Default)]
pub(crate) struct Unnamed;

impl Naming for Unnamed {
    type Feature = Key;
    const EMPTY: Key = Key::EMPTY;

    #[inline]
    fn prepend(&mut self, symbol: Symbol<'_>, rest: Key) -> Key {
        rest.prepend(symbol)
    }

    #[inline]
    fn key(feature: Key) -> Key {
        feature
    }

    fn clear(&mut self) {}
}

/// Names as linked lists of symbols, which share their tails as keys share their work.
#[derive(Default)]
pub(crate) struct Named {
    links: Vec<Link>,
    texts: String,
    text_of: rustc_hash::FxHashMap<u64, std::ops::Range<usize>>,
}

#[derive(Clone, Copy)]
struct Link {
    symbol: u64,
    rest: usize,
}

impl Named {
    #[cfg(feature = "train")]
    pub(crate) fn longest_symbol(&self) -> &str {
        let symbols = self.text_of.values().map(|text| &self.texts[text.clone()]);
        symbols.max_by_key(|symbol| symbol.len()).unwrap_or_default()
    }

    /// Appends a feature's name.
    pub(crate) fn spell(&self, (_, first): (Key, usize), out: &mut String) {
        let links = std::iter::successors(self.links.get(first), |link| self.links.get(link.rest));
        for link in links {
            out.push_str(&self.texts[self.text_of[&link.symbol].clone()]);
            out.push(' ');
        }
        out.pop();
    }
}

impl Naming for Named {
    type Feature = (Key, usize);
    const EMPTY: Self::Feature = (Key::EMPTY, usize::MAX);

    #[inline]
    fn prepend(&mut self, symbol: Symbol<'_>, (key, rest): Self::Feature) -> Self::Feature {
        self.text_of.entry(symbol.hash).or_insert_with(|| {
            self.texts.push_str(symbol.text);
            self.texts.len() - symbol.text.len()..self.texts.len()
        });
        self.links.push(Link { symbol: symbol.hash, rest });
        (key.prepend(symbol), self.links.len() - 1)
    }

    #[inline]
    fn key((key, _): Self::Feature) -> Key {
        key
    }

    fn clear(&mut self) {
        self.links.clear();
        self.texts.clear();
        self.text_of.clear();
    }
}
