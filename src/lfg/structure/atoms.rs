//! Labels, attributes and words, each stored once and known by a small number.

use rustc_hash::FxHashMap;

use crate::base::{StoredSymbol, Symbol, SymbolStore, hash_text};
use crate::features::quote;

/// A text in [`Atoms`]. Its number depends on the order of the input, so no result may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Atom(u32);

impl Atom {
    /// Atoms are numbered from 0 without gaps.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Like features, atoms are told apart by their 64-bit hashes.
#[derive(Default)]
pub(crate) struct Atoms {
    store: SymbolStore,
    /// By atom.
    spellings: Vec<Spellings>,
    by_hash: FxHashMap<u64, Atom>,
}

struct Spellings {
    plain: StoredSymbol,
    /// The same, or in quotes if it would not be one word of a feature's name.
    in_features: StoredSymbol,
}

impl Atoms {
    pub(crate) fn clear(&mut self) {
        self.store.clear();
        self.spellings.clear();
        self.by_hash.clear();
    }

    pub(crate) fn intern(&mut self, text: &str) -> Atom {
        let symbol = Symbol::new(text);
        *self.by_hash.entry(symbol.hash).or_insert_with(|| {
            let plain = self.store.add(symbol);
            let in_features = if needs_quotes(text) {
                self.store.add_written(|out| quote(text, out), |quoted| Symbol::new(quoted).hash)
            } else {
                plain
            };
            self.spellings.push(Spellings { plain, in_features });
            Atom(self.spellings.len() as u32 - 1)
        })
    }

    pub(crate) fn find(&self, text: &str) -> Option<Atom> {
        self.by_hash.get(&hash_text(text.as_bytes())).copied()
    }

    #[inline]
    pub(crate) fn text(&self, atom: Atom) -> &str {
        self.store.get(self.spellings[atom.index()].plain).text
    }

    /// The atom as one word of a feature's name.
    #[inline]
    pub(crate) fn symbol(&self, atom: Atom) -> Symbol<'_> {
        self.store.get(self.spellings[atom.index()].in_features)
    }

    pub(crate) fn len(&self) -> usize {
        self.spellings.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.store.bytes()
    }
}

/// Appends `text` as one word of a feature's name.
pub(crate) fn write_symbol(text: &str, out: &mut String) {
    if needs_quotes(text) { quote(text, out) } else { out.push_str(text) }
}

fn needs_quotes(text: &str) -> bool {
    text.is_empty() || text.bytes().any(|byte| byte <= b' ' || byte == b'"')
}
