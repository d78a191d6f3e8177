//! Takes ACE's messages out of its output.
//!
//! With both streams merged, a message can land anywhere, even inside a character, and the line
//! goes on after the message's line break. Inside a line, a message is taken out if it is one that
//! is read for its content, or if it leaves a bracket open. Any other makes the line doubtful.

use std::mem;

use super::lines::trimmed;
use super::remarks::is_remark;
use crate::Result;
use crate::base::files::{Lines, utf8};
use crate::base::limits::MAX_LINE_BYTES;
use crate::formats::limits::check_item_bytes;
use crate::formats::search_limit;

const MARKERS: [&str; 3] = ["NOTE: ", "WARNING: ", "ERROR: "];

/// How ACE's reports of its limits start.
const LIMITS: [&str; 8] = [
    "cancelling generation, taking too long",
    "cancelling parsing, taking too long",
    "out of time while ",
    "hit RAM limit",
    "terminating search, too much RAM",
    "couldn't allocate ",
    "giving up, too many words",
    "0 readings, too many words",
];

/// A message, by what it says.
enum Message<'a> {
    Limit(&'a str),
    /// The generator's last word on an input, with the number of sentences that it printed.
    Realisations(Option<usize>),
    /// The parser's last word on an input.
    Readings,
    /// The only messages on standard output, from `--tsdb-notes`. They may have an `:error`.
    Tsdb {
        error: Option<&'a str>,
    },
    /// What follows the last input.
    Summary,
    Other,
}

impl<'a> Message<'a> {
    /// `line` starts with a marker.
    fn of(line: &'a str) -> Self {
        let text = line.split_once(": ").map_or(line, |(_, text)| text);
        let after_number = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if LIMITS.iter().any(|limit| text.starts_with(limit)) {
            Self::Limit(text)
        } else if after_number.starts_with(" passive, ") {
            let count = text.strip_suffix(" results]").and_then(|text| text.rsplit_once('['));
            Self::Realisations(count.and_then(|(_, count)| count.parse().ok()))
        } else if after_number.starts_with(" readings, added ") {
            Self::Readings
        } else if text.starts_with("tsdb run:") || text.starts_with("tsdb parse:") {
            Self::Tsdb { error: reported_error(text) }
        } else if text.contains(" sentences, avg ") || text.starts_with("transfer did ") {
            Self::Summary
        } else {
            Self::Other
        }
    }
}

/// What the messages about one input said.
#[derive(Default)]
pub(super) struct Notes {
    /// Whether there was any, which shows that there was an input.
    pub(super) exist: bool,
    /// Whether one was of a kind that the generator prints for every input.
    pub(super) close_input: bool,
    /// The first report of a limit.
    pub(super) limit: Option<String>,
    pub(super) realisations: Option<usize>,
    /// A line with a marker inside, which may be part of the sentence or start a message.
    pub(super) doubtful_line: Option<u64>,
}

pub(super) struct OutputLines {
    pub(super) lines: Lines,
    pub(super) notes: Notes,
    /// Whether a message from standard error has been seen.
    pub(super) is_merged: bool,
    /// Whether ACE has summed up its run, and only empty lines have come since.
    is_after_run: bool,
    /// The message just before the last line.
    pub(super) last_message: Option<String>,
}

impl OutputLines {
    pub(super) fn new(lines: Lines) -> Self {
        Self {
            lines,
            notes: Notes::default(),
            is_merged: false,
            is_after_run: false,
            last_message: None,
        }
    }

    /// The next line of output proper, trimmed.
    pub(super) fn next_line(&mut self) -> Result<Option<String>> {
        self.last_message = None;
        let mut line = Vec::new();
        while let Some(piece) = self.lines.next_bytes()? {
            check_item_bytes(line.len() + piece.len())?;
            if let Some(start) = self.message_start(&line, &piece) {
                line.extend_from_slice(&piece[..start]);
                self.read_message(&piece[start..]);
                continue;
            }
            if line.is_empty() {
                line = piece;
            } else {
                line.extend(piece);
            }
            self.is_after_run &= line.trim_ascii().is_empty();
            if !self.is_after_run {
                return into_text(line).map(Some);
            }
        }
        if line.trim_ascii().is_empty() { Ok(None) } else { into_text(line).map(Some) }
    }

    pub(super) fn take_notes(&mut self) -> Notes {
        mem::take(&mut self.notes)
    }

    /// Where a message starts in `piece`, which continues the line that `start` began.
    fn message_start(&mut self, start: &[u8], piece: &[u8]) -> Option<usize> {
        if starts_with_any(piece, &MARKERS) && is_from_ace(&message_text(piece)) {
            return Some(0);
        }
        let at = last_marker(piece).filter(|&at| at > 0 || !start.is_empty())?;
        let message = &piece[at..];
        let is_known = !matches!(Message::of(&message_text(message)), Message::Other);
        let start = if start.is_empty() { piece } else { start };
        if starts_with_any(start, &["(:", "DTREE =", "MRS =", "[ "]) {
            let is_closed = matches!(piece.trim_ascii_end().last(), Some(b')' | b']' | b'>'));
            // A marker in a string of a whole line is followed by that string's closing quote.
            return (!is_closed || is_known && !message.contains(&b'"')).then_some(at);
        }
        // The parser's input is the first thing of its block, so no full buffer has cut it.
        if !is_known && !starts_with_any(start, &["SENT:", "SKIP:"]) {
            self.notes.doubtful_line = Some(self.lines.number());
        }
        is_known.then_some(at)
    }

    fn read_message(&mut self, bytes: &[u8]) {
        let text = message_text(bytes);
        let message = Message::of(&text);
        self.is_merged |= !matches!(message, Message::Tsdb { .. });
        self.is_after_run = matches!(message, Message::Summary);
        self.notes.exist |= !self.is_after_run;
        self.notes.close_input |=
            matches!(message, Message::Realisations(_) | Message::Tsdb { .. });
        let limit = match message {
            Message::Limit(report) => Some(report),
            Message::Tsdb { error } => error.filter(|error| search_limit::is_reported_by(error)),
            Message::Realisations(count) => {
                self.notes.realisations = self.notes.realisations.max(count);
                None
            }
            Message::Readings | Message::Summary | Message::Other => None,
        };
        self.notes.limit = self.notes.limit.take().or(limit.map(str::to_owned));
        self.last_message = Some(text);
    }
}

/// The `:error` of a line that `--tsdb-notes` adds.
pub(crate) fn reported_error(note: &str) -> Option<&str> {
    note.split_once("(:error . \"")?.1.split('"').next()
}

fn is_from_ace(line: &str) -> bool {
    !matches!(Message::of(line), Message::Other) || is_remark(line)
}

fn into_text(line: Vec<u8>) -> Result<String> {
    utf8(&line)?;
    Ok(trimmed(String::from_utf8(line).unwrap_or_default()))
}

/// No more of a message than is needed to show that it is too long for a sentence.
fn message_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE_BYTES)]).trim_end().to_owned()
}

fn starts_with_any(line: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
}

fn last_marker(line: &[u8]) -> Option<usize> {
    memchr::memrchr_iter(b':', line).find_map(|colon| {
        let through_space = line.get(..colon + 2)?;
        let before =
            MARKERS.iter().find_map(|marker| through_space.strip_suffix(marker.as_bytes()));
        before.map(<[u8]>::len)
    })
}
