//! The tokens of a derivation: brackets, atoms and strings.
//!
//! Only names and strings may hold more than ASCII, and each is checked for UTF-8 as it is read, so
//! text that repeats an earlier subtree is not checked again.

use std::hint::select_unpredictable;

use crate::base::error::excerpt;
use crate::base::{mix, short_text};
use crate::tree::spelling::without_package;
use crate::{Error, Result};

/// The longest `[text]` of a generic entry. It bounds the search for a bracket that never closes.
const MAX_SURFACE_BYTES: usize = 4096;

const SPACE: u8 = 1;
const DELIMITER: u8 = 2;
/// Has a meaning inside a name, and sends the name down the slow path.
const SPECIAL: u8 = 4;
const NOT_ASCII: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' | 0x0c => SPACE,
            b'(' | b')' | b'"' => DELIMITER,
            b'|' | b'\\' | b'[' | b':' => SPECIAL,
            0x80.. => NOT_ASCII,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub(super) struct Scanner<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
}

impl<'a> Scanner<'a> {
    /// The first byte of the next token.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.get(self.at)?;
            if CLASSES[usize::from(byte)] != SPACE {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline]
    fn skip_until(&mut self, classes: u8) {
        let rest = &self.text[self.at..];
        let found = rest.iter().position(|&byte| CLASSES[usize::from(byte)] & classes != 0);
        self.at += found.unwrap_or(rest.len());
    }

    #[inline(always)]
    pub(super) fn atom(&mut self, what: &str) -> Result<&'a [u8]> {
        self.peek();
        let start = self.at;
        self.skip_until(SPACE | DELIMITER | NOT_ASCII);
        if self.at == start {
            return Err(self.expected(what));
        }
        Ok(&self.text[start..self.at])
    }

    /// A token position; `None` for the negative ones and the `NIL` that mean "unknown".
    #[inline(always)]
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

    /// A hash of the bytes from here to the next space, and their number, if it is below 32.
    /// It has no branch that depends on that number, since names differ in length unpredictably.
    #[inline(always)]
    pub(super) fn hash_to_space(&self) -> Option<(u64, usize)> {
        const ONES: u128 = u128::MAX / 255;
        let halves = self.text[self.at..].first_chunk::<32>()?.as_chunks::<16>().0;
        let [low, high] = [halves[0], halves[1]].map(u128::from_le_bytes);
        // Every bit below the top one of the first space is set, or all if there is no space.
        let before_space = |half: u128| {
            let zeroed = half ^ (ONES * u128::from(b' '));
            let spaces = zeroed.wrapping_sub(ONES) & !zeroed & (ONES << 7);
            (spaces.wrapping_sub(1) & !spaces, spaces.trailing_zeros() as usize / 8)
        };
        let ((low_mask, low_len), (high_mask, high_len)) = (before_space(low), before_space(high));
        let (high, high_len) =
            select_unpredictable(low_len == 16, (high & high_mask, high_len), (0, 0));
        let hash = |half: u128| mix(mix(0, half as u64), (half >> 64) as u64);
        (high_len < 16).then(|| (mix(hash(low & low_mask), hash(high)), low_len + high_len))
    }

    /// A name, and whether it is plain: without Lisp's quoting or a generic entry's `[text]`.
    #[inline]
    pub(super) fn name(&mut self) -> Result<(&'a str, bool)> {
        self.peek();
        let start = self.at;
        let mut is_plain = true;
        loop {
            self.skip_until(SPACE | DELIMITER | SPECIAL);
            let rest = &self.text[self.at..];
            let opens_name = || without_package(&self.text[start..self.at]).is_empty();
            let skipped = match rest.first() {
                Some(b'|') if opens_name() => barred_len(rest),
                Some(b'[') => Some(surface_len(rest).unwrap_or(1)),
                Some(b'\\') => (rest.len() > 1).then_some(2),
                Some(b':' | b'|') => Some(1),
                _ => break,
            };
            self.at += skipped.ok_or_else(|| self.fault("this name does not end"))?;
            is_plain = false;
        }
        if self.at == start {
            return Err(self.expected("the name of a rule or lexical entry"));
        }
        Ok((self.utf8(start, self.at)?, is_plain))
    }

    /// The inside of the string that starts here, with its escapes.
    #[inline]
    pub(super) fn string(&mut self) -> Result<&'a str> {
        let bytes = self.text;
        let start = self.at + 1;
        let mut end = start;
        loop {
            let found = bytes.get(end..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest));
            end += found.ok_or_else(|| self.fault("this string does not end"))?;
            if bytes[end] == b'"' {
                self.at = end + 1;
                return self.utf8(start, end);
            }
            end += 2;
        }
    }

    fn utf8(&self, start: usize, end: usize) -> Result<&'a str> {
        short_text(&self.text[start..end]).map_err(|error| {
            Error::syntax("invalid UTF-8 in `derivation`").at_offset(start + error.valid_up_to())
        })
    }

    #[cold]
    pub(super) fn fault(&self, cause: &str) -> Error {
        let text = match self.utf8(0, self.text.len()) {
            Ok(text) => text,
            Err(invalid) => return invalid,
        };
        let error = Error::syntax(format!("broken derivation: {cause}")).at_offset(self.at);
        if text.contains(r#"\\""#) || text.contains(r#"(\""#) {
            error.with_remedy(
                "if it was cut from a profile or a string, undo those backslashes first",
            )
        } else {
            error
        }
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        self.fault(&match &*String::from_utf8_lossy(&self.text[self.at..]) {
            "" => format!("expected {what}, but the text ends"),
            rest => format!("expected {what}, found {:?}", excerpt(rest)),
        })
    }
}

/// The length of the `|odd name|` that `text` starts with.
fn barred_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'|' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The length of the `[text]` that `text` starts with. ACE escapes nothing in it, so its end is
/// known by what follows: perhaps `@type`, and then the node's score and span.
#[cold]
fn surface_len(text: &[u8]) -> Option<usize> {
    let is_number = |field: &[u8]| {
        let field = str::from_utf8(field).unwrap_or_default();
        field.parse::<f64>().is_ok() || field.eq_ignore_ascii_case("nil")
    };
    let text = &text[..text.len().min(MAX_SURFACE_BYTES)];
    // In `odd[name 0.0 0 1 (` the bracket never closes, and a later `]` is another node's.
    let head = text.split(|&byte| byte == b'(').next().unwrap_or_default();
    let mut fields = head.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
    let is_open_name =
        fields.next().is_some_and(|name| memchr::memchr2(b']', b'"', name).is_none());
    if is_open_name && fields.clone().count() == 3 && fields.all(is_number) {
        return None;
    }
    memchr::memchr_iter(b']', text).map(|bracket| bracket + 1).find(|&end| {
        let mut fields = text[end..].split(|&byte| byte.is_ascii_whitespace() || byte == b'(');
        let ends_name = fields.next().is_some_and(|rest| matches!(rest, [] | [b'@', ..]));
        let numbers = fields.filter(|field| !field.is_empty()).take(3);
        ends_name && numbers.filter(|field| is_number(field)).count() == 3
    })
}
