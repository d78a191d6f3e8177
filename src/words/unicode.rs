//! One spelling for text that Unicode can encode in several ways.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::blocks::run_length;

/// `text` with its letters and accents composed (NFC).
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if is_composed(text) { Cow::Borrowed(text) } else { text.nfc().collect() }
}

#[inline]
pub(super) fn is_composed(text: &str) -> bool {
    has_no_marks(text) || is_nfc(text)
}

/// Whether all of `text` lies below the first combining mark, and so is composed in any case.
#[inline]
pub(super) fn has_no_marks(text: &str) -> bool {
    const FIRST_BYTE_OF_U0300: u8 = 0xcc;
    run_length(text.as_bytes(), 0, |byte| byte < FIRST_BYTE_OF_U0300) == text.len()
}

/// Whether two texts differ at most in how their letters are encoded.
pub(super) fn same_letters(one: &str, other: &str) -> bool {
    one == other || one.nfd().eq(other.nfd())
}
