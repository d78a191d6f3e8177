//! Features' names as linked lists of symbols, which share their ends as keys share their work.

use rustc_hash::FxHashMap;

use crate::base::{StoredSymbol, Symbol, SymbolStore};

#[derive(Default)]
pub(super) struct NameStore {
    links: Vec<Link>,
    symbols: SymbolStore,
    /// A symbol keeps the spelling that it first had.
    by_hash: FxHashMap<u64, StoredSymbol>,
}

#[derive(Clone, Copy)]
struct Link {
    symbol: StoredSymbol,
    /// The name that follows the symbol. The empty name is beyond the last link.
    rest: u32,
}

impl NameStore {
    pub(super) fn clear(&mut self) {
        self.links.clear();
        self.symbols.clear();
        self.by_hash.clear();
    }

    /// Stores the name that is `symbol` before the name `rest`, and returns its number.
    #[inline]
    pub(super) fn prepend(&mut self, symbol: Symbol<'_>, rest: u32) -> u32 {
        let symbol = *self.by_hash.entry(symbol.hash).or_insert_with(|| self.symbols.add(symbol));
        self.links.push(Link { symbol, rest });
        self.links.len() as u32 - 1
    }

    pub(super) fn spell(&self, mut name: u32, out: &mut String) {
        while let Some(link) = self.links.get(name as usize) {
            out.push_str(self.symbols.get(link.symbol).text);
            out.push(' ');
            name = link.rest;
        }
        out.pop();
    }

    #[cfg(feature = "train")]
    pub(super) fn longest_symbol(&self) -> &str {
        let texts = self.by_hash.values().map(|&symbol| self.symbols.get(symbol).text);
        texts.max_by_key(|text| text.len()).unwrap_or_default()
    }
}
