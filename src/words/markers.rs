//! The words that stand for an unknown word and for a sentence's ends, in any case.

pub(crate) const UNKNOWN: &str = "<unk>";
pub(crate) const BEGIN: &str = "<s>";
pub(crate) const END: &str = "</s>";

/// The marker that `text` starts with.
#[inline]
pub(crate) fn leading(text: &[u8]) -> Option<&'static str> {
    [UNKNOWN, BEGIN, END].into_iter().find(|marker| is_marker(text.get(..marker.len()), marker))
}

/// Scoring adds the sentence markers, so any that the text has would count twice.
#[inline]
pub(super) fn strip(sentence: &str) -> &str {
    let mut text = sentence.trim_ascii();
    if is_marker(text.as_bytes().get(..BEGIN.len()), BEGIN) {
        text = &text[BEGIN.len()..];
    }
    let end = text.len().saturating_sub(END.len());
    if is_marker(text.as_bytes().get(end..), END) { &text[..end] } else { text }
}

#[inline]
fn is_marker(text: Option<&[u8]>, marker: &str) -> bool {
    text.is_some_and(|text| text.starts_with(b"<") && text.eq_ignore_ascii_case(marker.as_bytes()))
}
