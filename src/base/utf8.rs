//! Checks the short names and words of a structure for UTF-8.

/// As [`str::from_utf8`]. On a name of a few bytes that call costs more than the check itself.
#[inline(always)]
pub(crate) fn short_text(bytes: &[u8]) -> Result<&str, std::str::Utf8Error> {
    if !bytes.is_ascii() {
        return str::from_utf8(bytes);
    }
    // SAFETY: ASCII is UTF-8.
    Ok(unsafe { str::from_utf8_unchecked(bytes) })
}
