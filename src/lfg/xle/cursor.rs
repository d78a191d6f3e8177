//! The tokens of the Prolog that XLE writes.

use std::borrow::Cow;

use crate::base::error::excerpt;
use crate::base::limits::{MAX_DEPTH, MAX_STRUCTURE_BYTES};
use crate::{Error, Result};

/// A place in a term. Every method first passes over white space and comments.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self> {
        if text.len() > MAX_STRUCTURE_BYTES {
            return Err(too_long());
        }
        Ok(Self { text, at: text.len() - text.trim_start_matches('\u{feff}').len() })
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<u8> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte > b'%' => Some(byte),
            _ => self.skip_layout(),
        }
    }

    fn skip_layout(&mut self) -> Option<u8> {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            match *rest.first()? {
                b'%' => self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                b' ' | b'\t'..=b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    /// Where the next token starts.
    #[inline]
    pub(super) fn offset(&mut self) -> usize {
        self.peek();
        self.at
    }

    /// The text from `start` to here.
    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// Moves to the next `literal`, if there is one.
    pub(super) fn seek(&mut self, literal: &str) -> bool {
        self.text[self.at..].find(literal).map(|distance| self.at += distance).is_some()
    }

    /// Passes over `literal` if it comes next.
    // Inlined, the comparison is of a known length and needs no call to memcmp.
    #[inline(always)]
    pub(super) fn eat(&mut self, literal: &str) -> bool {
        self.peek();
        let found = self.text.as_bytes()[self.at..].starts_with(literal.as_bytes());
        self.at += if found { literal.len() } else { 0 };
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, literal: &str) -> Result<()> {
        if self.eat(literal) { Ok(()) } else { Err(self.missing(literal)) }
    }

    #[cold]
    fn missing(&mut self, literal: &str) -> Error {
        self.unexpected(&format!("`{literal}`"))
    }

    /// Reads a comma and then an argument.
    #[inline(always)]
    pub(super) fn then<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(",")?;
        read(self)
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Error {
        let offset = self.offset();
        let cause = match self.text[offset..].lines().next() {
            Some(found) => format!("expected {expected}, found `{}`", excerpt(found)),
            None => format!("expected {expected}, but the XLE term is cut short"),
        };
        Error::syntax(cause).at_offset(offset)
    }

    #[inline]
    pub(super) fn number(&mut self) -> Result<u64> {
        let start = self.offset();
        let (mut number, mut end) = (0u64, start);
        while let Some(digit @ b'0'..=b'9') = self.text.as_bytes().get(end) {
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            end += 1;
        }
        if !(1..=19).contains(&(end - start)) {
            return Err(self.unexpected("a number of up to 19 digits"));
        }
        self.at = end;
        Ok(number)
    }

    /// A quoted atom without its quotes and escapes, or a bare name or number.
    #[inline]
    pub(super) fn atom(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == Some(b'\'') {
            return self.quoted();
        }
        let rest = &self.text[self.at..];
        let length = rest.bytes().take_while(|&byte| IS_BARE[usize::from(byte)]).count();
        if length == 0 {
            return Err(self.unexpected("an atom"));
        }
        self.at += length;
        Ok(Cow::Borrowed(&rest[..length]))
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>> {
        let rest = &self.text[self.at + 1..];
        let (mut length, mut has_escapes) = (0, false);
        loop {
            match &rest.as_bytes()[length..] {
                [b'\\', b'\\' | b'\'', ..] | [b'\'', b'\'', ..] => {
                    (length, has_escapes) = (length + 2, true);
                }
                [b'\'', ..] => break,
                [_, ..] => length += 1,
                [] => {
                    let cause = "a quoted atom does not end: the XLE term is cut short";
                    return Err(Error::syntax(cause).at_offset(self.at));
                }
            }
        }
        self.at += length + 2;
        Ok(if has_escapes { unescape(&rest[..length]).into() } else { rest[..length].into() })
    }

    /// Reads `[a, b, …]`, calling `element` at each. Edited files end a list with a comma.
    #[inline]
    pub(super) fn list(&mut self, mut element: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect("[")?;
        while self.peek() != Some(b']') {
            element(self)?;
            if !self.eat(",") && self.peek() != Some(b']') {
                return Err(self.unexpected("`,` or `]`"));
            }
        }
        self.at += 1;
        Ok(())
    }

    /// Reads the name of a compound term and its bracket, or gives `None` for a plain atom.
    #[inline(always)]
    pub(super) fn functor(&mut self) -> Result<Option<Cow<'a, str>>> {
        let name = self.atom()?;
        Ok(self.eat("(").then_some(name))
    }

    /// Passes over any term, and returns its text.
    pub(super) fn skip_term(&mut self) -> Result<&'a str> {
        let start = self.offset();
        if self.peek() != Some(b'[') {
            self.atom()?;
        }
        let mut term = self.since(start);
        if self.eat("(") || (term.is_empty() && self.eat("[")) {
            self.skip_arguments()?;
            term = self.since(start);
        }
        Ok(term)
    }

    /// Passes over the rest of a term whose bracket is open, and over its closing bracket.
    pub(super) fn skip_arguments(&mut self) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.peek() {
                None => return Err(self.unexpected("a closing bracket")),
                Some(b'\'') => {
                    self.quoted()?;
                    continue;
                }
                Some(b'(' | b'[') => {
                    depth += 1;
                    self.check_depth(depth)?;
                }
                Some(b')' | b']') => depth -= 1,
                Some(_) => {}
            }
            self.at += 1;
        }
        Ok(())
    }

    pub(super) fn check_depth(&self, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            let cause = format!("the term is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::limit(cause).at_offset(self.at));
        }
        Ok(())
    }
}

pub(crate) fn too_long() -> Error {
    Error::limit(format!("the XLE term is longer than the limit of {MAX_STRUCTURE_BYTES} bytes"))
}

/// The bytes of unquoted names and numbers. All non-ASCII bytes are, so no character is split.
const IS_BARE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'+' | b'.' | 128..);
        byte += 1;
    }
    table
};

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(first) = characters.next() {
        let escaped = |&next: &char| matches!((first, next), ('\\', '\\' | '\'') | ('\'', '\''));
        plain.push(characters.next_if(escaped).unwrap_or(first));
    }
    plain
}
