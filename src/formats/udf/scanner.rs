//! The tokens of a derivation: brackets, atoms and strings.

use crate::error::excerpt;
use crate::{Error, Result};

const SPACE: u8 = 1;
const DELIMITER: u8 = 2;
/// Has a meaning inside a name, and sends the name down the slow path.
const SPECIAL: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' | 0x0c => SPACE,
            b'(' | b')' | b'"' => DELIMITER,
            b'|' | b'\\' | b'[' | b':' => SPECIAL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub(super) struct Scanner<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
}

impl<'a> Scanner<'a> {
    /// The first byte of the next token.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if CLASSES[usize::from(byte)] != SPACE {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline]
    fn skip_until(&mut self, classes: u8) {
        let rest = &self.text.as_bytes()[self.at..];
        let found = rest.iter().position(|&byte| CLASSES[usize::from(byte)] & classes != 0);
        self.at += found.unwrap_or(rest.len());
    }

    #[inline]
    pub(super) fn atom(&mut self, what: &str) -> Result<&'a [u8]> {
        self.peek();
        let start = self.at;
        self.skip_until(SPACE | DELIMITER);
        if self.at == start {
            return Err(self.expected(what));
        }
        Ok(&self.text.as_bytes()[start..self.at])
    }

    /// A token position; `None` for the negative ones and the `NIL` that mean "unknown".
    #[inline]
    pub(super) fn position(&mut self, what: &str) -> Result<Option<u32>> {
        let atom = self.atom(what)?;
        let digits = atom.strip_prefix(b"-").unwrap_or(atom);
        if (1..10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
            let value = digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
            Ok((digits.len() == atom.len()).then_some(value))
        } else if atom.eq_ignore_ascii_case(b"nil") {
            Ok(None)
        } else {
            self.at -= atom.len();
            Err(self.expected(what))
        }
    }

    /// A name, and whether it has Lisp's dress or a generic entry's `[text]`.
    #[inline]
    pub(super) fn name(&mut self) -> Result<(&'a str, bool)> {
        self.peek();
        let start = self.at;
        let mut is_dressed = false;
        loop {
            self.skip_until(SPACE | DELIMITER | SPECIAL);
            let rest = &self.text.as_bytes()[self.at..];
            let closing = |mark| memchr::memchr(mark, &rest[1..]).map(|found| found + 2);
            let skipped = match rest.first() {
                Some(b'|') => closing(b'|'),
                Some(b'[') => closing(b']'),
                Some(b'\\') => (rest.len() > 1).then_some(2),
                Some(b':') => Some(1),
                _ => break,
            };
            self.at += skipped.ok_or_else(|| self.fault("this name does not end"))?;
            is_dressed = true;
        }
        if self.at == start {
            return Err(self.expected("the name of a rule or lexical entry"));
        }
        Ok((&self.text[start..self.at], is_dressed))
    }

    /// The inside of the string that starts here, with its escapes.
    #[inline]
    pub(super) fn string(&mut self) -> Result<&'a str> {
        let bytes = self.text.as_bytes();
        let start = self.at + 1;
        let mut end = start;
        loop {
            let found = bytes.get(end..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest));
            end += found.ok_or_else(|| self.fault("this string does not end"))?;
            if bytes[end] == b'"' {
                self.at = end + 1;
                return Ok(&self.text[start..end]);
            }
            end += 2;
        }
    }

    #[cold]
    pub(super) fn fault(&self, cause: &str) -> Error {
        let error = Error::syntax(format!("broken derivation: {cause}")).at_offset(self.at);
        if self.text.contains(r#"\\""#) || self.text.contains(r#"(\""#) {
            error.with_remedy(
                "if it was cut from a profile or a string, undo those backslashes first",
            )
        } else {
            error
        }
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        self.fault(&match self.text.get(self.at..).unwrap_or_default() {
            "" => format!("expected {what}, but the text ends"),
            rest => format!("expected {what}, found {:?}", excerpt(rest)),
        })
    }
}
