//! ACE's `--tsdb-stdout`: for each input, a run of Lisp pairs with no outer bracket.
//!
//! A run should be one line, but some versions break it anywhere, so it is scanned a line at a time.

use std::mem;

use super::lines::{Answer, announced_input, cut_off, forest_output, mixed_up, trimmed};
use crate::base::error::excerpt;
use crate::data::{ItemCandidate, ItemStructure};
use crate::formats::limits::{check_candidate_count, check_item_bytes, check_text_bytes};
use crate::formats::search_limit::withheld_results;
use crate::{Error, Result};

/// Open brackets inside `(:key . value)`, and inside `(:results . (((:key . value) …) …))`.
const PAIR_DEPTH: usize = 1;
const RESULT_DEPTH: usize = 3;
const FIELD_DEPTH: usize = 4;

pub(super) fn starts_with_pair(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|word| word.starts_with("(:"))
        && words.next().is_some_and(|word| word.starts_with('.'))
}

#[derive(Default)]
pub(super) struct TsdbReader {
    depth: usize,
    /// The keys of the open pair, and of the open field of a result.
    key: String,
    field: String,
    /// A string that a line break interrupted, still escaped.
    string: Option<String>,
    run: Run,
    /// What the last input's run had, until an empty line. Its other pairs may still come.
    answered: Option<Seen>,
    /// The last `:error`, until it is taken.
    error: Option<String>,
    /// Whether a result has had a sentence, which shows that this is the generator.
    is_generator: bool,
    /// The last input's `:readings`. The generator counts them over the whole run.
    earlier_readings: i64,
}

#[derive(Default)]
struct Run {
    input: Option<String>,
    candidates: Vec<ItemCandidate>,
    seen: Seen,
    readings: i64,
    has_error: bool,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    anything: bool,
    results: bool,
    readings: bool,
}

impl TsdbReader {
    /// `input` is what the parser announced before its first pair.
    pub(super) fn new(input: Option<String>) -> Self {
        Self { run: Run { input, ..Run::default() }, ..Self::default() }
    }

    /// Takes a line, and gives an input's results as soon as they are known.
    pub(super) fn read(&mut self, line: &str) -> Result<Answer> {
        if line.is_empty() {
            return self.finish();
        }
        if self.depth == 0 && !line.starts_with('(') {
            let Some(input) = announced_input(line) else {
                if line.contains("(:") {
                    return Err(mixed_up(&format!("expected `(:`, found {:?}", excerpt(line))));
                }
                // Results are always in pairs, so this is a message without a marker.
                return Ok(None);
            };
            let earlier = self.finish()?;
            (self.run.input, self.run.seen.anything) = (Some(input), true);
            return Ok(earlier);
        }
        self.scan(line)?;
        if self.depth > 0 {
            return Ok(None);
        }
        self.check_nothing_withheld()?;
        Ok(self.answer())
    }

    fn check_nothing_withheld(&mut self) -> Result<()> {
        let Run { seen, readings, .. } = self.run;
        if !seen.readings {
            return Ok(());
        }
        let found = readings.saturating_sub(mem::replace(&mut self.earlier_readings, readings));
        let given = self.run.candidates.len();
        match self.is_generator && seen.results && found > given as i64 {
            true => Err(withheld_results(found, given)),
            false => Ok(()),
        }
    }

    /// `:results` answers an input. So does `:readings` alone, if it says that there are none.
    fn answer(&mut self) -> Answer {
        let Run { seen, readings, .. } = self.run;
        if let Some(earlier) = &mut self.answered
            && (seen.results, seen.readings) == (!earlier.results, !earlier.readings)
            && self.run.candidates.is_empty()
        {
            (earlier.results, earlier.readings) = (true, true);
            self.run = Run::default();
            return None;
        }
        if !(seen.results || seen.readings && readings <= 0) {
            return None;
        }
        self.answered = Some(seen);
        let mut run = mem::take(&mut self.run);
        for candidate in &mut run.candidates {
            candidate.string = candidate.string.take().or_else(|| run.input.clone());
        }
        Some(run.candidates)
    }

    pub(super) fn take_error(&mut self) -> Option<String> {
        self.error.take()
    }

    /// Whether the pairs that come now are the rest of an input that has been answered.
    pub(super) fn has_answered(&self) -> bool {
        self.answered.is_some()
    }

    pub(super) fn end_of_output(&mut self) -> Result<Answer> {
        let Run { seen, readings, .. } = self.run;
        let awaits_results = seen.anything && (readings > 0 || !self.run.has_error);
        if awaits_results && !self.has_answered() {
            return Err(cut_off());
        }
        self.finish()
    }

    /// Ends a run at an empty line or at the end of the stream.
    fn finish(&mut self) -> Result<Answer> {
        let (run, answered) = (mem::take(&mut self.run), self.answered.take());
        if self.depth > 0 {
            return Err(cut_off());
        }
        Ok((run.seen.anything && answered.is_none()).then(Vec::new))
    }

