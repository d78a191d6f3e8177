//! Takes ACE's messages out of its output. With both streams merged, one can land anywhere, even
//! inside a character, and the line goes on after the message's line break.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::trimmed;
use crate::base::files::{Lines, utf8};
use crate::base::limits::MAX_LINE_BYTES;
use crate::data::check_item_bytes;
use crate::{Error, Result};

const MARKERS: [&str; 3] = ["NOTE: ", "WARNING: ", "ERROR: "];

/// Parts of the messages that ACE prints as it works. A sentence may hold a marker, but not these.
const PHRASES: [&str; 12] = [
    " passive, ",
    " readings, added ",
    ": hit RAM limit",
    ": timed out",
    ": tsdb ",
    ": generated ",
    ": parsed ",
    ": transfer did ",
    ": ignoring `",
    ": EP ",
    ": lexemes do not span",
    ": post reduction gap",
];

const LIMITS: [&str; 2] = ["hit RAM limit", "timed out"];

pub(super) struct OutputLines {
    lines: Lines,
    last_message: Option<String>,
    warning: Option<String>,
}

impl OutputLines {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, last_message: None, warning: None }
    }

    /// The next line of output proper, trimmed.
    pub(super) fn next_line(&mut self) -> Result<Option<String>> {
        self.last_message = None;
        let mut joined = Vec::new();
        loop {
            let Some(mut piece) = self.lines.next_bytes()? else {
                if joined.is_empty() {
                    return Ok(None);
                }
                break;
            };
            let message = message_start(&joined, &piece);
            check_item_bytes(joined.len() + piece.len())?;
            let Some(start) = message else {
                piece.splice(..0, joined);
                joined = piece;
                break;
            };
            joined.extend_from_slice(&piece[..start]);
            self.remember(&piece[start..]);
        }
        utf8(&joined)?;
        Ok(String::from_utf8(joined).ok().map(trimmed))
    }

    fn remember(&mut self, message: &[u8]) {
        // Enough to show that it is too long for a sentence.
        let message = String::from_utf8_lossy(&message[..message.len().min(MAX_LINE_BYTES)]);
        if let Some(limit) = LIMITS.iter().find(|&limit| message.contains(limit)) {
            self.warning = Some(format!("ACE {limit}, so the best candidate may be missing"));
        }
        self.last_message = Some(message.trim_end().to_owned());
    }

    /// The message just before the last line.
    pub(super) fn last_message(&self) -> Option<&str> {
        self.last_message.as_deref()
    }

    pub(super) fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    pub(super) fn number(&self) -> u64 {
        self.lines.number()
    }

    pub(super) fn path(&self) -> Arc<Path> {
        self.lines.path().clone()
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        self.lines.locate(error)
    }
}

/// Where a message starts in `piece`, which continues the interrupted line `joined`.
fn message_start(joined: &[u8], piece: &[u8]) -> Option<usize> {
    if MARKERS.iter().any(|marker| piece.starts_with(marker.as_bytes())) {
        return Some(0);
    }
    let before = memchr::memrchr_iter(b':', piece).find_map(|colon| {
        let through_space = piece.get(..colon + 2)?;
        MARKERS.iter().find_map(|marker| through_space.strip_suffix(marker.as_bytes()))
    })?;
    let message = &piece[before.len()..];
    let is_known = PHRASES.iter().any(|phrase| memmem::find(message, phrase.as_bytes()).is_some());
    let opening = if joined.is_empty() { piece } else { joined };
    let is_bracketed =
        ["(:", "DTREE =", "MRS =", "[ "].iter().any(|start| opening.starts_with(start.as_bytes()));
    let is_closed = matches!(piece.trim_ascii_end().last(), Some(b')' | b']' | b'>'));
    // A marker in a word or string of a whole line is followed by that string's closing quote.
    let is_quoted = is_bracketed && is_closed && message.contains(&b'"');
    (is_known && !is_quoted || is_bracketed && !is_closed).then_some(before.len())
}
