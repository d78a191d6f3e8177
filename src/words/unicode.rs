//! One spelling for text that Unicode can encode in several ways.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// `text` with its letters and accents composed (NFC).
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if is_composed(text) { Cow::Borrowed(text) } else { text.nfc().collect() }
}

#[inline]
pub(super) fn is_composed(text: &str) -> bool {
    // Composition changes nothing below U+0300, whose first byte this is.
    const FIRST_ACCENT: u8 = 0xcc;
    text.is_ascii() || text.bytes().all(|byte| byte < FIRST_ACCENT) || is_nfc(text)
}

/// Whether two texts differ at most in how their letters are encoded.
pub(super) fn same_letters(one: &str, other: &str) -> bool {
    one == other || one.nfd().eq(other.nfd())
}