    fn scan(&mut self, mut rest: &str) -> Result<()> {
        loop {
            if let Some(string) = self.string.take() {
                let Some(after) = self.read_string(string, rest)? else { return Ok(()) };
                rest = after;
            }
            rest = rest.trim_start();
            let length = match rest.as_bytes().first() {
                None => return Ok(()),
                Some(b'(') => self.open().map(|()| 1)?,
                Some(b')') => self.close().map(|()| 1)?,
                Some(b'"') => {
                    self.string = Some(String::new());
                    1
                }
                Some(_) => {
                    let ends = |c: char| c.is_whitespace() || matches!(c, '(' | ')' | '"');
                    let atom = &rest[..rest.find(ends).unwrap_or(rest.len())];
                    self.read_atom(atom)?;
                    atom.len()
                }
            };
            rest = &rest[length..];
        }
    }

    fn open(&mut self) -> Result<()> {
        self.depth += 1;
        match self.depth {
            PAIR_DEPTH => self.key.clear(),
            RESULT_DEPTH if self.key == ":results" => {
                self.run.candidates.push(ItemCandidate::default());
            }
            FIELD_DEPTH => self.field.clear(),
            _ => {}
        }
        let count = self.run.candidates.len();
        // Each result of a parser will get a copy of the input.
        check_item_bytes(count * self.run.input.as_ref().map_or(0, String::len))?;
        check_candidate_count(count)
    }

    fn close(&mut self) -> Result<()> {
        let unopened = || Error::syntax("a bracket closes that was not opened");
        self.depth = self.depth.checked_sub(1).ok_or_else(unopened)?;
        Ok(())
    }

    fn read_atom(&mut self, atom: &str) -> Result<()> {
        match self.depth {
            _ if atom == "." => {}
            PAIR_DEPTH if self.key.is_empty() => {
                self.key = atom.to_ascii_lowercase();
                if self.key == ":chart" {
                    return Err(forest_output("--itsdb-forest"));
                }
                self.run.seen.anything = true;
                self.run.seen.results |= self.key == ":results";
                self.run.seen.readings |= self.key == ":readings";
            }
            PAIR_DEPTH if self.key == ":readings" => {
                let not_a_number = |_| Error::syntax("expected a number after `:readings`");
                self.run.readings = atom.parse().map_err(not_a_number)?;
            }
            FIELD_DEPTH if self.field.is_empty() => self.field = atom.to_ascii_lowercase(),
            _ => self.store(|| atom.to_owned()),
        }
        Ok(())
    }

    /// Goes on with a string, and gives what follows it on the line if it ends there.
    fn read_string<'a>(&mut self, mut string: String, rest: &'a str) -> Result<Option<&'a str>> {
        let is_surface = self.depth == FIELD_DEPTH && self.field == ":surface";
        let end = if is_surface { end_of_surface(rest) } else { closing_quote(rest) };
        let piece = &rest[..end.unwrap_or(rest.len())];
        // Escaping at most doubles a text.
        check_text_bytes((string.len() + piece.len()) / 2)?;
        string.push_str(piece);
        let Some(end) = end else {
            self.string = Some(string + " ");
            return Ok(None);
        };
        let is_escaped = !is_surface || closing_quote(&rest[..=end]) == Some(end);
        self.store(|| if is_escaped { unescape(&string) } else { string });
        Ok(Some(&rest[end + 1..]))
    }

    fn store(&mut self, value: impl FnOnce() -> String) {
        if self.depth == PAIR_DEPTH && self.key == ":error" {
            (self.error, self.run.has_error) = (Some(value()), true);
            return;
        }
        let in_result = self.depth == FIELD_DEPTH && self.key == ":results";
        let Some(candidate) = self.run.candidates.last_mut().filter(|_| in_result) else { return };
        match self.field.as_str() {
            ":result-id" => candidate.name = Some(trimmed(value())),
            ":surface" => (candidate.string, self.is_generator) = (Some(trimmed(value())), true),
            ":mrs" if candidate.string.is_none() => candidate.mrs = Some(trimmed(value())),
            ":derivation" => {
                candidate.structure = Some(ItemStructure::derivation(trimmed(value())))
            }
            _ => {}
        }
    }
}

/// Where a string ends whose opening quote came just before `text`.
pub(crate) fn closing_quote(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

/// ACE does not escape the sentence, so its end is known by what follows: another field, the end
/// of the result and then of the list or the start of the next, or a line break.
fn end_of_surface(text: &str) -> Option<usize> {
    text.match_indices("\")").map(|(at, _)| at).find(|at| {
        let after = text[at + 2..].trim_start();
        let next = after.strip_prefix(')').map_or(after, str::trim_start);
        next.is_empty() || ["(:", "((:", "))"].iter().any(|start| next.starts_with(start))
    })
}

fn unescape(mut escaped: &str) -> String {
    let mut text = String::with_capacity(escaped.len());
    while let Some((before, after)) = escaped.split_once('\\') {
        let (kept, rest) =
            if after.starts_with(['"', '\\']) { after.split_at(1) } else { ("\\", after) };
        text.extend([before, kept]);
        escaped = rest;
    }
    text + escaped
}
