//! Takes ACE's messages out of its output. With both streams merged, one can land anywhere, even
//! inside a character, and the line goes on after the message's line break.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use crate::formats::items::byte_lines::{ByteLines, utf8};
use crate::item::check_item_bytes;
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
    lines: ByteLines,
    last_message: Option<String>,
    warning: Option<String>,
}

impl OutputLines {
    pub(super) fn new(lines: ByteLines) -> Self {
        Self { lines, last_message: None, warning: None }
    }

    /// The next line of output proper, trimmed.
    pub(super) fn next_line(&mut self) -> Result<Option<String>> {
        self.last_message = None;
        let mut joined = Vec::new();
        loop {
            let Some(piece) = self.lines.next_line()? else {
                if joined.is_empty() {
                    return Ok(None);
                }
                break;
            };
            let message = message_start(&joined, &piece);
            check_item_bytes(joined.len() + piece.len())?;
            joined.extend_from_slice(&piece[..message.unwrap_or(piece.len())]);
            match message {
                Some(start) => self.remember(&String::from_utf8_lossy(&piece[start..])),
                None => break,
            }
        }
        Ok(Some(utf8(&joined)?.trim().to_owned()))
    }

    fn remember(&mut self, message: &str) {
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
        self.lines.number
    }

    pub(super) fn path(&self) -> Arc<Path> {
        self.lines.path.clone()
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
