//! How a feature's name becomes its 64-bit key.
//!
//! A name is symbols with single spaces between them. Its key mixes the symbols' hashes from the
//! last to the first, so features that end alike, such as one local tree under more and more
//! ancestors, share their work. This is part of the file format.

use crate::base::{Symbol, mix};

/// A feature, or the last symbols of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline]
    pub(crate) fn prepend(self, symbol: Symbol<'_>) -> Self {
        Self(mix(self.0, symbol.hash))
    }

    pub(crate) fn of_name(name: &str) -> Self {
        Self::of_symbols(&symbols_of(name).map(Symbol::new).collect::<Vec<_>>())
    }

    pub(crate) fn of_symbols(symbols: &[Symbol<'_>]) -> Self {
        symbols.iter().rfold(Self::EMPTY, |key, &symbol| key.prepend(symbol))
    }
}

/// Appends `text` as one symbol: in double quotes, with `"` and `\` escaped, on one line.
pub(crate) fn quote(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' | '\r' => out.push(' '),
            _ => out.push(character),
        }
    }
    out.push('"');
}

/// The text that the inside of a quoted symbol stands for.
pub(crate) fn unescaped(escaped: &str) -> String {
    let mut characters = escaped.chars();
    let mut text = String::with_capacity(escaped.len());
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    text
}

/// Splits a name at spaces and tabs, except inside a quoted symbol or a Redwoods head: `10 (3 1)`.
pub(crate) fn symbols_of(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    let mut at_head = name.starts_with(|first: char| first.is_ascii_digit());
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t']);
        let end = if std::mem::take(&mut at_head) {
            rest.find(')').map(|close| close + 1)
        } else if rest.starts_with('"') {
            quoted_len(rest.as_bytes())
        } else {
            rest.find([' ', '\t'])
        };
        let symbol;
        (symbol, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!symbol.is_empty()).then_some(symbol)
    })
}

fn quoted_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
